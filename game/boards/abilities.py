"""What only some kinds of game can do. A board derives from each class whose ability it has."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

import numpy as np

from game.boards.base import Board, History
from game.quantities import Moment
from game.records import Move, Position, Round
from game.search.plans import Examples, Search


class Solvable(Board):
    """Perfect play is known, so the game has par, hints and a review."""

    searches: ClassVar[Mapping[str, Search]]  # by the learner attacked

    def examples(self, history: History) -> Examples:
        """What a search must know of the rounds so far, beyond their totals."""
        return frozenset()


class Attackable(Board):
    """A script can take the adversary's seat, for skilled bots and for fast-forward."""

    def attack(self, position: Position) -> Move:
        """A legal move that hurts the learner now, and the best expert as little as it can."""
        raise NotImplementedError


class Votable(Board):
    """One vote makes the adversary's whole move, so a room can take that seat together."""

    verb: ClassVar[str] = "chose"  # what the votes did to the choice that won

    @property
    def ballot(self) -> tuple[Move, ...]:
        """The move for each choice, or none if this set-up cannot be played by vote."""
        raise NotImplementedError


class Repeatable(Board):
    """The player's moves have numbers, so that a routine can be noticed and played on."""

    @property
    def has_routines(self) -> bool:
        return not self.setup.claim

    def number_of(self, played: Round) -> int:
        """By default, the learner's choice or the adversary's label."""
        return played.choice if self.seat == "learner" else played.label or 0

    def move_numbered(self, number: int) -> Move:
        return Move(number) if self.seat == "learner" else Move(label=number)


class WithChance(Board):
    """The board draws something of its own before each round, and the score depends on it."""

    def opened(self, position: Position, chance: np.random.Generator) -> Position:
        """The position, with that draw put in its secret deal."""
        raise NotImplementedError


class WithQuantities(Board):
    """The board's proofs speak of numbers that other boards do not have."""

    def quantities(self, rounds: Sequence[Round]) -> Iterator[Moment]:
        """The board's own quantities at the start, and after each round."""
        raise NotImplementedError
