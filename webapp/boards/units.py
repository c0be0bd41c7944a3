"""Turns a learner's costs, from 0 to 1, into a table's own units or into minutes."""

import math
from typing import NamedTuple

from webapp.drawing.numbers import amount, remembered, rough, rounded, shown_sum

NOISELESS_DIGITS = 6  # of a sum of up to 1,000 costs, each kept to nine places


class Units(NamedTuple):
    """How to show a game's costs. By default they are shown as they are.

    >>> table, road = Units(low=20, span=50, tabular=True), Units(minutes=100)
    >>> table.total(0.3, rounds=2), table.gap(0.3), Units().total(0.3, rounds=2), road.spelt(0.57)
    ('55', '15', '0.30', '57 minutes')
    """

    low: float = 0
    span: float = 1
    tabular: bool = False
    minutes: float = 0  # that a cost of 1 stands for, on screen only

    def exported(self, cost: float, rounds: int = 0) -> float:
        """A sum over some rounds, for a file. Give a difference 0 rounds, as `low` cancels."""
        if not self.tabular:
            return cost
        places = NOISELESS_DIGITS - math.ceil(math.log10(self.span))
        return round(self.low * rounds + self.span * cost, places)

    def value(self, cost: float, rounds: int = 0) -> float:
        return round(self.minutes * cost, 4) if self.minutes else self.exported(cost, rounds)

    @remembered
    def write(self, value: float) -> str:
        if self.minutes:
            return amount(rounded(value, 0))
        return rough(value) if self.tabular else amount(value)

    def spelt(self, cost: float, rounds: int = 1) -> str:
        """A total with its unit, if it has one."""
        return self.with_unit(self.total(cost, rounds))

    def with_unit(self, written: str) -> str:
        unit = "minute" if written == "1" else "minutes"
        return f"{written} {unit}" if self.minutes else written

    def total(self, cost: float, rounds: int) -> str:
        return self.write(self.value(cost, rounds))

    def gap(self, regret: float) -> str:
        return self.total(regret, 0)

    def regret(self, cost: float, best: float, rounds: int = 0) -> str:
        """The difference of two totals as they are shown.

        >>> Units().regret(5.696, 3.484)
        '2.22'
        """
        terms = self.value(cost, rounds), -self.value(best, rounds)
        return self.write(shown_sum(terms, self.write))


ON_THE_ROAD = Units(minutes=100)  # traffic has two decimal places, so its minutes are whole
