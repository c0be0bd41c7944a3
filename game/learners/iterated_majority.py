import numpy as np

from game.learners.base import floor_log2
from game.learners.halving import Halving
from game.vocabulary import Feedback, Vector


class IteratedMajority(Halving):
    """Halving that forgives everyone after a round that leaves nobody perfect.

    Each run from a full pool to an empty one costs the learner at most ⌊log₂ n⌋ + 1 mistakes and
    every expert at least one. The last, unfinished run costs the learner at most ⌊log₂ n⌋.

    The memory is each expert's mistakes since the last fresh start.

    >>> IteratedMajority().learn(np.array([0.0, 1.0]), Feedback(costs=np.array([1.0, 0.0])))
    array([0., 0.])
    """

    name = "iterated-majority"
    title = "Iterated Majority"
    idea = "It plays Halving, and forgives everyone whenever nobody is left to trust."
    guarantee = "M ≤ (⌊log₂ n⌋ + 1)·OPT + ⌊log₂ n⌋"
    limit = (
        "Whenever it forgives everyone it forgets all it knew, and you can fool it all over again."
    )
    fresh_start = "Nobody is left, so all are forgiven."
    fast_forwards = True
    needs_a_perfect_rule = False

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        mistakes = memory + feedback.costs
        return np.zeros_like(mistakes) if mistakes.all() else mistakes

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        halvings = floor_log2(experts)
        return (halvings + 1) * best + halvings
