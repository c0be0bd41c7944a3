from webapp.boards.roads import Roads
from webapp.boards.units import ON_THE_ROAD


class Congestion(Roads):
    """Its screens are those of webapp.rooms.activities.congestion_screens."""

    units = ON_THE_ROAD
