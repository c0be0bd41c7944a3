import numpy as np

from game.learners.base import Voter, floor_log2
from game.vocabulary import Vector


class Halving(Voter):
    """Go with the majority of the experts who have never been wrong. A tie predicts 0.

    A mistake means that at least half of them were wrong, and n can be halved only ⌊log₂ n⌋
    times before the perfect expert stands alone.
    Source: Littlestone, "Learning Quickly When Irrelevant Attributes Abound" (1988).

    >>> mistakes = np.array([0.0, 1.0, 2.0])
    >>> Halving().predict(mistakes, advice=np.array([1.0, 0.0, 0.0]))
    1
    """

    name = "halving"
    title = "Halving"
    idea = "It follows the majority of the advisors who have never been wrong."
    guarantee = "M ≤ ⌊log₂ n⌋, if one expert is perfect"
    limit = (
        "Each mistake removes half or more of those it trusts. "
        "Starting from {n}, that can happen only {times}."
    )
    needs_a_perfect_rule = True
    experts_in_proofs = "experts"

    def weights(self, memory: Vector) -> Vector:
        return np.equal(memory, 0).astype(float)

    def predict(self, memory: Vector, advice: Vector) -> int:
        return int(self.margin(memory, advice) > 0)

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        return floor_log2(experts) if best == 0 else None
