import math
from functools import lru_cache
from itertools import accumulate

from game.boards.abilities import Repeatable
from game.boards.level import FTL, NO_EPSILON, RWM, WM, Level
from game.boards.prediction import PredictionBoard
from game.records import Setup


class CoinsBoard(PredictionBoard, Repeatable):
    """The learner calls a tossed coin, and every advisor has only tossed a coin of their own."""

    seat = "learner"
    levels = (
        Level(
            "coin-flips",
            "coin",
            "Heads or tails",
            "Everything is a tossed coin, even the advice. Can you keep up with the luckiest?",
            Setup("coins", RWM, 8, 12, script="coin-flips", rivals=(WM, FTL)),
            NO_EPSILON,
        ),
    )


@lru_cache(maxsize=1024)
def expected_regret(experts: int, rounds: int) -> float:
    """Any learner's expected regret: T/2, less the mean of the least of n Binomial(T, ½) totals.

    >>> [round(expected_regret(8, rounds), 4) for rounds in (12, 48, 192)]
    [2.4273, 4.9125, 9.8535]
    """
    ways = accumulate(math.comb(rounds, mistakes) for mistakes in range(rounds, 0, -1))
    # A count's mean is the sum, over k ≥ 1, of its chance to be k or more.
    return rounds / 2 - sum((at_least / (1 << rounds)) ** experts for at_least in ways)
