"""One learner against one scripted adversary."""

from typing import Any, NamedTuple

import numpy as np

from game.adversaries import ADVERSARIES, Oblivious, Reactive, Scene, Script
from game.experiments.reactive import FORMS, Form, rounds_against
from game.learners import Learner
from game.simulation.copies import own_copy
from game.simulation.eligibility import require_advice, require_learner, require_whole
from game.simulation.result import POINTS, Result
from game.simulation.run import Run, play_through
from game.simulation.stepping import Plays, Stepper
from game.simulation.table import CostTable, Progress
from game.vocabulary import Refusal, Vector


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
