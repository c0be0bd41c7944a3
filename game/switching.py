"""A harder benchmark than the best expert: the best sequence of experts with few switches."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.learners.fixed_share import FixedShare
from game.simulation.eligibility import require_whole
from game.simulation.result import tidy
from game.simulation.table import CostTable, Progress
from game.vocabulary import DECIMALS, Refusal, Vector

MOST_REMEMBERED = 20_000_000  # rounds × (switches + 1), kept to trace the sequence back


class Stint(NamedTuple):
    expert: int
    first: int  # rounds, counted from 1
    last: int


@dataclass(frozen=True, eq=False)
class Switching:
    """The best sequence in hindsight, in the table's own units."""

    cost: float
    stints: tuple[Stint, ...]
    curve: Vector = field(repr=False)  # the least possible total after each round
    bound: float | None  # on the expected cost of the Fixed Share that was given


def best_switching(
    costs: ArrayLike,
    switches: int,
    learner: FixedShare | None = None,
    *,
    progress: Progress | None = None,
) -> Switching:
    """The best sequence with at most that many switches, and the learner's bound against it.

    >>> best_switching([[0, 1], [0, 1], [1, 0]], switches=1).stints
    (Stint(expert=0, first=1, last=2), Stint(expert=1, first=3, last=3))
    """
    require_whole("The number of switches", 0, switches)
    table = CostTable(costs)
    switches = min(switches, table.rounds - 1)
    if (switches + 1) * table.rounds > MOST_REMEMBERED:
        most = max(0, MOST_REMEMBERED // table.rounds - 1)
        raise Refusal(f"Over {table.rounds:,} rounds the most switches allowed is {most:,}.")
    cheapest = np.zeros((switches + 1, table.experts))  # as in `Position.cheapest`
    best = np.zeros((switches + 1, table.rounds + 1))  # by switches allowed and rounds played
    leaders = np.zeros_like(best, dtype=np.int32)
    for block in table.blocks(progress):
        played = slice(block.rows.start + 1, block.rows.stop + 1)
        for allowed, level in enumerate(levels(cheapest.copy(), block.seen)):
            best[allowed, played], leaders[allowed, played] = level.min(1), level.argmin(1)
            cheapest[allowed] = level[-1]
    stints = traced(table, best, leaders)
    cost = sum(table.costs[first - 1 : last, i].sum(dtype=float) for i, first, last in stints)
    bound = None
    if learner:
        seen = learner.bound(table.experts, float(cheapest.min()), table.rounds, switches)
        bound = table.in_own_units(seen, table.rounds)
    curve = table.in_own_units(best[-1, 1:], np.arange(1, table.rounds + 1))
    return Switching(tidy(cost), stints, curve, bound)


def levels(cheapest: Vector, costs: Vector) -> Iterator[Vector]:
    """For k = 0, 1, …: `cheapest[k]` after each of these rounds."""
    after = costs.cumsum(axis=0)
    before = after - costs
    one_fewer = np.full(len(costs), np.inf)  # the best total before each round, to switch from
    for staying in cheapest:
        switching = np.minimum.accumulate(one_fewer[:, None] - before, axis=0)
        level = after + np.minimum(staying, switching)
        yield level
        one_fewer = np.append(staying.min(), level[:-1].min(axis=1))


def traced(table: CostTable, best: Vector, leaders: NDArray[np.int32]) -> tuple[Stint, ...]:
    """The stints of the best sequence, found from the last to the first."""
    stints, allowed, last = [], len(best) - 1, table.rounds
    while last:
        # Use no switch that gains nothing.
        allowed = int(best[: allowed + 1, last].round(DECIMALS).argmin())
        expert, earlier = int(leaders[allowed, last]), 0
        if allowed:
            allowed -= 1
            seen = (table.costs[:last, expert].astype(float) - table.low) / table.span
            earlier = int((best[allowed, :last] - (seen.cumsum() - seen)).argmin())
        stints.append(Stint(expert, earlier + 1, last))
        last = earlier
    return tuple(reversed(stints))
