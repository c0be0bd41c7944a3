"""Two players and a table of what the row player pays the column player."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game.learners.base import shares
from game.learners.randomized_weighted_majority import Hedge, RandomizedWeightedMajority
from game.vocabulary import Refusal, Vector

MOST_ROUNDS, MOST_CELLS, POINTS = 10**7, 25 * 10**6, 1000


@dataclass(frozen=True)
class Play:
    """The outcome of two learners' play. Bounds and regrets are in the table's own units."""

    row: Vector  # average odds
    column: Vector
    lower: float  # on the game's value
    upper: float
    row_regret: float
    column_regret: float
    # A row for each checkpoint, which is a round counted from 1.
    checkpoints: Vector = field(repr=False)
    row_odds: Vector = field(repr=False)  # in that round
    column_odds: Vector = field(repr=False)
    row_averages: Vector = field(repr=False)  # up to that round
    column_averages: Vector = field(repr=False)
    lower_curve: Vector = field(repr=False)
    upper_curve: Vector = field(repr=False)


def equilibrium(costs: ArrayLike, rounds: int = 10_000, *, epsilon: float | None = None) -> Play:
    """Approximate an equilibrium: both players run Randomized Weighted Majority.

    For any odds p and q, min(A·q) ≤ value ≤ max(pᵀ·A). For the players' average odds, the gap is
    the sum of their regrets divided by the rounds.
    Source: Freund and Schapire, "Adaptive Game Playing Using Multiplicative Weights" (1999).

    >>> play = equilibrium([[0, 3], [2, 1]])
    >>> play.row.round(2), play.lower <= 1.5 <= play.upper
    (array([0.25, 0.75]), True)
    """
    table = table_in(costs)
    if not isinstance(rounds, int | np.integer) or not 1 <= rounds <= MOST_ROUNDS:
        raise Refusal(f"The rounds must be a whole number from 1 to {MOST_ROUNDS:,}.")
    row, column = (learner_for(choices, rounds, epsilon) for choices in table.shape)
    scaled = (table - table.min()) / (np.ptp(table) or 1)
    checkpoints = np.unique(np.linspace(1, rounds, POINTS).round().astype(int))
    row_sum, column_sum = map(np.zeros, table.shape)  # of their odds
    totals, paid, kept = np.zeros(len(table)), 0.0, list[tuple[Vector, ...]]()
    for number in range(1, rounds + 1):
        p, q = row.odds(totals), column.odds(-row_sum.dot(scaled))
        row_costs = scaled.dot(q)
        totals += row_costs
        paid += p.dot(row_costs)
        row_sum += p
        column_sum += q
        if number == checkpoints[len(kept)]:
            kept.append((p, q, row_sum / number, column_sum / number))
    paid = float(rounds * table.min() + np.ptp(table) * paid)
    ps, qs, rows, columns = map(np.array, zip(*kept, strict=True))
    curves = (columns @ table.T).min(axis=1), (rows @ table).max(axis=1)
    lower, upper = sorted(float(each[-1]) for each in curves)  # rounding could cross them
    regrets = paid - rounds * lower, rounds * upper - paid
    return Play(
        rows[-1], columns[-1], lower, upper, *regrets, checkpoints, ps, qs, rows, columns, *curves
    )


def learner_for(choices: int, rounds: int, epsilon: float | None) -> RandomizedWeightedMajority:
    """One player. Its default ε holds regret to √(T·ln n / 2), by Hoeffding's lemma."""
    tuned = Hedge(math.sqrt(8 * math.log(max(choices, 2)) / rounds))
    return tuned if epsilon is None else RandomizedWeightedMajority(epsilon)


def table_in(costs: ArrayLike) -> Vector:
    try:
        table = np.array(costs, dtype=float)
    except (TypeError, ValueError):
        raise Refusal("The table needs numbers, with as many in each row.") from None
    if table.ndim != 2 or not 0 < table.size <= MOST_CELLS:
        raise Refusal(f"The table needs rows and columns, and at most {MOST_CELLS:,} cells.")
    if not (abs(table) < 1e150).all():
        raise Refusal("Every cell of the table must be a finite number, below 1e150 in size.")
    return table


class Solution(NamedTuple):
    """An exact equilibrium. A game may have others, but they all have this value."""

    value: float
    row: Vector
    column: Vector


def solved(costs: ArrayLike) -> Solution:
    """An exact equilibrium, from the row player's linear program and its dual.

    >>> solved([[0, 3], [2, 1]])
    Solution(value=1.5, row=array([0.25, 0.75]), column=array([0.5, 0.5]))
    """
    import highspy

    table = table_in(costs)
    low, span = table.min(), np.ptp(table) or 1
    program = highspy.Highs()  # type: ignore[no-untyped-call]
    program.setOptionValue("output_flag", False)
    program.setOptionValue("presolve", "off")
    # With every cost from 1 to 2, odds ÷ value is the largest x for which no column costs over 1.
    scaled, (rows, columns) = 1 + (table - low) / span, table.shape
    program.addRows(columns, np.zeros(columns), np.ones(columns), 0, [], [], [])
    starts, cells = columns * np.arange(rows), np.tile(np.arange(columns), rows)
    ones = np.ones(rows)
    program.addCols(rows, -ones, 0 * ones, 2 * ones, table.size, starts, cells, scaled.ravel())
    program.run()
    found = program.getSolution()
    row, column = shares(np.abs(found.col_value)), shares(np.abs(found.row_dual))
    return Solution(float(low + span * round((row @ scaled).max() - 1, 12)), row, column)
