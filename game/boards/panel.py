"""Weighted Majority over a panel of people who come late, miss rounds and leave.

One rule covers all three: a round without a right call is a mistake. The guarantee survives it.
Count everyone who has ever called as one of the n experts from round 1. When the vote is wrong,
at least half of the callers' weight is wrong and all of the absent weight is charged too, so the
total shrinks by 1 − ε/2 or more, just as the proof needs. That holds the vote to every one of
the n, and so to the best of those who remain.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from game.boards.base import History
from game.boards.level import FIXED_EXPERTS, WM, Level
from game.boards.prediction import PredictionBoard
from game.learners.weighted_majority import WeightedMajority
from game.records import Deal, Move, Numbers, Position, Round, Setup
from game.vocabulary import DOWN, UP

LEVEL = Level(
    "experts",
    "crowd",
    "You are the experts",
    "Call the market. Weighted Majority listens to you all, and remembers who was wrong.",
    Setup("panel", WM, experts=1, rounds=12, script="tips"),
    FIXED_EXPERTS,
)


class PanelBoard(PredictionBoard):
    """The learner is a panel's vote. A position cannot hold a total for each of a changing crowd.

    The one expert is their head count, and a move's `extra` is the best member's total.
    """

    seat = "learner"
    Detail = float  # that total

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        return replace(super().judge(position, move, history), detail=move.extra[0])

    def move_in(self, played: Round) -> Move:
        return replace(super().move_in(played), extra=(played.detail,))

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        return replace(position, best=latest.detail)


class PanelVote(NamedTuple):
    call: int
    sides: tuple[Numbers, Numbers]  # the weights on down and on up, heaviest first; the most is 1

    @property
    def head_count(self) -> int:
        """The call of a vote that ignores the weights."""
        return int(len(self.sides[UP]) > len(self.sides[DOWN]))

    def moves(self, outcome: int, fewest_mistakes: int) -> dict[str, Move]:
        """The round's moves, by seat."""
        market = Move(label=outcome, advice=(self.head_count,), extra=(fewest_mistakes,))
        return {"learner": Move(self.call), "adversary": market}


def vote_of(learner: WeightedMajority, mistakes: Sequence[int], calls: Sequence[int]) -> PanelVote:
    """The vote of those who called. A tie says down, and so does an empty panel.

    >>> vote_of(WeightedMajority(0.5), mistakes=[0, 1, 1], calls=[1, 0, 0])
    PanelVote(call=0, sides=((0.5, 0.5), (1.0,)))
    """
    if not calls:
        return PanelVote(DOWN, ((), ()))
    memory, advice = np.array(mistakes, dtype=float), np.array(calls, dtype=float)
    weights = learner.weights(memory)
    down, up = (sorted(weights[advice == side].tolist(), reverse=True) for side in (DOWN, UP))
    return PanelVote(learner.predict(memory, advice), (tuple(down), tuple(up)))


def share_of_weight(learner: WeightedMajority, mine: int, others: Sequence[int]) -> float:
    """One panellist's part of all the weight, given everybody's mistakes.

    >>> share_of_weight(WeightedMajority(0.5), mine=0, others=[1, 1])
    0.5
    """
    weights = learner.weights(np.array([mine, *others], dtype=float))
    return float(weights[0] / weights.sum())


def mistakes_allowed(learner: WeightedMajority, callers: int, mistakes: Sequence[int]) -> float:
    """The proof, stopped at W ≤ n·(1 − ε/2)^M, with the weight that these callers really have.

    The usual bound counts only the best caller's weight, and so grows with the size of the class.

    >>> round(mistakes_allowed(WeightedMajority(0.5), 1000, [2] * 1000), 2)
    4.82
    """
    left = learner.log_total(np.array(mistakes, dtype=float))
    return max(0.0, math.log(callers) - left) / -math.log1p(-learner.epsilon / 2)
