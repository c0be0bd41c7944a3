from functools import cached_property

from game.records import Position, Round
from webapp.boards.recorded import RecordedPresenter
from webapp.boards.units import Units
from webapp.drawing.numbers import amount


class FlightsPresenter(RecordedPresenter):
    noun = "flight"
    headings = "Minutes", ""
    opening = "Which flight? The minutes run from its scheduled departure to its arrival."

    @cached_property
    def units(self) -> Units:
        return Units(minutes=self.source.span)

    def goal(self) -> str:
        cap = amount(self.source.span)
        return f"Keep up with the best flight. No morning counts as more than {cap} minutes."

    def given(self, played: Round) -> str:
        return " · ".join(map(amount, played.amounts or ()))

    def happened(self, latest: Round, position: Position) -> str:
        assert latest.amounts
        mine, least = latest.amounts[latest.choice], min(latest.amounts)
        said = f"{self.player.possessive.capitalize()} flight took {amount(mine)} minutes"
        if mine > self.source.span:
            said += f", which counts as {amount(self.source.span)}"
        rest = "None was quicker!" if mine == least else f"The quickest took {amount(least)}."
        return f"{said}. {rest}"
