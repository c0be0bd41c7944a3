"""What is kept of a run: its totals, and its curves at a limited number of rounds."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.vocabulary import Vector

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
    raw_weights: Vector | None = field(repr=False)  # each row in a unit of its own
    sums: Vector = field(repr=False)  # each expert's, with the noise of summing in binary
    low: float = field(repr=False)  # the lowest cost, if the costs were rescaled
    average_bound: float | None  # on the mean of many runs, for a learner that has only that
    average_bound_curve: Vector | None = field(repr=False)
    drawn_cost: float | None  # if it was asked for
    rescaled: bool  # the learner saw (cost − min)/(max − min)
    blend_errors: Vector | None = field(repr=False)  # in every round, with signs

    @cached_property
    def weights(self) -> Vector | None:
        """Each expert's share, going into each checkpoint."""
        if self.raw_weights is None:
            return None
        total = abs(self.raw_weights).sum(axis=1, keepdims=True)
        return self.raw_weights / np.where(total, total, 1)

    @cached_property
    def expert_costs(self) -> Vector:
        return tidied(self.sums, self.low)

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


def excess(cost: ArrayLike, other: ArrayLike) -> Vector:
    """The difference, or 0 if that is only the noise of summing in binary."""
    difference = np.subtract(cost, other)
    return np.where(abs(difference) > NOISE * np.abs(other), difference, 0.0)


def tidy(total: float, terms: float = 0) -> float:
    """The total without its noise: the last digits, or what is left when such `terms` cancel."""
    return float(f"{total:.14g}") if abs(total) > NOISE * abs(terms) else 0.0


def tidied(totals: Vector, terms: float = 0) -> Vector:
    return np.array([tidy(total, terms) for total in totals.tolist()])
