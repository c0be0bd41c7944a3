from game.boards.market import STOCKS
from game.records import Setup
from webapp.boards.base import Presenter
from webapp.boards.calls import CallsPresenter
from webapp.boards.recorded import RecordedPresenter


class MarketPresenter(CallsPresenter):
    opening = "The advisors have spoken. Will the market go up or down?"

    @classmethod
    def suited_to(cls, setup: Setup) -> type[Presenter]:
        return {None: cls, STOCKS: Stocks}.get(setup.source, TableOfCalls)

    def goal(self) -> str:
        return "Make no more mistakes than the best advisor. The gap is your regret."


class Stocks(RecordedPresenter, MarketPresenter):
    pass


class TableOfCalls(Stocks):
    event = "the outcome was"
