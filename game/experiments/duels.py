"""Learners against scripted adversaries, in one game or in a tournament.

An adversary that reacts has to be asked for each round in turn. Any other deals a whole table.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from game.adversaries import ADVERSARIES, Oblivious, Reactive, Scene, Script
from game.adversaries.base import RECENT
from game.adversaries.reactive import Flags, Study
from game.learners import LEARNERS, Chooser, Learner, make_learner
from game.learners.base import weighted_sum
from game.simulation.eligibility import own_copy, require_advice, require_learner, require_whole
from game.simulation.result import POINTS, Result
from game.simulation.run import Run, landed, play_through
from game.simulation.stepping import Plays, Stepper
from game.simulation.table import CostTable, Progress
from game.vocabulary import Feedback, Refusal, Vector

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


class DuelResult(NamedTuple):
    """The result, and the table that was dealt, for other learners and experiments to use."""

    result: Result
    costs: Vector
    outcomes: Vector | None


def duel(
    learner: Learner,
    adversary: Script | str,
    *,
    rounds: int = 1000,
    experts: int = 2,
    form: Form = "traffic",
    seed: int = 0,
    points: int = POINTS,
    progress: Progress | None = None,
) -> DuelResult:
    """Play a whole game. `progress` is called with the rounds done.

    >>> from game import FollowTheLeader
    >>> duel(FollowTheLeader(), "jammer", rounds=100).result.regret
    50.0
    """
    script = script_called(adversary)
    require_learner(learner)
    require_game(rounds, experts, form, seed)
    require_advice(learner, form == "market")
    if not isinstance(script, Reactive):
        costs, outcomes = scripted_table(script, rounds, experts, form, seed)
        run = Run(learner, CostTable(costs, outcomes), [seed], points, draw=True)
        return DuelResult(play_through([run], progress)[0], costs, outcomes)

    player = Stepper(own_copy(learner).for_horizon(rounds), experts, seed)
    played = rounds_against(player, script, Scene(1, rounds, experts, seed), form, progress)
    columns: list[Any] = [
        None if each[0] is None else np.array(each, float) for each in zip(*played, strict=True)
    ]
    weights, costs, outcomes, expected, _ = columns
    run = Run(learner, CostTable(costs, outcomes), [seed], points, draw=True)
    for block in run.table.blocks():
        run.add(
            block, Plays(expected[block.rows], None if weights is None else weights[block.rows])
        )
    return DuelResult(run.result(fixed_in_advance=False), costs, outcomes)


def scripted_table(
    adversary: Script | str, rounds: int, experts: int = 2, form: Form = "traffic", seed: int = 0
) -> tuple[Vector, Vector | None]:
    """The costs and, for a market, the outcomes of an adversary that ignores the learner."""
    script = script_called(adversary)
    require_game(rounds, experts, form, seed)
    if not isinstance(script, Oblivious):
        raise Refusal(f"{script.title} reacts to the learner, so it has no table of its own.")
    opening = Scene(1, rounds, experts, seed)
    if form == "market":
        return script.market_table(opening, rounds)
    return script.traffic_table(opening, rounds), None


def script_called(adversary: Script | str) -> Script:
    """The script with this name, or a copy of the one given, for one game."""
    if isinstance(adversary, Oblivious | Reactive):
        return own_copy(adversary)
    if not isinstance(adversary, str):
        raise Refusal("An adversary is a name, or an instance of Oblivious or of Reactive.")
    if adversary not in ADVERSARIES:
        names = ", ".join(ADVERSARIES)
        raise Refusal(f"There is no adversary called {adversary!r}. Choose from {names}.")
    return ADVERSARIES[adversary]


def require_game(rounds: int, experts: int, form: Form, seed: int) -> None:
    require_whole("A game’s number of rounds or experts", 1, rounds, experts)
    if form not in FORMS:
        raise Refusal(f"There is no form called {form!r}. Choose from {', '.join(FORMS)}.")
    require_whole("A seed", 0, seed)


class Match(NamedTuple):
    """One learner's result against one adversary, or the reason that there is none."""

    learner: str  # titles, since a student's class may not survive pickling
    adversary: str
    result: Result | None
    reason: str | None = None


def tournament(
    learners: Iterable[Learner] | None = None,
    adversaries: Iterable[Script | str] | None = None,
    *,
    rounds: int = 1000,
    experts: int = 4,
    form: Form = "market",
    seed: int = 0,
    points: int = POINTS,
    progress: Progress | None = None,
) -> list[list[Match]]:
    """Play each learner (a row) against each adversary (a column); by default the built-in ones.

    `progress` is called with the matches done.
    """
    require_game(rounds, experts, form, seed)
    entrants = list(map(make_learner, LEARNERS) if learners is None else learners)
    scripts = list(map(script_called, ADVERSARIES if adversaries is None else adversaries))
    for learner in entrants:
        require_learner(learner)

    done = count(1)

    def match(learner: Learner, script: Script) -> Match:
        result = reason = None
        try:
            result = duel(
                learner, script, rounds=rounds, experts=experts, form=form, seed=seed, points=points
            ).result
        except Refusal as refusal:
            reason = str(refusal)
        if progress:
            progress(next(done))
        return Match(learner.title, script.title, result, reason)

    return [[match(learner, script) for script in scripts] for learner in entrants]
