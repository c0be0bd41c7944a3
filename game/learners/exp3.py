import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from game.learners.base import Chooser, from_leader
from game.vocabulary import Feedback, Refusal, Vector


@dataclass(frozen=True)
class Exp3(Chooser):
    """Exponential weights for a learner that sees only the cost of the expert it followed.

    It charges that expert cost / odds and the others nothing, so that on average each is charged
    its true cost. The rate is η = √(2 ln n / (T n)), for a game of T = `rounds` rounds.
    Source: Lattimore and Szepesvári, "Bandit Algorithms", Theorem 11.2.

    The memory is each expert's estimated total, measured from the lowest.

    >>> learner = Exp3(rounds=100)
    >>> learner.learn(learner.start(2), Feedback(costs=np.array([0.3, 0.9]), followed=0))
    array([0.6, 0. ])
    """

    name = "exp3"
    title = "Exp3"
    idea = "It sees only the cost of its own choice, and counts a rare choice’s cost for more."
    guarantee = "cost ≤ OPT + √(2·T·n·ln n) on average over runs, if the costs are fixed in advance"
    randomized = True
    bandit = True

    rounds: int | None = None  # left out, a simulation fills in its own length

    def __post_init__(self) -> None:
        if self.rounds is not None and not self.rounds >= 1:
            raise Refusal("Exp3 needs a game of at least one round.")

    def for_horizon(self, rounds: int) -> Self:
        return self if self.rounds else replace(self, rounds=rounds)

    def rate(self, experts: int) -> float:
        if self.rounds is None:
            raise Refusal("Exp3 must be told the number of rounds, as in Exp3(rounds=100).")
        return math.sqrt(2 * math.log(experts) / (self.rounds * experts))

    def weights(self, memory: Vector) -> Vector:
        weights: Vector = np.exp(-self.rate(memory.shape[-1]) * memory)
        return weights

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        followed, weights = feedback.followed, self.weights(memory)
        if followed is None:
            raise Refusal("Exp3 must be told which expert it followed.")
        chance = weights[followed] / weights.sum(axis=-1)
        estimates = memory.copy()
        estimates[followed] += feedback.costs[followed] / chance
        return from_leader(estimates)

    def average_bound(self, experts: int, best: float, rounds: int) -> float | None:
        eta = self.rate(experts)
        # The two terms are equal in the last round, where they sum to √(2·T·n·ln n).
        return best + math.log(experts) / eta + eta * rounds * experts / 2 if eta else best
