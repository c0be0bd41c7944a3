from webapp.boards.calls import CallsPresenter


class LabelsPresenter(CallsPresenter):
    opening = "It has heard the advisors and made up its mind. Now you move the market."
