"""The words that the rest of the package is written in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# One number per expert along the last axis. Leading axes, if any, are rounds or settings.
Vector = NDArray[np.float64]

DOWN, UP = 0, 1

# Costs count to this many decimal places, so that 0.1 + 0.2 ties with 0.3.
DECIMALS = 9


class Refusal(ValueError):
    """A move or setting that the rules forbid. Its message is a sentence for the player."""


class BadField(Refusal):
    """A refusal of one named setting, so that a file's reader can point to its line."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


class Feedback(NamedTuple):
    """What a learner is told once a round is over."""

    costs: Vector  # every expert's; in a prediction game 1 for wrong and 0 for right
    label: int | None = None  # the right answer, in a prediction game
    followed: int | None = None  # the expert drawn; for many runs at once, one in each row


def added(totals: Vector, costs: Vector) -> Vector:
    """The new totals, free of the binary rounding that would otherwise break ties."""
    return (totals + costs).round(DECIMALS)
