"""What each search is asked, how it is kept within bounds without a clock, and what it gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from game.records import Bits, Move, Numbers, Setup
from game.vocabulary import UP, Refusal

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


TOLERANCE = 1e-9  # scores this close are equal: the rest is the rounding of floats


class Plan(NamedTuple):
    value: float  # from a search, how much perfect play adds to the score from here
    move: Move | None = None  # None where nothing more can be forced
    # Only where an attack never ends: its moves, which can be repeated from the index `loop` on.
    moves: tuple[Move, ...] = ()
    loop: int | None = None
    odds: Numbers = ()  # the learner's, on a board of roads
    steps: float = 0  # the work that it took, the first time


# The switches that were on in each earlier round, and the label.
Examples = frozenset[tuple[frozenset[int], int | None]]


class RestOfGame(NamedTuple):
    """All that the rest of a game depends on."""

    setup: Setup
    totals: Numbers
    memory: Numbers
    left: int  # rounds
    examples: Examples = frozenset()  # on a board of switches

    @property
    def budget(self) -> int:
        return self.setup.budget or 0


Search = Callable[[RestOfGame, Work], Plan]


def flags(chosen: Iterable[int], experts: int) -> Bits:
    """A 1 for each expert who is chosen, and a 0 for the rest."""
    members = set(chosen)
    return tuple(int(each in members) for each in range(experts))


@lru_cache(maxsize=2048)  # a review asks for every earlier example at every round
def ones(numbers: Numbers | None) -> frozenset[int]:
    """The experts whose number is not 0."""
    return frozenset(expert for expert, number in enumerate(numbers or ()) if number)


def misleading(wrong: Iterable[int], experts: int, label: int = UP) -> Move:
    """The move in which just these experts are wrong. A tie predicts down, so up is usual."""
    return Move(advice=tuple(label ^ each for each in flags(wrong, experts)), label=label)


def jamming(roads: Iterable[int], experts: int) -> Move:
    return Move(costs=tuple(map(float, flags(roads, experts))))
