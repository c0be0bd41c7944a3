"""Fast-forward: a script takes over a played game, to show what the guarantee comes to later."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from game.boards import board_of
from game.boards.abilities import Attackable
from game.records import Round, Setup
from game.referee import Referee

HORIZON = 1000


class TotalsAfter(NamedTuple):
    number: int
    cost: float
    best: float
    bound: float | None


def can_carry_on(setup: Setup, played: int) -> bool:
    board = board_of(setup)
    scripted = isinstance(board, Attackable) and not (setup.peek or setup.claim)
    return scripted and board.learner.fast_forwards and played < HORIZON


def carried_on(setup: Setup, seed: int, rounds: Sequence[Round]) -> list[TotalsAfter]:
    """The totals after every round: the player's moves, then the script's, with no budget."""
    referee = Referee(replace(setup, rounds=HORIZON, budget=HORIZON), seed)
    assert isinstance(referee.board, Attackable)
    chance = np.random.default_rng(seed)
    position = referee.begin(chance)
    opening = map(referee.board.move_in, rounds)
    milestones = [TotalsAfter(0, 0, 0, referee.bound(position))]
    while not position.over:
        move = next(opening, None) or referee.board.attack(position)
        _, position = referee.play(position, move, chance)
        bound = referee.bound(position)
        milestones.append(TotalsAfter(position.played, position.cost, position.best, bound))
    return milestones
