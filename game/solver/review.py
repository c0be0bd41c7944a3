"""After an adversary's game: what each move gave away, and the stars that the game earned."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.boards import BOARDS
from game.boards.prediction import MistakeBoard
from game.records import Move, Position, Round, Setup
from game.search.work import LIMIT, TooHard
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
    score: float
    verdicts: list[Verdict]

    @property
    def slips(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.given_away]


def review(setup: Setup, rounds: Sequence[Round], positions: Sequence[Position]) -> Review | None:
    """Judge every move, or answer None if the game has no par, or an infinite one.

    `positions` has the one before each round. Add the one after the last round for a game that
    was abandoned, or that round will be blamed for all that was never played.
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
    counts_mistakes = issubclass(BOARDS[setup.board], MistakeBoard)
    score = sum(each.expected for each in rounds) if counts_mistakes else regret_in(rounds)
    values, verdicts = [plan.value for plan in plans] + [score], []
    for each, plan, after in zip(rounds, plans, values[1:], strict=False):
        if (lost := plan.value - after) > SLACK:
            verdicts.append(Verdict(each.number, after, lost, plan.move))
        else:
            verdicts.append(Verdict(each.number, after, gained=-lost if lost < -SLACK else 0))
    return Review(values[0], score, verdicts) if plans else None


def regret_in(rounds: Sequence[Round]) -> float:
    totals = np.sum([each.costs for each in rounds], axis=0)
    return float(sum(each.expected for each in rounds) - totals.min())


def stars(score: float, par: float, hinted: bool = False) -> int:
    """The stars earned: one for half of par, two for three quarters, three for par with no hint.

    >>> [stars(score, par=8) for score in (3, 4, 6, 8)], stars(8, par=8, hinted=True)
    ([0, 1, 2, 3], 2)
    """
    earned = sum(score >= share * par - SLACK for share in (0.5, 0.75, 1))
    return min(earned, 2) if hinted else earned
