"""How far the drawn cost strays from the expected one."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from game.adversaries import Reactive, Scene, Script
from game.experiments.duels import (
    Batch,
    Form,
    require_game,
    rounds_against,
    script_called,
    scripted_table,
)
from game.learners import Chooser, Learner
from game.simulation.eligibility import earns, own_copy, require_learner, require_whole
from game.simulation.result import excess, tidied
from game.simulation.run import Run, play_through
from game.simulation.stepping import Stepper, is_built_in
from game.simulation.table import CostTable, Progress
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
    """Play the table once for each seed, as `simulate` would. `progress` gets the rounds done."""
    seeds, table = checked_seeds(seeds), CostTable(costs, outcomes)
    # Where the odds do not depend on the draws, one run serves all the seeds.
    groups = [seeds] if is_built_in(learner) and not learner.bandit else zip(seeds)
    runs = [Run(learner, table, group, draw=True) for group in groups]
    results, each = play_through(runs, progress), np.ones(len(seeds))
    drawn, first = tidied(np.hstack([run.drawn for run in runs])), results[0]
    expected = each * [result.learner_cost for result in results]
    bounds = None if first.bound is None else first.bound * each
    return Spread(seeds, drawn, expected, first.best_cost * each, bounds, first.average_bound)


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
    players: list[Batch | Stepper] = (
        [Batch(learner, experts, seeds)]
        if is_built_in(learner) and learner.randomized
        else [Stepper(own_copy(learner), experts, each) for each in seeds]
    )
    rounds_of_each = [
        rounds_against(each, own_copy(script), opening, form, progress) for each in players
    ]
    drawn, expected = np.zeros((2, len(seeds)))
    totals = np.zeros((len(seeds), experts))
    for games in zip(*rounds_of_each, strict=True):
        costs = np.vstack([game.costs for game in games])
        totals += costs
        drawn += costs[runs, np.hstack([game.followed for game in games])]
        expected += np.hstack([game.expected for game in games])
    best = tidied(totals.min(axis=1))
    each = [learner.bound(experts, total, rounds) for total in best.tolist()]
    bounds = np.array(each) if earns(learner, "bound") and None not in each else None
    return Spread(seeds, tidied(drawn), tidied(expected), best, bounds)


def checked_seeds(seeds: Iterable[int]) -> tuple[int, ...]:
    if not (seeds := tuple(seeds)):
        raise Refusal("Give at least one seed.")
    require_whole("A seed", 0, *seeds)
    return seeds
