"""Bounds that look right and are not. The player's task is a game that breaks one."""

from game.boards.base import Board
from game.boards.level import WM, Level
from game.notation import parse, value_of
from game.records import Claim, Position, Setup, Totals
from game.vocabulary import DECIMALS

FALSE_CLAIMS = {
    "weighted-majority": Claim(
        "M ≤ 2.4·OPT + log₂ n",
        flaw="The factor belongs on both terms, and it must be rounded up.",
    ),
    "iterated-majority": Claim(
        "M ≤ log₂ n·(OPT + 1)",
        flaw="It forgets the mistake that removes the last trusted advisor.",
    ),
}


def allowed_by(claim: Claim, experts: int, best: float) -> float:
    """The most mistakes that the claim permits."""
    return value_of(parse(claim.formula).sides[-1], {"n": experts, "OPT": best}) or 0.0


class PuzzleBoard(Board):
    """The adversary sets advice and label, with no budget, until the claim breaks."""

    seat, refutes = "adversary", True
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
            "Here is a tempting bound for Weighted Majority. Three rounds can break it.",
            Setup("puzzle", WM, 4, 12),
            settings=("rounds",),
        ),
    )

    @property
    def claim(self) -> Claim:
        return FALSE_CLAIMS[self.setup.learner]

    def allowed(self, best: float) -> float:
        return allowed_by(self.claim, self.setup.experts, best)

    def score(self, totals: Totals) -> float:
        return round(totals.cost - self.allowed(totals.best), DECIMALS)

    def exhausted(self, position: Position) -> bool:
        return self.score(position) > 0
