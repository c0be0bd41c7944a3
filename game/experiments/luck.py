"""How far the drawn cost strays from the expected one."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from game.adversaries import Reactive, Scene, Script
from game.experiments.duels import require_game, script_called, scripted_table
from game.experiments.reactive import Form, rounds_against
from game.learners import Chooser, Learner
from game.learners.base import weighted_sum
from game.simulation import Progress
from game.simulation.batch import Batch, runners
from game.simulation.copies import own_copy
from game.simulation.eligibility import earns, ready_for, require_learner, require_seed
from game.simulation.result import Recorder, drawn_costs, excess, tidy
from game.simulation.shortcuts import Shortcut, player_for
from game.simulation.stepping import Plays, Stepper
from game.simulation.table import Block, CostTable
from game.vocabulary import Refusal, Vector


@dataclass(frozen=True, eq=False)
class Spread:
    """Runs of one learner that differ only in its draws. Each vector has a number for each seed."""

    seeds: tuple[int, ...]
    drawn_costs: Vector
    expected_costs: Vector  # all alike, unless the draws change what the learner meets or learns
    best_costs: Vector  # all alike, unless the adversary reacts
    bounds: Vector | None  # on the expected cost: a drawn cost may pass one by luck
    average_bound: float | None = None

    @property
    def drawn_regrets(self) -> Vector:
        return excess(self.drawn_costs, self.best_costs)


def spread(
    learner: Learner,
    costs: ArrayLike,
    *,
    outcomes: ArrayLike | None = None,
    seeds: Iterable[int] = range(100),
    progress: Progress | None = None,
) -> Spread:
    """Play the table once for each seed, as `simulate` would. `progress` gets the rounds done.

    Exp3 magnifies rounding, so after several thousand rounds a run may part from `simulate`'s.
    """
    seeds, table = checked_seeds(seeds), CostTable(costs, outcomes)
    learner = ready_for(table, learner)
    recorder = Recorder(learner, table, points=1, seed=None)
    chances = [np.random.default_rng(seed) for seed in seeds]
    drawn, expected = np.zeros((2, len(seeds)))
    shared = player_for(own_copy(learner), table.experts, seeds[0])
    if isinstance(shared, Shortcut):  # its odds do not depend on its draws, so they serve all runs
        for block in table.blocks(progress):
            plays = shared.play(block)
            recorder.add(block, plays)
            expected += plays.expected.sum()
            drawn += drawn_costs(learner, block, plays, chances)
    else:
        players = runners(learner, table.experts, seeds)
        for block in table.blocks(progress, work=len(seeds)):
            recorder.add(block, Plays(np.zeros(len(block.costs)), None))  # for OPT and the bounds
            paid, meant = np.hstack(list(map(partial(costs_in, block), players, chances)))
            drawn += paid
            expected += meant
    result, each = recorder.result(), np.ones(len(seeds))
    bounds = None if result.bound is None else result.bound * each
    best = result.best_cost * each
    return Spread(seeds, tidied(drawn), tidied(expected), best, bounds, result.average_bound)


def costs_in(block: Block, player: Batch | Stepper, chance: np.random.Generator) -> Vector:
    """A row of drawn costs and one of expected costs, with a column for each of its runs."""
    if isinstance(player, Stepper):
        plays = player.play(block)
        drawn = drawn_costs(player.learner, block, plays, [chance])
        return np.array([drawn, [plays.expected.sum()]])
    totals = np.zeros((2, len(player.runs)))
    for costs, seen in zip(block.costs, block.seen, strict=True):
        odds = player.odds()
        followed = player.draw(odds)
        totals += costs[followed], weighted_sum(odds, costs)
        player.learn(seen, None, followed)
    return totals


def spread_against(
    learner: Chooser,
    adversary: Script | str,
    *,
    rounds: int = 1000,
    experts: int = 2,
    form: Form = "traffic",
    seed: int = 0,
    seeds: Iterable[int] = range(100),
    progress: Progress | None = None,
) -> Spread:
    """Play the adversary once for each of `seeds`, which fix the learner's draws.

    `seed` fixes the adversary's chance in all runs. `progress` gets the rounds done.
    """
    script = script_called(adversary)
    require_learner(learner)
    if not isinstance(learner, Chooser):
        raise Refusal(f"{learner.title} draws nothing, so all its runs would be alike.")
    if not isinstance(script, Reactive):
        costs, outcomes = scripted_table(script, rounds, experts, form, seed)
        return spread(learner, costs, outcomes=outcomes, seeds=seeds, progress=progress)
    require_game(rounds, experts, form, seed)
    seeds, learner = checked_seeds(seeds), own_copy(learner).for_horizon(rounds)
    opening, runs = Scene(1, rounds, experts, seed), np.arange(len(seeds))
    rounds_of_each = [
        rounds_against(player, own_copy(script), opening, form)
        for player in runners(learner, experts, seeds)
    ]
    drawn, expected = np.zeros((2, len(seeds)))
    totals = np.zeros((len(seeds), experts))
    for done, games in enumerate(zip(*rounds_of_each, strict=True), 1):
        costs = np.vstack([game.costs for game in games])
        totals += costs
        drawn += costs[runs, np.hstack([game.followed for game in games])]
        expected += np.hstack([game.expected for game in games])
        if progress:
            progress(done)
    best = tidied(totals.min(axis=1))
    each = [learner.bound(experts, total, rounds) for total in best.tolist()]
    bounds = np.array(each) if earns(learner, "bound") and None not in each else None
    return Spread(seeds, tidied(drawn), tidied(expected), best, bounds)


def checked_seeds(seeds: Iterable[int]) -> tuple[int, ...]:
    if not (seeds := tuple(seeds)):
        raise Refusal("Give at least one seed.")
    for seed in seeds:
        require_seed(seed)
    return seeds


def tidied(totals: Vector) -> Vector:
    return np.array([tidy(total) for total in totals.tolist()])
