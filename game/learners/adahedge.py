import math
from typing import TypeVar

import numpy as np

from game.learners.base import Chooser, from_leader, weighted_sum
from game.vocabulary import Feedback, Vector

# Stands in for a gap of 0. It makes η so large that only the leaders have any weight.
NO_GAP = 1e-200

Gaps = TypeVar("Gaps", float, Vector)


class AdaHedge(Chooser):
    """Exponential weights that set their own rate: η = ln n / (the gaps so far).

    A round's gap is the expected cost less the mix loss, −ln(Σ odds · exp(−η · cost)) / η, which
    is what the fall in total weight pays for. Easy costs leave small gaps and η stays large; hard
    ones bring it down. Rescaling or shifting the costs does not change the odds.
    Source: de Rooij, van Erven, Grünwald and Koolen, "Follow the Leader If You Can, Hedge If You
    Must" (2014).

    The memory is how far each expert is behind the leader, and then the sum of the gaps.

    >>> learner = AdaHedge()
    >>> memory = learner.learn(learner.start(2), Feedback(costs=np.array([1.0, 0.0])))
    >>> memory, learner.odds(memory)
    (array([1. , 0. , 0.5]), array([0.2, 0.8]))
    """

    name = "adahedge"
    title = "AdaHedge"
    idea = "It follows the leader while that works, and grows more careful each time it fails."
    guarantee = "expected cost ≤ OPT + 2√(OPT·(1 − OPT/T)·ln n) + (16/3) ln n + 2"
    randomized = True

    def start(self, experts: int) -> Vector:
        return np.zeros(experts + 1)

    def weights(self, memory: Vector) -> Vector:
        behind, gaps = memory[..., :-1], memory[..., -1:]
        weights: Vector = np.exp(-rate(behind.shape[-1], gaps) * behind)
        return weights

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        behind, gaps = memory[..., :-1], memory[..., -1:]
        gaps = gaps + gap(behind, gaps, feedback.costs)[..., None]
        return np.concatenate((from_leader(behind + feedback.costs), gaps), axis=-1)

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        variance = max(0.0, best * (1 - best / max(rounds, 1)))
        return best + 2 * math.sqrt(variance * math.log(experts)) + 16 / 3 * math.log(experts) + 2


def rate(experts: int, gaps: Gaps) -> Gaps:
    """The learning rate η. A lone expert gets that of two, since ln 1 = 0."""
    return math.log(max(experts, 2)) / (gaps + NO_GAP)


def gap(behind: Vector, gaps: Vector, costs: Vector) -> Vector:
    """One round's expected cost, less its mix loss."""
    eta, totals = rate(behind.shape[-1], gaps), behind + costs
    lead = totals.min(axis=-1)  # taken out of the new weights, or they could all underflow
    before, after = np.exp(-eta * behind), np.exp(eta * (lead[..., None] - totals))
    total_weight = before.sum(axis=-1)
    expected = weighted_sum(before, costs) / total_weight
    mix_loss = lead - np.log(after.sum(axis=-1) / total_weight) / eta[..., 0]
    excess: Vector = np.maximum(expected - mix_loss, 0)  # only rounding could make it negative
    return excess
