import math

from game.learners.base import Chooser, Multiplicative
from game.vocabulary import Refusal


class RandomizedWeightedMajority(Multiplicative, Chooser):
    """Follow an expert drawn with odds in proportion to (1 − ε) ** (its total cost).

    A round of expected cost c shrinks the total weight by a factor 1 − εc or more, and the total
    never falls below the best expert's own (1 − ε) ** OPT. An adversary who knows the odds but
    not the draw can no longer make a near-tie cost a whole mistake.
    It is Hedge with the learning rate η = ln(1/(1 − ε)).
    Source: Littlestone and Warmuth, "The Weighted Majority Algorithm" (1994).

    >>> import numpy as np
    >>> totals = np.array([3.0, 4.0, 4.0])
    >>> RandomizedWeightedMajority(epsilon=0.5).odds(totals)
    array([0.5 , 0.25, 0.25])
    """

    name = "randomized-weighted-majority"
    title = "Randomized Weighted Majority"
    idea = "It follows one expert drawn at random, with better odds for a better record."
    guarantee = "expected cost ≤ (OPT·ln(1/(1 − ε)) + ln n)/ε"
    fast_forwards = True
    randomized = True
    experts_in_proofs = "experts"

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        """The guarantee as a number.

        As ln(1/(1 − ε)) ≤ ε/(1 − ε), this is at most the simpler OPT/(1 − ε) + (ln n)/ε.

        >>> round(RandomizedWeightedMajority(0.5).bound(experts=2, best=10, rounds=20), 2)
        15.25
        """
        return (math.log(experts) + best * self.eta) / self.epsilon


def Hedge(eta: float = math.log(2)) -> RandomizedWeightedMajority:
    """The same learner under its other name, with weights exp(−η · total cost).

    >>> round(Hedge(eta=0.1).epsilon, 5)
    0.09516
    """
    if not 0 < eta <= 36:  # past that, ε is 1 in floats
        raise Refusal("η must be greater than 0 and at most 36.")
    return RandomizedWeightedMajority(-math.expm1(-eta))
