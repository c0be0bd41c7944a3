from game.learners.base import weighted_sum
from game.learners.elimination import Elimination
from game.vocabulary import UP, Feedback, Vector


class Winnow(Elimination):
    """Learns a monotone disjunction: predict 1 if the variables that are 1 weigh d or more.

    After a missed 1 it doubles those weights, and after a false 1 it sets them to 0. Each of the
    r relevant weights doubles at most ⌈log₂ d⌉ times. A doubling adds less than d to the total
    weight and a zeroing removes at least d, so there are no more zeroings than doublings.
    Source: Winnow1 of Littlestone, "Learning Quickly When Irrelevant Attributes Abound" (1988).

    The advice is the example itself, and the memory is the weights.

    >>> import numpy as np
    >>> learner, example = Winnow(), np.array([1.0, 1.0, 0.0, 0.0])
    >>> learner.predict(learner.start(4), example)
    0
    >>> learner.learn(learner.start(4), Feedback(costs=1 - example, label=1))
    array([2., 2., 1., 1.])
    """

    name = "winnow"
    title = "Winnow"
    idea = (
        "It guesses on if the switches that are on weigh enough. If it misses the lamp, it doubles "
        "their weights. After a false alarm, it sets them to 0."
    )
    guarantee = "M ≤ 2r·⌈log₂ d⌉, if an OR of r ≥ 1 of the d variables fits every label"
    limit = ""

    def margin(self, memory: Vector, advice: Vector) -> Vector:
        # The weights are whole numbers, so “d or more” is “more than d − ½”.
        return weighted_sum(memory, advice) - (int(memory.shape[-1]) - 0.5)

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        example = 1 - feedback.costs if feedback.label == UP else feedback.costs
        if self.predict(memory, example) == feedback.label:
            return memory
        return memory * (1 + example if feedback.label == UP else 1 - example)

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        # A perfect expert is an OR of one variable. Without one, r is not known.
        return None if best else mistake_bound(experts, relevant=1)


def doublings(variables: int) -> int:
    """⌈log₂ d⌉, which is how often a weight of 1 can double before it reaches d."""
    return (variables - 1).bit_length()


def mistake_bound(variables: int, relevant: int) -> int:
    return 2 * relevant * doublings(variables)
