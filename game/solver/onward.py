"""Fast-forward: a script takes over a played game, to show what the guarantee comes to later."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from game.boards import board_of
from game.boards.abilities import Attackable
from game.records import Round, Setup
from game.referee import Playthrough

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
    game = Playthrough(replace(setup, rounds=HORIZON, budget=HORIZON, endless=False), seed)
    board, opening = game.board, map(game.board.move_in, rounds)
    assert isinstance(board, Attackable)
    game.play(lambda game: next(opening, None) or board.attack(game.position))
    return [TotalsAfter(p.played, p.cost, p.best, game.referee.bound(p)) for p in game.positions]
