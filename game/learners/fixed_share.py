import math
from dataclasses import dataclass

import numpy as np

from game.learners.base import Chooser, require_fraction, shares
from game.vocabulary import Feedback, Vector


@dataclass(frozen=True)
class FixedShare(Chooser):
    """Randomized Weighted Majority that shares out a part α of the weight after every round.

    No weight falls below α/n, so an expert who becomes the best is soon trusted again. In effect
    the experts are all sequences of experts: each starts with weight 1/n, and keeps at least α/n
    of it at a switch and 1 − α otherwise. That gives the guarantee against the best sequence.
    Source: Herbster and Warmuth, "Tracking the Best Expert" (1998). In this common form an expert
    also gets back a part of its own share.

    The memory is the weights, which sum to 1.

    >>> learner = FixedShare(epsilon=0.5, alpha=0.4)
    >>> learner.learn(learner.start(2), Feedback(costs=np.array([1.0, 0.0])))
    array([0.4, 0.6])
    """

    name = "fixed-share"
    title = "Fixed Share"
    idea = "It draws an expert by its record, but gives each a little weight back every round."
    guarantee = (
        "expected cost ≤ OPT/(1 − ε) + (ln n + m·ln(n/α) + T·ln(1/(1 − α)))/ε, "
        "where OPT may switch experts m times"
    )
    randomized = True

    epsilon: float = 0.5
    alpha: float = 0.01

    def __post_init__(self) -> None:
        require_fraction("ε", self.epsilon)
        require_fraction("α", self.alpha)

    def start(self, experts: int) -> Vector:
        return np.full(experts, 1 / experts)

    def weights(self, memory: Vector) -> Vector:
        return memory

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        """Shrink each weight for its cost, then share out a part α of what is left."""
        left = shares(memory * np.exp(math.log1p(-self.epsilon) * feedback.costs))
        return (1 - self.alpha) * left + self.alpha / int(left.shape[-1])

    def bound(self, experts: int, best: float, rounds: int, switches: int = 0) -> float:
        """The guarantee against `best`, the total of the best sequence with so many switches."""
        surprise = (
            math.log(experts)
            + switches * math.log(experts / self.alpha)
            - rounds * math.log1p(-self.alpha)
        )
        return best / (1 - self.epsilon) + surprise / self.epsilon
