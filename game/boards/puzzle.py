"""Bounds that look right and are not. The player's task is a game that breaks one."""

import math
from collections.abc import Callable
from typing import NamedTuple

from game.boards.base import Board
from game.boards.level import WM, Level
from game.records import Position, Setup, Totals
from game.vocabulary import DECIMALS


class Claim(NamedTuple):
    formula: str
    cap: Callable[[int, float], float]  # of n and OPT
    flaw: str


FALSE_CLAIMS = {
    "weighted-majority": Claim(
        "M ≤ 2.4·OPT + log₂ n",
        lambda experts, best: 2.4 * best + math.log2(experts),
        "The factor belongs on both terms, and must be rounded up.",
    ),
    "iterated-majority": Claim(
        "M ≤ log₂ n·(OPT + 1)",
        lambda experts, best: math.log2(experts) * (best + 1),
        "It forgets the mistake that takes out the last trusted advisor.",
    ),
}


class Puzzle(Board):
    """The adversary sets advice and label, with no budget, until the claim breaks."""

    seat = "adversary"
    levels = (
        Level(
            "break-iterated",
            "barber",
            "Off by one",
            "Somebody claims a tidy bound for Iterated Majority. Play a game that breaks it.",
            Setup("puzzle", "iterated-majority", 2, 12),
            settings=("rounds",),
        ),
        Level(
            "break-weighted",
            "pundit",
            "Too good to be true",
            "A tempting bound for Weighted Majority. Three rounds can sink it.",
            Setup("puzzle", WM, 4, 12),
            settings=("rounds",),
        ),
    )

    @property
    def claim(self) -> Claim:
        return FALSE_CLAIMS[self.setup.learner]

    def allowed(self, best: float) -> float:
        """The most mistakes that the claim permits."""
        return self.claim.cap(self.setup.experts, best)

    def score(self, totals: Totals) -> float:
        return round(totals.cost - self.allowed(totals.best), DECIMALS)

    def exhausted(self, position: Position) -> bool:
        return self.score(position) > 0
