"""One learner against one scripted adversary."""

from typing import NamedTuple

import numpy as np

from game.adversaries import ADVERSARIES, Oblivious, Reactive, Scene, Script
from game.experiments.reactive import FORMS, Form, rounds_against
from game.learners import Learner
from game.simulation import simulate
from game.simulation.copies import own_copy
from game.simulation.eligibility import (
    require_advice,
    require_learner,
    require_playable,
    require_seed,
)
from game.simulation.result import POINTS, Recorder, Result
from game.simulation.stepping import Plays, Stepper
from game.simulation.table import CostTable, Progress
from game.vocabulary import Refusal, Vector

REPORT_EVERY = 100  # rounds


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
        result = simulate(
            learner,
            costs,
            outcomes=outcomes,
            seed=seed,
            draw=True,
            points=points,
            progress=progress,
        )
        return DuelResult(result, costs, outcomes)

    learner = own_copy(learner).for_horizon(rounds)
    costs, weights = np.zeros((rounds, experts)), np.zeros((rounds, experts))
    expected = np.zeros(rounds)
    outcomes = np.zeros(rounds) if form == "market" else None
    player, opening = Stepper(learner, experts, seed), Scene(1, rounds, experts, seed)
    for row, played in enumerate(rounds_against(player, script, opening, form)):
        costs[row], expected[row] = played.costs, played.expected
        weighs = played.weights is not None
        if weighs:
            weights[row] = played.weights
        if outcomes is not None:
            outcomes[row] = played.label
        if progress and ((row + 1) % REPORT_EVERY == 0 or row + 1 == rounds):
            progress(row + 1)
    table = CostTable(costs, outcomes)
    require_playable(learner, table)
    recorder = Recorder(learner, table, points, seed)
    for block in table.blocks():
        recorder.add(block, Plays(expected[block.rows], weights[block.rows] if weighs else None))
    return DuelResult(recorder.result(fixed_in_advance=False), costs, outcomes)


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
    if not all(isinstance(size, int | np.integer) and size >= 1 for size in (rounds, experts)):
        raise Refusal("A game needs whole numbers of rounds and of experts, each 1 or more.")
    if form not in FORMS:
        raise Refusal(f"There is no form called {form!r}. Choose from {', '.join(FORMS)}.")
    require_seed(seed)
