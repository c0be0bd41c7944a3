import math

import numpy as np

from game.learners.base import Chooser, from_leader
from game.vocabulary import Feedback, Vector


class AdaBoost(Chooser):
    """Multiplicative weights in which the experts are examples, and being classified is a cost.

    Each round brings a rule whose weighted error e is below ½. It gets the vote
    α = ½·ln((1 − e)/e), and the examples that it got wrong then hold half of the weight. That
    multiplies the total weight by 2√(e(1 − e)), and an example that the vote gets wrong weighs 1
    or more. So the share of them is at most the product of those factors.
    Source: Freund and Schapire, "A Decision-Theoretic Generalization of On-Line Learning and an
    Application to Boosting" (1997).

    The memory is each example's margin: the votes that are right about it, less the rest.

    >>> learner, right = AdaBoost(), np.array([1.0, 1.0, 1.0, 0.0])
    >>> learner.odds(learner.learn(learner.start(4), Feedback(costs=right))).round(3)
    array([0.167, 0.167, 0.167, 0.5  ])
    """

    name = "adaboost"
    title = "AdaBoost"
    idea = "It makes the points that a cut gets wrong heavier, and gives a better cut more votes."
    guarantee = "the share of points wrong ≤ the product of 2√(e(1 − e)) over the cuts’ errors e"
    experts_in_proofs = "points"

    def weights(self, memory: Vector) -> Vector:
        weights: Vector = np.exp(-from_leader(memory))
        return weights

    def log_unit(self, memory: Vector) -> float:
        return -float(memory.min())

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        error = float(self.odds(memory) @ (1 - feedback.costs))
        return memory + vote_for(error) * (2 * feedback.costs - 1)


def vote_for(error: float) -> float:
    return math.log((1 - error) / error) / 2


def shrinking(error: float) -> float:
    """What a rule with this weighted error multiplies the total weight by."""
    return 2 * math.sqrt(error * (1 - error))
