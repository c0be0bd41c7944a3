from webapp.boards.calls import CallsPresenter


class PanelPresenter(CallsPresenter):
    """Its screens are those of webapp.rooms.activities.experts."""
