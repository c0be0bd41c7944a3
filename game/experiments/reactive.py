"""Games against an adversary that reacts, and so has to be asked for each round in turn."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from game.adversaries import Reactive, Scene
from game.adversaries.base import RECENT
from game.adversaries.reactive import Flags, Study
from game.learners import Chooser
from game.learners.base import weighted_sum
from game.simulation.run import landed
from game.simulation.stepping import Stepper
from game.simulation.table import Progress
from game.vocabulary import Feedback, Vector

# Traffic is plain costs. A market is up/down advice, which voters can play too.
Form = Literal["traffic", "market"]
FORMS: tuple[Form, ...] = get_args(Form)


ROLLS_AHEAD = 256


class Batch:
    """Steps one learner through a run for each seed, as Steppers would, with a row for each.

    Its `learn` must run over the last axis, as that of each built-in randomized learner does.
    """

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


def rolls_of(seeds: Sequence[int]) -> Iterator[Vector]:
    """For each round, the next number from each seed's generator."""
    chances = [np.random.default_rng(seed) for seed in seeds]
    while True:
        yield from np.transpose([chance.random(ROLLS_AHEAD) for chance in chances])


class BatchRound(NamedTuple):
    """One round. With a batch, each field has a leading axis of runs."""

    weights: Vector | None  # a chooser's odds, or a voter's weights if it has any
    costs: Vector
    label: int | list[int] | None
    expected: float | Vector
    followed: int | NDArray[np.intp] | None  # None for a voter


def rounds_against(
    player: Stepper | Batch, script: Reactive, opening: Scene, form: Form, progress: Progress | None
) -> Iterator[BatchRound]:
    """Plays the game, and yields each round once the player has learnt from it."""
    voter = player if isinstance(player, Stepper) and player.votes else None
    runs = player.runs.shape if isinstance(player, Batch) else ()
    sided = np.zeros((*runs, 0, opening.experts), dtype=bool)
    roads = np.arange(opening.experts)
    for number in range(1, opening.rounds + 1):
        scene = Scene(number, opening.rounds, opening.experts, opening.seed)
        if voter:
            weights, study = voter.trust(), Study(sided, None, partial(vote_of, voter))
        else:
            weights = odds = player.odds()
            study = Study(sided, odds, partial(weighted_sum, odds))
        calls: Any
        if form == "market":
            calls, goes_up = script.market_against(scene, study)
            costs = (calls != goes_up[..., None]).astype(float)
            label = goes_up.astype(int).tolist()
        else:
            calls, costs, label = roads, script.traffic_against(scene, study), None
        followed: Any = None
        if voter:
            choice = vote_of(voter, calls)
            expected: float | Vector = float(choice != label)
        else:
            followed = player.draw(odds)
            choice, expected = calls[followed, None], weighted_sum(odds, costs)
        latest = (calls == choice)[..., None, :]
        sided = np.concatenate((sided[..., 1 - RECENT :, :], latest), axis=-2)
        player.learn(costs.copy(), label, followed)  # a learner may write on what it is handed
        yield BatchRound(weights, costs, label, expected, followed)
        if progress:
            progress(number)


def vote_of(voter: Stepper, says_up: Flags) -> int:
    return voter.vote(says_up.astype(float))
