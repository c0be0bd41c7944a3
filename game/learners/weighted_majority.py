import math
from collections import Counter
from fractions import Fraction
from functools import lru_cache

from game.learners.base import Multiplicative, Voter
from game.vocabulary import Vector

# A margin this far from 0 has the same sign in floats as in exact arithmetic.
CLEAR_MARGIN = 1e-6
ROUNDED_GUARANTEE = "M ≤ 2.41·(OPT + log₂ n)"  # for ε = ½, with 1/log₂(4/3) rounded up


class WeightedMajority(Multiplicative, Voter):
    """Take a weighted vote, then multiply each wrong expert's weight by 1 − ε. A tie predicts 0.

    A mistake means that at least half the weight was wrong, so the total shrinks by a factor
    1 − ε/2 or more. Yet the total never falls below the best expert's own (1 − ε) ** OPT.
    Source: Littlestone and Warmuth, "The Weighted Majority Algorithm" (1994).

    >>> import numpy as np
    >>> mistakes = np.array([0.0, 1.0, 1.0])  # weights 1, 1/2, 1/2
    >>> WeightedMajority(epsilon=0.5).predict(mistakes, advice=np.array([1.0, 0.0, 0.0]))
    0
    """

    name = "weighted-majority"
    title = "Weighted Majority"
    idea = "It takes a weighted vote, and then shrinks the weight of every wrong advisor."
    limit = (
        "At each mistake, half of the weight or more is cut down, "
        "until the advisor you must protect outweighs all the rest."
    )
    fast_forwards = True
    experts_in_proofs = "experts"

    def predict(self, memory: Vector, advice: Vector) -> int:
        margin = float(self.margin(memory, advice))
        if abs(margin) > CLEAR_MARGIN:
            return int(margin > 0)
        sides = 2 * advice - 1  # +1 for up, −1 for down
        return int(exact_margin(self.epsilon, memory, sides) > 0)

    @property
    def guarantee(self) -> str:
        if self.epsilon == 0.5:
            return ROUNDED_GUARANTEE
        return "M ≤ (OPT·ln(1/(1 − ε)) + ln n) / ln(1/(1 − ε/2))"

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        return (math.log(experts) + best * self.eta) / -math.log1p(-self.epsilon / 2)

    def stated_bound(self, experts: int, best: float, rounds: int) -> float | None:
        if self.guarantee == ROUNDED_GUARANTEE:
            return 2.41 * (best + math.log2(experts))
        return self.bound(experts, best, rounds)


@lru_cache
def exact(number: float) -> Fraction:
    """The number that was typed to give this float.

    >>> exact(0.1), exact(2 / 3), exact(0.6667)
    (Fraction(1, 10), Fraction(2, 3), Fraction(6667, 10000))
    """
    simple = Fraction(number).limit_denominator(1000)
    return simple if float(simple) == number else Fraction(str(number))


def exact_margin(epsilon: float, mistakes: Vector, sides: Vector) -> Fraction:
    """A number with the sign of up's weight minus down's, in exact arithmetic."""
    keep = 1 - exact(epsilon)
    net: Counter[int] = Counter()
    for total, side in zip(mistakes.tolist(), sides.tolist(), strict=True):
        net[int(total)] += int(side)
    margin, previous = Fraction(0), 0
    for total in sorted(net):  # heaviest first, in units of the current weight
        if margin:
            if abs(margin) > len(sides) * float(keep) ** (total - previous) * (1 + CLEAR_MARGIN):
                break  # all the lighter experts together could not turn the vote
            margin /= keep ** (total - previous)
        margin, previous = margin + net[total], total
    return margin
