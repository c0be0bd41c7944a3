"""Many runs of one learner, taken through their rounds together. They differ in their draws."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.learners import Chooser, Learner
from game.learners.adahedge import AdaHedge
from game.learners.doubling import Doubling
from game.learners.exp3 import Exp3
from game.learners.fixed_share import FixedShare
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.simulation.copies import own_copy
from game.simulation.stepping import Stepper, is_built_in
from game.vocabulary import Feedback, Vector

# Their `learn` runs over the last axis. Any other learner gets a Stepper for each run.
IN_BATCHES = (RandomizedWeightedMajority, AdaHedge, FixedShare, Exp3, Doubling)
ROLLS_AHEAD = 256


class Batch:
    """Steps one learner through a run for each seed, as Steppers would, with a row for each."""

    def __init__(self, learner: Chooser, experts: int, seeds: Sequence[int]) -> None:
        self.learner, self.runs = learner, np.arange(len(seeds))
        self.memory = np.tile(learner.start(experts), (len(seeds), 1))
        self.rolls = rolls_of(seeds)

    def odds(self) -> Vector:
        return self.learner.odds(self.memory)

    def draw(self, odds: Vector) -> NDArray[np.intp]:
        return landed(odds.cumsum(axis=1), next(self.rolls))

    def learn(self, costs: Vector, label: object, followed: Any) -> None:
        cells: Any = self.runs, followed  # picks one expert from each row
        costs = np.broadcast_to(costs, (len(self.runs), costs.shape[-1]))
        self.memory = self.learner.learn(self.memory, Feedback(costs, followed=cells))


def runners(learner: Learner, experts: int, seeds: Sequence[int]) -> list[Batch | Stepper]:
    """The players that, between them, make a run for each seed, in order."""
    if isinstance(learner, IN_BATCHES) and is_built_in(learner):
        return [Batch(learner, experts, seeds)]
    return [Stepper(own_copy(learner), experts, seed) for seed in seeds]


def rolls_of(seeds: Sequence[int]) -> Iterator[Vector]:
    """For each round, the next number from each seed's generator."""
    chances = [np.random.default_rng(seed) for seed in seeds]
    while True:
        yield from np.transpose([chance.random(ROLLS_AHEAD) for chance in chances])


def landed(edges: Vector, rolls: Vector) -> NDArray[np.intp]:
    """For each row of summed odds, the expert that the referee would draw with that row's roll."""
    experts: NDArray[np.intp] = (edges <= rolls[:, None] * edges[:, -1:]).sum(axis=1)
    return experts
