"""Learners see a table's costs scaled to lie between 0 and 1. Its player sees the table's own."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from webapp.drawing.numbers import amount, rough

NOISELESS_DIGITS = 6  # of a sum of up to 1,000 costs, each kept to nine places


class Units(NamedTuple):
    """How to show a game's costs. Outside a table, they are shown as they are.

    >>> minutes = Units(low=20, span=50, tabular=True)
    >>> minutes.total(0.3, rounds=2), minutes.gap(0.3), Units().total(0.3, rounds=2)
    ('55', '15', '0.30')
    """

    low: float = 0
    span: float = 1
    tabular: bool = False

    def value(self, cost: float, rounds: int = 0) -> float:
        """A sum over some rounds. A difference of two sums has none, since `low` cancels."""
        if not self.tabular:
            return cost
        places = NOISELESS_DIGITS - math.ceil(math.log10(self.span))
        return round(self.low * rounds + self.span * cost, places)

    def write(self, value: float) -> str:
        return rough(value) if self.tabular else amount(value)

    def total(self, cost: float, rounds: int) -> str:
        return self.write(self.value(cost, rounds))

    def each(self, costs: Iterable[float | None]) -> str:
        """One round's costs in a row. None is a road in fog.

        >>> Units().each((0.5, None, 1))
        '0.50 · ? · 1'
        """
        return " · ".join(["?" if cost is None else self.total(cost, 1) for cost in costs])

    def gap(self, regret: float) -> str:
        return self.total(regret, 0)
