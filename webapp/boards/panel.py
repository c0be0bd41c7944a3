from webapp.boards.calls import Calls


class Panel(Calls):
    """Its screens are those of webapp.rooms.activities.experts_screens."""
