"""Fast-forward: a script takes over a played game, to show what the guarantee comes to later."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from game.boards import BOARDS
from game.records import Round, Setup
from game.referee import Referee
from game.solver.attack import attack

HORIZON = 1000

# Halving and the two optimal learners promise nothing once their budget or their rounds run out.
TIRELESS = (
    "iterated-majority",
    "weighted-majority",
    "randomized-weighted-majority",
    "follow-the-leader",
)


class TotalsAfter(NamedTuple):
    number: int
    cost: float
    best: float
    bound: float | None


def can_carry_on(setup: Setup, played: int) -> bool:
    scripted = BOARDS[setup.board].has_attack and not (setup.peek or setup.claim)
    return scripted and setup.learner in TIRELESS and played < HORIZON


def carried_on(setup: Setup, seed: int, rounds: Sequence[Round]) -> list[TotalsAfter]:
    """The totals after every round: the player's moves, then the script's, with no budget."""
    referee = Referee(replace(setup, rounds=HORIZON, budget=HORIZON), seed)
    chance = np.random.default_rng(seed)
    position = referee.begin(chance)
    opening = map(referee.board.move_in, rounds)
    milestones = [TotalsAfter(0, 0, 0, referee.bound(position))]
    while not position.over:
        move = next(opening, None) or attack(referee, position)
        _, position = referee.play(position, move, chance)
        bound = referee.bound(position)
        milestones.append(TotalsAfter(position.played, position.cost, position.best, bound))
    return milestones
