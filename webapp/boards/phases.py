from game.learners.doubling import lengths_in
from game.quantities import epsilon_for
from game.records import Position, Round
from webapp.boards.traffic import TrafficPresenter
from webapp.drawing.numbers import amount, counted


class PhasesPresenter(TrafficPresenter):
    def happened(self, latest: Round, position: Position) -> str:
        length, played, _ = self.details(position)
        if played:
            return super().happened(latest, position)
        return (
            f"Its expected cost was {amount(latest.expected)}. Now it forgets everything, and "
            f"plans for {length} rounds."
        )

    def details(self, position: Position) -> tuple[int, int, str]:
        """Of the phase that holds the next round: its length, how much of it is played, and ε."""
        length = lengths_in(position.played + (not position.over))[-1]
        return (
            length,
            position.played + 1 - length,
            f"{epsilon_for(self.setup.experts, length):.2g}",
        )

    def why(self, position: Position) -> str:
        phases = counted(len(lengths_in(position.played)), "phase")
        return (
            f"It played {phases}, each with its own ε. Its regret grows like √T, "
            "although nobody told it T."
        )
