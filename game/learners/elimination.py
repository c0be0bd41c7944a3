import numpy as np

from game.learners.base import Voter, weighted_sum
from game.vocabulary import DOWN, Feedback, Vector


class Elimination(Voter):
    """Learns a monotone disjunction: predict the OR of the variables not yet ruled out.

    The variables of the true rule are never dropped, so the only possible mistake is a 1 that
    should have been a 0, and each such mistake drops at least one of the d variables.
    Source: Littlestone, "Learning Quickly When Irrelevant Attributes Abound" (1988).

    The advice is the example itself, and the memory marks the variables kept.

    >>> learner, example = Elimination(), np.array([1.0, 1.0, 0.0])
    >>> kept = learner.start(3)
    >>> learner.predict(kept, example)
    1
    >>> learner.learn(kept, Feedback(costs=example, label=0))
    array([0., 0., 1.])
    """

    name = "elimination"
    title = "Elimination"
    idea = "It guesses on if a suspect is on. When it is wrong, it clears those suspects."
    guarantee = "M ≤ d, if some OR of the d variables fits every label"
    limit = "Each mistake clears at least one switch for good, so {n} switches allow {n}."
    needs_a_perfect_rule = True
    experts_in_proofs = "switches"

    def start(self, experts: int) -> Vector:
        return np.ones(experts)

    def predict(self, memory: Vector, advice: Vector) -> int:
        return int(self.margin(memory, advice) > 0)

    def margin(self, memory: Vector, advice: Vector) -> Vector:
        """How many of the variables kept are 1. Those that are 0 have no say in an OR."""
        return weighted_sum(memory, advice)

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        # On a negative example the variables that were 1 are exactly those with a cost.
        return memory * (1 - feedback.costs) if feedback.label == DOWN else memory

    def weights(self, memory: Vector) -> Vector:
        return memory

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        return experts
