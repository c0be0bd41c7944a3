import random
from itertools import accumulate

from game.adversaries.patterns import PATTERNS
from game.boards.level import RWM, Level
from game.boards.prediction import PredictionBoard
from game.records import Move, Position, Setup, Totals

BOT_TAPS = 10  # at once


class TapsBoard(PredictionBoard):
    """The player taps left (0) or right (1), and the learner has already guessed which."""

    seat = "adversary"
    sealed = True
    levels = (
        Level(
            "mind-reader",
            "mind-reader",
            "The mind reader",
            "Tap left or right, and be unpredictable. It guesses first.",
            Setup("taps", RWM, len(PATTERNS), 60, script="pattern-spotters"),
        ),
    )

    def score(self, totals: Totals) -> float:
        """The share of the taps that it guessed."""
        return 1 - totals.paid / totals.played if totals.played else 0.0

    def bot_moves(self, position: Position, luck: random.Random, skill: float) -> list[Move]:
        """A burst of taps with a habit of switching sides, which is weaker in a skilled bot."""
        switches = (int(luck.random() < 0.9 - 0.5 * skill) for _ in range(BOT_TAPS))
        return [Move(label=count % 2) for count in accumulate(switches)]
