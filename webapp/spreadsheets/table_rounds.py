"""What a file turns out to hold."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.vocabulary import Vector

Bits = NDArray[np.int8]


class TableForm(StrEnum):
    COSTS = "costs"
    CALLS = "calls"  # a wrong call costs 1
    FORECASTS = "forecasts"  # a forecast costs its absolute error


@dataclass(frozen=True, eq=False)
class Table:
    """Rounds × experts, for `game.simulate`."""

    experts: tuple[str, ...]
    labels: tuple[str, ...]  # one a round, as the file spells them; "1", "2", … if it has none
    form: TableForm
    costs: Vector  # in the file's own units
    outcomes: Bits | None = None  # for calls only
    truths: Vector | None = None  # for forecasts only
    errors: Vector | None = None  # forecast − truth
    summary: str = ""
    notes: tuple[str, ...] = ()  # each decision, in a sentence

    @classmethod
    def of(
        cls,
        experts: tuple[str, ...],
        labels: tuple[str, ...],
        form: TableForm,
        errors: Vector,
        truths: Vector,
    ) -> "Table":
        """A table of calls or forecasts, from how far each was above what happened."""
        if form is TableForm.CALLS:
            return cls(experts, labels, form, abs(errors), truths.astype(np.int8))
        return cls(experts, labels, form, abs(errors), None, truths, errors)

    @property
    def rounds(self) -> int:
        return len(self.costs)

    @property
    def advice(self) -> Bits | None:
        """Each expert's call in each round, for calls only."""
        if self.outcomes is None:
            return None
        return self.outcomes[:, None] ^ self.costs.astype(np.int8)

    def window(self, start: int, rounds: int) -> "Table":
        """That many consecutive rounds, the first of them at index `start`."""
        kept: dict[str, Any] = {}
        for name in ("labels", "costs", "outcomes", "truths", "errors"):
            if (by_round := getattr(self, name)) is not None:
                kept[name] = by_round[start : start + rounds]
        return replace(self, **kept)
