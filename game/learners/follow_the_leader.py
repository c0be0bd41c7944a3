import numpy as np

from game.learners.base import Chooser
from game.vocabulary import Vector


class FollowTheLeader(Chooser):
    """Follow the expert with the lowest total so far; the first such on a tie.

    It has no guarantee: an adversary who always jams the leader makes its regret grow in step
    with the number of rounds.

    >>> FollowTheLeader().odds(np.array([0.7, 0.3, 0.3]))
    array([0., 1., 0.])
    """

    name = "follow-the-leader"
    title = "Follow the Leader"
    idea = "It always follows the expert that has done best so far."
    fast_forwards = True
    experts_in_proofs = "experts"

    def weights(self, memory: Vector) -> Vector:
        leader = memory.argmin(axis=-1, keepdims=True)
        return np.where(np.arange(memory.shape[-1]) == leader, 1.0, 0.0)
