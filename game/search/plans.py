"""What each search is asked, what it hands back, and how it turns into a move."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from game.records import Bits, Move, Numbers
from game.search.work import Work
from game.vocabulary import UP

TOLERANCE = 1e-9  # scores this close are equal: the rest is the rounding of floats


class Plan(NamedTuple):
    value: float  # from a search, how much perfect play adds to the score from here
    move: Move | None = None  # None where nothing more can be forced
    # Only where an attack never ends: its moves, which can be repeated from the index `loop` on.
    moves: tuple[Move, ...] = ()
    loop: int | None = None
    steps: float = 0  # the work that it took, the first time


class RestOfGame(NamedTuple):
    """All that the rest of a game depends on."""

    totals: Numbers
    learner: Any  # if it has settings
    memory: Numbers
    budget: int
    left: int  # rounds
    examples: frozenset[int]  # see `Solvable.examples`
    relevant: int = 0
    endless: bool = False


Search = Callable[[RestOfGame, Work], Plan]


@dataclass(frozen=True)
class ByFormula:
    """A search that takes no time, from any position and with any settings."""

    formula: Callable[[RestOfGame], Plan]

    def __call__(self, rest: RestOfGame, work: Work) -> Plan:
        return self.formula(rest)


def misleading(wrong: Collection[int], experts: int, label: int = UP) -> Move:
    """The move in which just these experts are wrong. A tie predicts down, so up is usual."""
    chosen = set(wrong)
    return Move(advice=tuple(label ^ (each in chosen) for each in range(experts)), label=label)


def best_jam(gains: Iterable[tuple[Bits, float]]) -> Plan:
    """The best of these ways to jam the roads. Among equals, the fewest roads and the first."""
    options = list(gains)
    most = max(gain for _, gain in options)
    jams = (jam for jam, gain in options if gain >= most - TOLERANCE / 1000)
    jam = max(jams, key=lambda jam: (-sum(jam), jam))
    return Plan(most, Move(costs=tuple(map(float, jam))))
