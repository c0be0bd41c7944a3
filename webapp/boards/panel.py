from webapp.boards.calls import CallsPresenter


class PanelPresenter(CallsPresenter):
    """Names and units for a game that only a room plays, on screens of its own."""
