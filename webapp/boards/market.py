from itertools import accumulate

from game.boards.market import STOCKS
from game.records import Position, Setup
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

    def details(self, position: Position) -> list[int]:
        """The market's height before and after each of its recent ups and downs."""
        return list(accumulate((2 * label - 1 for label in position.labels), initial=0))


class Stocks(RecordedPresenter, MarketPresenter):
    pass


class TableOfCalls(Stocks):
    event = "the outcome was"
