from webapp.boards.roads import RoadsPresenter
from webapp.boards.units import ON_THE_ROAD


class CongestionPresenter(RoadsPresenter):
    """Names and units for a game that only a room plays, on screens of its own."""

    units = ON_THE_ROAD
