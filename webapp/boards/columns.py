from functools import cached_property

from game.records import Position, Round
from webapp.boards.recorded import RecordedPresenter
from webapp.boards.units import Units


class ColumnsPresenter(RecordedPresenter):
    opening = "Whom will you follow? You will see the costs only afterwards."

    @cached_property
    def units(self) -> Units:
        return Units(self.source.low, self.source.span, tabular=True)

    def happened(self, latest: Round, position: Position) -> str:
        assert latest.amounts
        mine, least = latest.amounts[latest.choice], min(latest.amounts)
        rest = "None cost less!" if mine == least else f"The least was {measure(least)}."
        return f"{self.choices[latest.choice]} cost {self.player.name} {measure(mine)}. {rest}"


def measure(value: float) -> str:
    """A number in a table's own units, which may be of any size.

    >>> measure(-0.00012), measure(248003.0)
    ('−0.00012', '248,003')
    """
    return format(value, "z,.10g").replace("-", "−")
