"""Every learner against every adversary."""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from game.adversaries import ADVERSARIES, Script
from game.experiments.duels import duel, require_game, script_called
from game.experiments.reactive import Form
from game.learners import LEARNERS, Learner, make_learner
from game.simulation import Progress, Result
from game.simulation.eligibility import require_learner
from game.simulation.result import POINTS
from game.vocabulary import Refusal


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
