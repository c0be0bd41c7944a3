"""After a learner's game: how much of the regret was luck, and how much was being predictable.

Each round has a forecast: what every choice would cost on average, given all that the script had
fixed before it rolled its dice. Regret on the forecasts is what the play deserved, and the rest
is luck. Against a script that watches, part of what was deserved is the excess of the forecast for
the player's choice over that for a choice at random. A player who rolls dice averages 0 there.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from game.adversaries import ADVERSARIES
from game.adversaries.adaptive import Adaptive, leaning_of
from game.adversaries.base import Scene, Stochastic
from game.adversaries.reactive import Study
from game.boards import BOARDS, board_of
from game.boards.prediction import PredictionBoard
from game.records import Bits, Position, Round, Setup
from game.vocabulary import Vector


@dataclass(frozen=True)
class Guesses:
    """How well a watching opponent read the player, over the rounds in which it had a guess."""

    made: int
    hits: float  # whole, unless a class split its choice
    by_chance: float  # the hits that a player who rolls dice would expect


@dataclass(frozen=True)
class LuckReview:
    """A regret split into luck + predictable + choices. Any of them can be negative."""

    regret: float
    luck: float  # the noise on the player's choices, and on the best expert's
    predictable: float  # 0 against an opponent that does not watch
    choices: float  # not knowing the best expert; if watched, what rolling dice would have left
    guesses: Guesses | None


def has_luck_review(setup: Setup) -> bool:
    known_odds = isinstance(ADVERSARIES.get(setup.script or ""), Stochastic | Adaptive)
    return known_odds and BOARDS[setup.board].seat == "learner"


def review_luck(
    setup: Setup, seed: int, rounds: Sequence[Round], positions: Sequence[Position]
) -> LuckReview | None:
    """Split the regret, if the script's odds are known. Give the position before each round."""
    if not has_luck_review(setup) or not rounds:
        return None
    script = ADVERSARIES[setup.script or ""]
    assert isinstance(script, Stochastic | Adaptive)
    board, forecasts, of_experts = board_of(setup), [], []
    for each, before in zip(rounds, positions[: len(rounds)], strict=True):
        scene = Scene(
            each.number, setup.rounds, setup.experts, seed, before.followed, before.labels
        )
        if isinstance(board, PredictionBoard) and each.advice:
            up = chance_of_up(script, scene, each.advice)
            forecasts.append(np.dot((1 - up, up), board.losses))
            of_experts.append(forecasts[-1][list(each.advice)])
        else:
            forecasts.append(usual_costs(script, scene))
            of_experts.append(forecasts[-1])

    table, odds = np.array(forecasts), np.array([each.odds for each in rounds])
    best = np.sum([each.costs for each in rounds], axis=0).min()
    regret = float(sum(each.expected for each in rounds) - best)
    deserved = float((odds * table).sum() - np.sum(of_experts, axis=0).min())
    if isinstance(script, Stochastic):
        return LuckReview(regret, regret - deserved, 0.0, deserved, None)
    predictable = float((odds * table).sum() - table.mean(axis=1).sum())
    guesses = guesses_in(table, odds)
    return LuckReview(regret, regret - deserved, predictable, deserved - predictable, guesses)


def usual_costs(script: Stochastic | Adaptive, scene: Scene) -> Vector:
    """Each expert's usual cost. A constant added to all of them would cancel in every part."""
    if isinstance(script, Stochastic):
        return script.risks_ahead(scene, 1).ravel()
    # The same dice with no habits to study give the noise alone.
    unwatched = script.traffic(replace(scene, followed=()))
    aimed: Vector = np.array(script.traffic(scene).costs) - np.array(unwatched.costs)
    return aimed


def chance_of_up(script: Stochastic | Adaptive, scene: Scene, advice: Bits) -> float:
    sides = 2 * np.array(advice) - 1
    if isinstance(script, Stochastic):  # Bayes' rule, for advisors who err independently
        risks = script.risks_ahead(scene, 1).ravel()
        if_up = np.where(sides > 0, 1 - risks, risks).prod()
        if_down = np.where(sides > 0, risks, 1 - risks).prod()
        return float(if_up / (if_up + if_down))
    return float(1 - np.sign(leaning_of(Study.of(scene), sides > 0))) / 2


def guesses_in(forecasts: Vector, odds: Vector) -> Guesses:
    """Count the opponent's guesses. A guess is the choice that it made dearest."""
    guessed = np.isclose(forecasts, forecasts.max(axis=1, keepdims=True))
    made = ~guessed.all(axis=1)
    hits, by_chance = (odds * guessed)[made].sum(), guessed[made].mean(axis=1).sum()
    return Guesses(int(made.sum()), float(hits), float(by_chance))
