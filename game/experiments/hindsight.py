"""What a table of costs looks like afterwards: who led when, and what set its scale."""

import math
from typing import NamedTuple

import numpy as np

from game.simulation.table import CostTable
from game.vocabulary import Vector

SQUASHED = 10  # the scale is this many times as wide as ordinary costs are


class Lead(NamedTuple):
    since: int  # the round after which the best expert was never again behind; 0 if it never was
    taken_from: int | None


def final_lead(costs: Vector, best: int) -> Lead:
    """When the best expert took the lead for good, and from whom.

    >>> final_lead(np.array([[1, 0], [0, 0], [0, 2], [1, 0]]), best=0)
    Lead(since=3, taken_from=1)
    """
    lead = Lead(0, None)
    for block in CostTable(costs).blocks():
        for row in np.flatnonzero(block.totals[:, best] > block.leads)[-1:].tolist():
            lead = Lead(block.rows.start + row + 1, int(block.totals[row].argmin()))
    return lead


class Squash(NamedTuple):
    low: float  # of the ordinary costs
    high: float
    wildest: tuple[int, int] | None  # its row and column; None if all costs are just small


def squash_of(costs: Vector, epsilon: float) -> Squash | None:
    """The range of ordinary costs, if it is too narrow for a learner with this ε to learn from.

    Ordinary are all but the wildest round in a hundred. Together they would leave every weight
    within a factor of two of every other.
    """
    table = CostTable(costs)
    if min(costs.shape) < 2 or table.rounds < 3:
        return None
    lows, highs = costs.min(axis=1), costs.max(axis=1)
    middle = np.median(lows + highs) / 2
    wildness = np.maximum(highs - middle, middle - lows)
    wild = math.ceil(table.rounds / 100) if table.rescaled else 0
    ordinary = wildness <= np.partition(wildness, -wild - 1)[-wild - 1]
    low, high = float(lows[ordinary].min()), float(highs[ordinary].max())
    apart = np.ptp(ordinary @ costs) / table.span
    if not 0 < SQUASHED * (high - low) <= table.span or (1 - epsilon) ** apart < 1 / 2:
        return None
    row = int(wildness.argmax())
    return Squash(low, high, (row, int(abs(costs[row] - middle).argmax())) if wild else None)
