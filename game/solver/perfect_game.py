"""A whole game that reaches par, to show to a player who fell short of it."""

import numpy as np

from game.records import Move, Position, Round, Setup
from game.referee import Referee
from game.solver.solutions import solve


def perfect_game(setup: Setup, seed: int) -> tuple[list[Move], list[Round], list[Position]]:
    """Its moves, the rounds that they make, and the positions from the start to the end.

    >>> moves, _, positions = perfect_game(Setup("advice", "halving", 8, 200, budget=0), seed=1)
    >>> len(moves), positions[-1].cost
    (3, 3.0)
    """
    referee, chance = Referee(setup, seed), np.random.default_rng(0)
    moves, rounds, positions = [], list[Round](), [referee.begin(chance)]
    while (best := solve(setup, positions[-1], rounds)) and best.move:
        latest, after = referee.play(positions[-1], best.move, chance, rounds)
        moves.append(best.move)
        rounds.append(latest)
        positions.append(after)
    return moves, rounds, positions
