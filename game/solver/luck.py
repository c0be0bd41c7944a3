"""After a learner's game: how much of the regret was luck, and how much was being predictable.

Each round has a forecast: what every choice would cost on average, given all that the script had
fixed before it rolled its dice. Regret on the forecasts is what the play deserved, and the rest
is luck. Against a script that watches, part of what was deserved is the excess of the forecast for
the player's choice over that for a choice at random. A player who rolls dice averages 0 there.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from game.adversaries import ADVERSARIES, Scene, Script
from game.adversaries.oblivious import Stochastic
from game.adversaries.reactive import Adaptive, Flags, Study, leaning_of
from game.boards import BOARDS
from game.records import Position, Round, Setup


class Guesses(NamedTuple):
    """How well a watcher read the player. It guesses the choice that it makes dearest."""

    made: int
    hits: float  # whole, unless a class split its choice
    by_chance: float  # the hits that a player who rolls dice would expect


class LuckReview(NamedTuple):
    """A regret split into luck + choices + predictable. Any of them can be negative."""

    luck: float  # the noise on the player's choices, and on the best expert's
    choices: float  # not knowing the best expert; if watched, what rolling dice would have left
    predictable: float = 0
    guesses: Guesses | None = None  # if the opponent watches


def has_luck_review(setup: Setup) -> bool:
    known_odds = isinstance(ADVERSARIES.get(setup.script or ""), Stochastic | Adaptive)
    return known_odds and BOARDS[setup.board].seat == "learner"


def review_luck(
    setup: Setup, seed: int, rounds: Sequence[Round], positions: Sequence[Position]
) -> LuckReview | None:
    """Split the regret, if the script's odds are known. Give the positions as for `review`."""
    if not has_luck_review(setup) or not rounds:
        return None
    script, forecasts, of_experts = ADVERSARIES[setup.script or ""], [], np.zeros(setup.experts)
    losses = getattr(BOARDS[setup.board], "losses", ())
    for each, before in zip(rounds, positions, strict=False):
        scene = Scene(each.number, setup.rounds, setup.experts, seed, before.followed)
        if each.advice:
            up = chance_of_up(script, scene, np.array(each.advice) == 1)
            forecasts.append(np.dot((1 - up, up), losses))
        elif isinstance(script, Stochastic):
            forecasts.append(script.risks(scene, 1).ravel())
        else:  # the same dice with no habits to study give the noise alone
            watched, unwatched = map(script.traffic, (scene, replace(scene, followed=())))
            forecasts.append(np.array(watched.costs) - np.array(unwatched.costs))
        of_experts += forecasts[-1][list(each.advice or range(setup.experts))]

    table, odds = np.array(forecasts), np.array([each.odds for each in rounds])
    regret, forecast = positions[len(rounds)].regret, (odds * table).sum()
    deserved = forecast - of_experts.min()
    if isinstance(script, Stochastic):
        return LuckReview(regret - deserved, deserved)
    predictable = forecast - table.mean(axis=1).sum()
    guessed = np.isclose(table, table.max(axis=1, keepdims=True))
    made = ~guessed.all(axis=1)
    guesses = Guesses(int(made.sum()), (odds * guessed)[made].sum(), guessed[made].mean(1).sum())
    return LuckReview(regret - deserved, deserved - predictable, predictable, guesses)


def chance_of_up(script: Script, scene: Scene, says_up: Flags) -> float:
    if not isinstance(script, Stochastic):
        return float(1 - np.sign(leaning_of(Study.of(scene), says_up))) / 2
    risks = script.risks(scene, 1)  # Bayes' rule, for advisors who err independently
    if_up, if_down = abs(says_up - risks).prod(), abs(~says_up - risks).prod()
    return float(if_up / (if_up + if_down))
