"""A table of costs: checked, brought into [0, 1], and served in blocks that fit the cache."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.vocabulary import DECIMALS, Refusal, Vector

# Called with the amount of work done so far. It may raise, which cancels the work.
Progress = Callable[[int], object]

Reals = NDArray[np.bool_ | np.integer | np.floating]  # in whichever type they were given

BLOCK_CELLS = 16_000  # found by timing, as was the factor for wide tables
MANY_EXPERTS = 200  # from here on one round is enough work for one numpy call
LARGEST_COST = 1e100  # far from where a total could overflow


class Block(NamedTuple):
    """Consecutive rounds, one to a row."""

    rows: slice  # where they stand in the table
    costs: Vector  # in the table's own units
    seen: Vector  # as the learner sees them, in [0, 1]
    ticks: Vector  # the totals, in whole numbers: before each round, and then after the last
    unit: float  # the ticks in a cost that is seen as 1
    leads: Vector  # the lowest of each row of totals
    labels: Any  # one for each round of a prediction game, or else None

    @property
    def totals(self) -> Vector:
        return self.ticks / self.unit

    @property
    def advice(self) -> Vector:
        """Each expert's call: the label if it was right, and otherwise the opposite."""
        advice: Vector = self.seen - self.labels[:, None]
        return np.abs(advice, out=advice)


def scale_of(low: float, high: float) -> tuple[float, float]:
    """What to subtract from costs in this range, and then divide by, to bring them into [0, 1]."""
    if low < 0 or high > 1:
        return low, (high - low) or 1.0
    return 0.0, 1.0


class CostTable:
    """Rounds × experts of costs, and in a prediction game the labels. An array is not copied."""

    def __init__(
        self, costs: ArrayLike, outcomes: ArrayLike | None = None, errors: ArrayLike | None = None
    ) -> None:
        self.costs = numbers_in(costs, "costs")
        if self.costs.size == 0:
            raise Refusal("The costs are empty: give at least one round and one expert.")
        if self.costs.ndim != 2:
            raise Refusal(
                "The costs must be a table with a row for each round and a column for each "
                f"expert, but their shape is {self.costs.shape}."
            )
        self.rounds, self.experts = map(int, self.costs.shape)
        low, high = map(float, (self.costs.min(), self.costs.max()) if outcomes is None else (0, 1))
        if not -LARGEST_COST <= low <= high <= LARGEST_COST:
            rule = f"Every cost must be a finite number, within ±{LARGEST_COST:g}"
            require(abs(self.costs.astype(float)) <= LARGEST_COST, self.costs, rule)
        self.rescaled = low < 0 or high > 1
        self.low, self.span = scale_of(low, high)
        self.ticks_per_unit = 10.0 ** decimal_places(low, high, (high - self.low) * self.rounds)
        self.labels = None
        if outcomes is not None:
            labels = numbers_in(outcomes, "outcomes")
            if labels.shape != (self.rounds,):
                raise Refusal(f"Give one outcome for each of the {self.rounds} rounds.")
            require((labels == 0) | (labels == 1), labels, "Every outcome must be 0 or 1")
            rule = "With outcomes, a cost is 1 for a wrong call or 0 for a right one"
            require((self.costs == 0) | (self.costs == 1), self.costs, rule)
            self.labels, self.ticks_per_unit = labels.astype(float), 1  # mistakes are whole
        self.errors = None if errors is None else np.asarray(numbers_in(errors, "errors"), float)
        if self.errors is not None and not np.array_equal(abs(self.errors), self.costs):
            raise Refusal("Each error must be its cost, with or without a minus sign.")

    def in_own_units(self, total: Any, rounds: Any) -> Any:
        """A total (or totals) of that many costs as the learner saw them, in the table's units."""
        return self.low * rounds + self.span * total

    def blocks(self, progress: Progress | None = None, work: int = 1) -> Iterator[Block]:
        """Each block in turn. Totals are summed in whole ticks, so even a late tie is exact.

        Blocks that will each be stepped through `work` times are cut shorter, so that progress
        is still reported often.
        """
        wide = self.experts >= MANY_EXPERTS
        height = max(1, BLOCK_CELLS * (6 if wide else 1) // self.experts // work)
        # Once it has freed this much at a time, glibc stops unmapping each block's arrays.
        np.empty((8 * height, self.experts))
        carried, unit = np.zeros(self.experts), self.span * self.ticks_per_unit
        for first in range(0, self.rounds, height):
            rows = slice(first, min(first + height, self.rounds))
            # numpy is quick along a long run of memory, so the longer side is laid out that way.
            costs = np.asarray(self.costs[rows], float, order="C" if wide else "F")
            ticks = np.empty_like(costs, shape=(len(costs) + 1, self.experts))
            ticks[0] = carried
            np.multiply(costs, self.ticks_per_unit, out=ticks[1:])
            np.rint(ticks, out=ticks)
            if self.low:
                ticks[1:] -= round(self.low * self.ticks_per_unit)
            carried = run_down(np.add, ticks)[-1]
            seen = (costs - self.low) / self.span if self.rescaled else costs
            labels = None if self.labels is None else self.labels[rows]
            yield Block(rows, costs, seen, ticks, unit, ticks.min(axis=1) / unit, labels)
            if progress:
                progress(rows.stop)


def require(valid: NDArray[np.bool_], values: Reals, rule: str) -> None:
    if not valid.all():
        place = np.argwhere(~valid)[0]
        where = ", column ".join(map(str, place + 1))
        raise Refusal(f"{rule}, but round {where} has {values[tuple(place)]}.")


def run_down(operation: np.ufunc, rows: Vector) -> Vector:
    """Turns rows into running sums or products, in place."""
    if rows.shape[1] < MANY_EXPERTS:
        return operation.accumulate(rows, out=rows)
    for above, row in pairwise(rows):
        operation(above, row, out=row)
    return rows


def numbers_in(values: ArrayLike, what: str) -> Reals:
    if np.ma.is_masked(values):
        raise Refusal(f"Some of the {what} are masked. Fill them in or drop their rounds.")
    try:
        array = np.asarray(values)
    except ValueError:
        raise Refusal(f"The {what} are ragged: every round needs the same number.") from None
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "O":  # fractions and decimals
        with suppress(TypeError, ValueError, OverflowError):
            return array.astype(float)
    raise Refusal(f"The {what} must all be real numbers, in a list or an array.")


def decimal_places(low: float, high: float, largest_total: float) -> int:
    """How many decimal places totals keep: more for close costs, and fewer for huge ones."""
    wanted = DECIMALS - min(0, math.ceil(math.log10(high - low or 1)))
    held_by_a_float = 15 - math.ceil(math.log10(max(-low, high, largest_total) or 1))
    return min(wanted, held_by_a_float, sys.float_info.max_10_exp)
