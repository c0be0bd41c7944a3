"""A learner played through a whole table at once."""

from numpy.typing import ArrayLike

from game.learners import Learner
from game.simulation.result import POINTS, Result
from game.simulation.run import Run, play_through
from game.simulation.table import CostTable, Progress

__all__ = ["Progress", "Result", "simulate"]


def simulate(
    learner: Learner,
    costs: ArrayLike,
    *,
    outcomes: ArrayLike | None = None,
    errors: ArrayLike | None = None,
    seed: int = 0,
    draw: bool = False,
    points: int = POINTS,
    progress: Progress | None = None,
) -> Result:
    """Play rounds × experts of costs. A table or a learner that will not do raises Refusal.

    If any cost lies outside [0, 1] the learner sees (cost − min)/(max − min), and the result is
    still in the table's own units. In a prediction game the costs are 1 for a wrong call and 0
    for a right one, and `outcomes` gives each round's label, from which the advice follows. Where
    the costs are absolute errors, `errors` gives them with their signs, for the result's blend.

    `draw` adds the drawn cost to the result, whose curves have at most `points` points.
    `progress` is called with the rounds done, and may raise to cancel.

    >>> from game import RandomizedWeightedMajority
    >>> result = simulate(RandomizedWeightedMajority(epsilon=0.5), [[1, 0], [0, 1]] * 10)
    >>> round(result.learner_cost, 4), result.best_cost
    (11.6667, 10.0)
    """
    table = CostTable(costs, outcomes, errors)
    return play_through([Run(learner, table, [seed], points, draw)], progress)[0]
