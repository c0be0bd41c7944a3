"""After an adversary's game: what each move gave away, and the stars that the game earned."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from game.records import Move, Position, Round, Setup
from game.search.plans import LIMIT, TooHard
from game.solver.solutions import solve

# Far above the rounding of a thousand sums, and far below anything that a player is shown.
SLACK = 1e-7


class Verdict(NamedTuple):
    """One move, judged by the final score that perfect play could still reach."""

    number: int
    after: float
    given_away: float = 0
    better: Move | None = None  # only where something was given away
    gained: float = 0  # traffic between clear and jammed can beat par


class Review(NamedTuple):
    par: float
    verdicts: list[Verdict]

    @property
    def slips(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.given_away]


def review(setup: Setup, rounds: Sequence[Round], positions: Sequence[Position]) -> Review | None:
    """Judge every move, or answer None if the game has no par, or an infinite one.

    `positions` has the opening one, and the one after each round.
    """
    plans, steps = [], 0.0
    for played, position in enumerate(positions):
        if steps > LIMIT:
            raise TooHard("This game is too long to review exactly.")
        plan = solve(setup, position, rounds[:played])
        if plan is None or plan.value == math.inf:
            return None
        plans.append(plan)
        steps += plan.steps
    verdicts = []
    for number, (before, after) in enumerate(pairwise(plans), 1):
        if (lost := before.value - after.value) > SLACK:
            verdicts.append(Verdict(number, after.value, lost, before.move))
        else:
            verdicts.append(Verdict(number, after.value, gained=-lost if lost < -SLACK else 0))
    return Review(plans[0].value, verdicts)


def stars(score: float, par: float, hinted: bool = False) -> int:
    """The stars earned: one for half of par, two for three quarters, three for par with no hint.

    >>> [stars(score, par=8) for score in (3, 4, 6, 8)], stars(8, par=8, hinted=True)
    ([0, 1, 2, 3], 2)
    """
    earned = sum(score >= share * par - SLACK for share in (0.5, 0.75, 1))
    return min(earned, 2) if hinted else earned
