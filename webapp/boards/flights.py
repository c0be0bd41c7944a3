from game.records import Position, Round
from webapp.boards.base import Ending
from webapp.boards.recorded import Recorded
from webapp.drawing.numbers import amount


class Flights(Recorded):
    noun = "flight"
    opening = "Which flight? The minutes run from its scheduled departure to its arrival."
    onlooker = "plane"

    def goal(self) -> str:
        cap = amount(self.source.span)
        return f"Keep up with the best flight. Cost is minutes ÷ {cap}, capped at 1."

    def happened(self, latest: Round, position: Position) -> str:
        assert latest.amounts
        mine, least = latest.amounts[latest.choice], min(latest.amounts)
        flight = f"{self.player.possessive.capitalize()} flight"
        rest = "None was quicker!" if mine == least else f"The quickest took {amount(least)}."
        return f"{flight} took {amount(mine)} minutes, which costs {amount(latest.paid)}. {rest}"

    def ending(self, position: Position) -> Ending:
        ending, minutes = (
            super().ending(position),
            amount(round(position.regret * self.source.span)),
        )
        return ending._replace(what=f"{ending.what} In capped minutes, your regret is {minutes}.")
