"""What is kept of a run: its totals, and its curves at a limited number of rounds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.learners import Chooser, Learner
from game.simulation.batch import landed
from game.simulation.eligibility import earns
from game.simulation.stepping import Plays
from game.simulation.table import Block, CostTable
from game.vocabulary import Refusal, Vector

POINTS = 1000  # more than a chart can show
NOISE = 1e-12  # of a sum in binary, as a share of its size


@dataclass(frozen=True, eq=False)
class Result:
    """How a learner did. Costs are in the table's own units, and expected unless called drawn."""

    learner_cost: float
    best_expert: int  # the first, on a tie
    best_cost: float
    bound: float | None  # on `learner_cost`, where one holds for every run
    learner_curve: Vector = field(repr=False)  # the running total after each checkpoint
    best_curve: Vector = field(repr=False)
    bound_curve: Vector | None = field(repr=False)
    checkpoints: NDArray[np.int64] = field(repr=False)  # rounds, counted from 1, up to the last
    weights: Vector | None = field(repr=False)  # each expert's share, going into each checkpoint
    sums: Vector = field(repr=False)  # each expert's, with the noise of summing in binary
    low: float = field(repr=False)  # the lowest cost, if the costs were rescaled
    average_bound: float | None  # on the mean of many runs, for a learner that has only that
    average_bound_curve: Vector | None = field(repr=False)
    drawn_cost: float | None  # if it was asked for
    rescaled: bool  # the learner saw (cost − min)/(max − min)
    blend_errors: Vector | None = field(default=None, repr=False)  # in every round, with signs

    @cached_property
    def expert_costs(self) -> Vector:
        return np.array([tidy(total, self.low) for total in self.sums.tolist()])

    @property
    def rounds(self) -> int:
        return int(self.checkpoints[-1])

    @property
    def regret(self) -> float:
        return float(excess(self.learner_cost, self.best_cost))

    @property
    def regret_curve(self) -> Vector:
        return excess(self.learner_curve, self.best_curve)

    @property
    def allowed_regret(self) -> Vector | None:
        """The most that the guarantee allows at each checkpoint, if only on average."""
        bounds = self.average_bound_curve if self.bound_curve is None else self.bound_curve
        return None if bounds is None else excess(bounds, self.best_curve)

    @property
    def blend_cost(self) -> float | None:
        """The total absolute error of the forecasts averaged by the learner's odds."""
        return None if self.blend_errors is None else tidy(abs(self.blend_errors).sum())


class Recorder:
    """Takes in a run block by block. It draws an expert each round only if given a seed."""

    def __init__(self, learner: Learner, table: CostTable, points: int, seed: int | None) -> None:
        if not isinstance(points, int | np.integer) or points < 1:
            raise Refusal("A curve needs a whole number of points, 1 or more.")
        self.learner, self.table = learner, table
        points = min(points, table.rounds)
        self.checkpoints = np.arange(1, points + 1) * table.rounds // points
        self.learner_curve, self.best_seen = np.empty(points), np.empty(points)
        self.weights: Vector | None = np.empty((points, table.experts))
        self.chance = None if seed is None else np.random.default_rng(seed)
        self.expected = self.drawn = 0.0
        self.expert_costs, self.best_expert = np.zeros(table.experts), 0

    def add(self, block: Block, plays: Plays) -> None:
        first, last = self.checkpoints.searchsorted((block.rows.start, block.rows.stop), "right")
        if plays.weights is None:
            self.weights = None
        if first < last:
            rows = self.checkpoints[first:last] - block.rows.start - 1
            self.learner_curve[first:last] = self.expected + plays.expected.cumsum()[rows]
            self.best_seen[first:last] = block.totals[rows + 1].min(axis=1)
            self.best_expert = int(block.totals[-1].argmin())
            if self.weights is not None and plays.weights is not None:
                kept = plays.weights.take(rows, axis=0, out=self.weights[first:last], mode="clip")
                if not isinstance(self.learner, Chooser):
                    total = abs(kept).sum(axis=1, keepdims=True)
                    kept /= np.where(total > 0, total, 1)
        self.expected += float(plays.expected.sum())
        self.expert_costs += block.costs.sum(axis=0)
        if self.chance:
            self.drawn += drawn_costs(self.learner, block, plays, [self.chance])[0]

    def result(self, fixed_in_advance: bool = True) -> Result:
        best_curve = self.table.in_own_units(self.best_seen, self.checkpoints)
        best_curve[-1] = tidy(self.expert_costs[self.best_expert], self.table.low)
        self.learner_curve[-1] = tidy(self.expected, self.table.low)
        bounds = self._bounds(self.learner.bound, "bound")
        average = None
        if fixed_in_advance:
            average = self._bounds(self.learner.average_bound, "average_bound")
        return Result(
            learner_cost=float(self.learner_curve[-1]),
            best_expert=self.best_expert,
            best_cost=float(best_curve[-1]),
            bound=None if bounds is None else float(bounds[-1]),
            learner_curve=self.learner_curve,
            best_curve=best_curve,
            bound_curve=bounds,
            checkpoints=self.checkpoints,
            weights=self.weights,
            sums=self.expert_costs,
            low=self.table.low,
            average_bound=None if average is None else float(average[-1]),
            average_bound_curve=average,
            drawn_cost=tidy(self.drawn) if self.chance else None,
            rescaled=self.table.rescaled,
        )

    def _bounds(self, bound: Callable[[int, float, int], float | None], name: str) -> Vector | None:
        if not earns(self.learner, name):
            return None
        moments = zip(self.best_seen.tolist(), self.checkpoints.tolist(), strict=True)
        seen = [bound(self.table.experts, best, rounds) for best, rounds in moments]
        if seen[-1] is None:
            return None
        curve: Vector = self.table.in_own_units(np.array(seen, dtype=float), self.checkpoints)
        return curve


def drawn_costs(
    learner: Learner, block: Block, plays: Plays, chances: list[np.random.Generator]
) -> list[float]:
    """What a block costs with each generator, which draws just as it would for the referee."""
    if not isinstance(learner, Chooser) or plays.weights is None:
        return [float(plays.expected.sum())] * len(chances)
    edges, rows = plays.weights.cumsum(axis=1), np.arange(len(block.costs))
    draws = (landed(edges, chance.random(len(rows))) for chance in chances)
    return [float(block.costs[rows, followed].sum()) for followed in draws]


def excess(cost: ArrayLike, other: ArrayLike) -> Vector:
    """The difference, or 0 if that is only the noise of summing in binary."""
    difference = np.subtract(cost, other)
    return np.where(abs(difference) > NOISE * np.abs(other), difference, 0.0)


def tidy(total: float, terms: float = 0) -> float:
    """The total without its noise: the last digits, or what is left when such `terms` cancel."""
    return float(f"{total:.14g}") if abs(total) > NOISE * abs(terms) else 0.0
