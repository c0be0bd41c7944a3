from webapp.boards.roads import RoadsPresenter
from webapp.boards.units import ON_THE_ROAD


class CongestionPresenter(RoadsPresenter):
    """Its screens are those of webapp.rooms.activities.congestion."""

    units = ON_THE_ROAD
