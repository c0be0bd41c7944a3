from typing import NamedTuple

from game.learners.doubling import lengths_in
from game.quantities import epsilon_for
from game.records import Position, Round
from webapp.boards.base import Ending
from webapp.boards.traffic import TrafficPresenter
from webapp.drawing.numbers import amount, counted


class Phase(NamedTuple):
    length: int
    played: int
    epsilon: str


class PhasesPresenter(TrafficPresenter):
    def happened(self, latest: Round, position: Position) -> str:
        now = self.details(position)[-1]
        if now.played or position.over:
            return super().happened(latest, position)
        return (
            f"Its expected cost was {amount(latest.expected)}. Now it forgets everything, and "
            f"plans for {now.length} rounds."
        )

    def details(self, position: Position) -> list[Phase]:
        """The phases, up to the one that holds the next round."""
        experts, played = self.setup.experts, position.played
        return [
            Phase(length, min(length, played + 1 - length), f"{epsilon_for(experts, length):.2g}")
            for length in lengths_in(played if position.over else played + 1)
        ]

    def ending(self, position: Position) -> Ending:
        phases = counted(len(lengths_in(position.played)), "phase")
        why = (
            f"It played {phases}, each with its own ε. Its regret grows like √T, "
            "although nobody told it T."
        )
        return super().ending(position)._replace(why=why)
