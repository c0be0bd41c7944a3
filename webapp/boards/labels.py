from webapp.boards.calls import Calls


class Labels(Calls):
    opening = "It has heard the advisors and made up its mind. Now you move the market."
