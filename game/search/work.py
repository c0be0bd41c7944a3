"""How a search is kept within bounds, without a clock."""

from dataclasses import dataclass

from game.vocabulary import Refusal

# A step is at most about a microsecond of work. Whatever a search stores has cost it steps,
# so these limits bound its memory too.
LIMIT = 3_000_000
QUICK = 150_000  # for answers that are wanted in the middle of a move


class TooHard(Refusal):
    """The exact answer would take more work than is allowed."""


@dataclass
class Work:
    """Counts down the steps that one search has left."""

    left: float = LIMIT

    def spend(self, steps: float) -> None:
        if steps > self.left:
            raise TooHard("This game is too large to solve exactly.")
        self.left -= steps
