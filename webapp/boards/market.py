from itertools import accumulate

from game.boards.market import STOCKS
from game.records import Position
from webapp.boards.calls import CallsPresenter
from webapp.boards.recorded import RecordedPresenter


class MarketPresenter(CallsPresenter):
    opening = "The advisors have spoken. Will the market go up or down?"

    def goal(self) -> str:
        return "Make no more mistakes than the best advisor. The gap is your regret."

    def details(self, position: Position) -> list[int]:
        """The market's height before and after each of its recent ups and downs."""
        return list(accumulate((2 * label - 1 for label in position.labels), initial=0))


class RecordedMarket(RecordedPresenter, MarketPresenter):
    only_with = "source"

    @property
    def event(self) -> str:  # type: ignore[override]
        return super().event if self.source == STOCKS else "the outcome was"
