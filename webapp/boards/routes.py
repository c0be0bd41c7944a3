from game.boards.routes import Tried, tried_in
from game.records import Position, Round
from webapp.boards.base import Ending
from webapp.boards.roads import RoadsPresenter
from webapp.boards.units import ON_THE_ROAD


class RoutesPresenter(RoadsPresenter):
    opening = "Which way today? You will see the traffic only afterwards."
    units = ON_THE_ROAD

    def goal(self) -> str:
        return "Lose as few minutes in traffic as the best single road. The gap is your regret."

    def happened(self, latest: Round, position: Position) -> str:
        said, least = super().happened(latest, position), min(latest.costs)
        if self.setup.fog and not position.over:
            return f"{said} The other roads are lost in the fog."
        if latest.paid == least:
            return f"{said} No road was quicker!"
        quickest = self.choices[latest.costs.index(least)]
        return f"{said} {quickest} would have cost {self.units.total(least, 1)}."


class FogPresenter(RoutesPresenter):
    """The words of a commute on which the player, like Exp3, sees only the road taken."""

    only_with = "fog"

    def goal(self) -> str:
        return "Keep up with the best single road, though you see only the one that you take."

    def details(self, position: Position) -> tuple[Tried, ...]:
        """What the player has found out about each road."""
        return tried_in(position)

    def ending(self, position: Position) -> Ending:
        rival = self._algorithms_total(position)
        what = (
            f"The fog lifts. You {self._spent(position)}, and {self._benchmark(position)}. "
            f"Exp3, in the same fog, expected {self.units.gap(rival)} on this run."
        )
        why = "One road was better on average. In fog, the only way to find it is to try the rest."
        return super().ending(position)._replace(what=what, why=why)
