"""How a bot moves, and whole games played by bots, on which a claim can be tried."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle

from game.boards import Board, History
from game.boards.abilities import Attackable
from game.records import Move, Position, Round, Setup
from game.referee import Playthrough
from game.vocabulary import Refusal

MOST_REFUSED = 200  # moves in a row. Late in a game, few random moves may be legal
SKILLS = (1.0, 0.8, 0.5, 0.0)


def moves_by_bot(
    board: Board, position: Position, history: History, luck: random.Random, skill: float
) -> list[Move]:
    """The moves of a bot with a skill from 0 to 1, or none if it finds no legal one."""
    for _ in range(MOST_REFUSED):
        if isinstance(board, Attackable) and luck.random() < skill:
            moves = [board.attack(position)]
        else:
            moves = board.bot_moves(position, luck, skill)
        with suppress(Refusal):
            if board.seat == "adversary":
                board.judge(position, moves[0], history)
            return moves
    return []


def trial_games(setup: Setup, count: int, seed: int = 0) -> Iterator[list[Round]]:
    """Games by bots, from one that always attacks to one that moves at random."""
    luck = random.Random(seed)

    def bot(skill: float, game: Playthrough) -> Move | None:
        return next(iter(moves_by_bot(game.board, game.position, game.rounds, luck, skill)), None)

    for number, skill in zip(range(seed, seed + count), cycle(SKILLS)):
        yield Playthrough(setup, number).play(partial(bot, skill)).rounds
