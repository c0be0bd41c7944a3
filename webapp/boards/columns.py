from functools import cached_property

from game.records import Position, Round
from webapp.boards.recorded import RecordedPresenter
from webapp.boards.units import Units
from webapp.drawing.numbers import formatted

EXACT = "z,.10g"  # a table's numbers may be of any size


class ColumnsPresenter(RecordedPresenter):
    opening = "Whom will you follow? You will see the costs only afterwards."

    @cached_property
    def units(self) -> Units:
        return Units(self.source.low, self.source.span, tabular=True)

    def happened(self, latest: Round, position: Position) -> str:
        assert latest.amounts
        mine, least = (
            formatted(each, EXACT) for each in (latest.amounts[latest.choice], min(latest.amounts))
        )
        rest = "None cost less!" if mine == least else f"The least was {least}."
        return f"{self.choices[latest.choice]} cost {self.player.name} {mine}. {rest}"
