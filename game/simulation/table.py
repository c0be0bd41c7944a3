"""A table of costs: checked, brought into [0, 1], and served in blocks that fit the cache."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.vocabulary import DECIMALS, Refusal, Vector

# Called with the amount of work done so far. It may raise, which cancels the work.
Progress = Callable[[int], object]

Reals = NDArray[np.bool_ | np.integer | np.floating]  # in whichever type they were given
Number = TypeVar("Number", np.int64, np.float64)

BLOCK_CELLS = 16_000
MANY_EXPERTS = 200  # from here on one round is enough work for one numpy call
LARGEST_COST = 1e100  # far from where a total could overflow


class Block(NamedTuple):
    """Consecutive rounds, one to a row."""

    rows: slice  # where they stand in the table
    costs: Vector  # in the table's own units
    seen: Vector  # as the learner sees them, in [0, 1]
    totals: Vector  # of the costs seen: before each round, and then after the last
    labels: NDArray[np.int8] | None

    @property
    def advice(self) -> Vector:
        """Each expert's call: the label if it was right, and otherwise the opposite."""
        assert self.labels is not None
        advice: Vector = abs(self.seen - self.labels[:, None])
        return advice


def scale_of(low: float, high: float) -> tuple[float, float]:
    """What to subtract from costs in this range, and then divide by, to bring them into [0, 1]."""
    if low < 0 or high > 1:
        return low, (high - low) or 1.0
    return 0.0, 1.0


class CostTable:
    """Rounds × experts of costs, and in a prediction game the labels. An array is not copied."""

    def __init__(self, costs: ArrayLike, outcomes: ArrayLike | None = None) -> None:
        self.costs = numbers_in(costs, "costs")
        if self.costs.size == 0:
            raise Refusal("The costs are empty: give at least one round and one expert.")
        if self.costs.ndim != 2:
            raise Refusal(
                "The costs must be a table with a row for each round and a column for each "
                f"expert, but their shape is {self.costs.shape}."
            )
        self.rounds: int = self.costs.shape[0]
        self.experts: int = self.costs.shape[1]
        low, high = float(self.costs.min()), float(self.costs.max())
        if not -LARGEST_COST <= low <= high <= LARGEST_COST:
            self._require(
                lambda costs: abs(costs.astype(float)) <= LARGEST_COST,
                f"Every cost must be a finite number, within ±{LARGEST_COST:g}",
            )
        self.rescaled = low < 0 or high > 1
        self.low, self.span = scale_of(low, high)
        self.ticks_per_unit = 10.0 ** decimal_places(low, high, self.rounds)
        self.labels = None if outcomes is None else self._labels(outcomes)

    def in_own_units(self, total: Any, rounds: Any) -> Any:
        """A total (or totals) of that many costs as the learner saw them, in the table's units."""
        return self.low * rounds + self.span * total

    def slices(self, work: int = 1) -> Iterator[slice]:
        cells = BLOCK_CELLS * (12 if self.experts >= MANY_EXPERTS else 1)  # found by timing
        height = max(1, cells // self.experts // work)
        for first in range(0, self.rounds, height):
            yield slice(first, min(first + height, self.rounds))

    def blocks(self, progress: Progress | None = None, work: int = 1) -> Iterator[Block]:
        """Each block in turn. Totals are summed in whole ticks, so even a late tie is exact.

        Blocks that will each be stepped through `work` times are cut shorter, so that progress
        is still reported often.
        """
        wide = self.experts >= MANY_EXPERTS
        lowest = round(self.low * self.ticks_per_unit)
        carried = np.zeros(self.experts, dtype=np.int64)
        for rows in self.slices(work):
            # numpy is quick along a long run of memory, so the longer side is laid out that way.
            costs = np.asarray(self.costs[rows], dtype=float, order="C" if wide else "F")
            ticks = np.empty_like(costs, dtype=np.int64, shape=(len(costs) + 1, self.experts))
            ticks[0] = carried
            np.rint(costs * self.ticks_per_unit, out=ticks[1:], casting="unsafe")
            if lowest:
                ticks[1:] -= lowest
            carried = sum_down(ticks)[-1]
            seen = (costs - self.low) / self.span if self.rescaled else costs
            labels = None if self.labels is None else self.labels[rows]
            yield Block(rows, costs, seen, ticks / (self.span * self.ticks_per_unit), labels)
            if progress:
                progress(rows.stop)

    def signed(self, errors: ArrayLike) -> Vector:
        signed = np.asarray(numbers_in(errors, "errors"), dtype=float)
        if not np.array_equal(abs(signed), self.costs):
            raise Refusal("Each error must be its cost, with or without a minus sign.")
        return signed

    def _labels(self, outcomes: ArrayLike) -> NDArray[np.int8]:
        labels = numbers_in(outcomes, "outcomes")
        if labels.shape != (self.rounds,):
            raise Refusal(
                f"Give one outcome for each of the {self.rounds} rounds, not shape {labels.shape}."
            )
        if not (valid := is_bit(labels)).all():
            row = int(valid.argmin())
            raise Refusal(f"Every outcome must be 0 or 1, but round {row + 1} has {labels[row]}.")
        self._require(is_bit, "With outcomes, a cost is 1 for a wrong call or 0 for a right one")
        return labels.astype(np.int8)

    def _require(self, test: Callable[[Reals], NDArray[np.bool_]], rule: str) -> None:
        for rows in self.slices():
            if not (valid := test(self.costs[rows])).all():
                row, column = np.argwhere(~valid)[0]
                raise Refusal(
                    f"{rule}, but round {rows.start + row + 1}, column {column + 1} "
                    f"has {self.costs[rows][row, column]}."
                )


def sum_down(rows: NDArray[Number]) -> NDArray[Number]:
    """Turns rows into running totals, in place."""
    if rows.shape[1] < MANY_EXPERTS:
        return rows.cumsum(axis=0, out=rows)
    for above, row in pairwise(rows):
        row += above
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


def is_bit(values: Reals) -> NDArray[np.bool_]:
    valid: NDArray[np.bool_] = (values == 0) | (values == 1)
    return valid


def decimal_places(low: float, high: float, rounds: int) -> int:
    """How many decimal places totals keep: more for close costs, and fewer for huge ones."""
    span, size = high - low or 1.0, max(abs(low), abs(high)) or 1.0
    wanted = DECIMALS - min(0, math.ceil(math.log10(span)))
    held_by_a_float = 15 - math.ceil(math.log10(size))
    held_by_a_total = 18 - math.ceil(math.log10(size * rounds))
    return min(wanted, held_by_a_float, held_by_a_total, sys.float_info.max_10_exp)
