"""Games played by bots, on which a claim can be tried."""

import random
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from game.records import Round, Setup
from game.referee import Referee
from game.vocabulary import Refusal

MOST_REFUSED = 200  # moves in one game. Late in a game, few random moves may be legal
SKILLS = (1.0, 0.8, 0.5, 0.0)


def trial_games(setup: Setup, count: int, seed: int = 0) -> Iterator[list[Round]]:
    """Each has its own bot, from one that always attacks to one that moves at random."""
    luck, chance = random.Random(seed), np.random.default_rng(seed)
    for number in range(count):
        referee, rounds = Referee(setup, seed + number), list[Round]()
        position = referee.begin(chance)
        for _ in range(setup.rounds + MOST_REFUSED):
            if position.over:
                break
            move = referee.board.bot_moves(position, luck, SKILLS[number % len(SKILLS)])[0]
            with suppress(Refusal):
                latest, position = referee.play(position, move, chance, rounds)
                rounds.append(latest)
        yield rounds
