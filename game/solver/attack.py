"""A cheap adversary that can carry a game on for as long as it lasts. It is good, not perfect."""

from game.records import Move, Position
from game.referee import Referee


def attack(referee: Referee, position: Position) -> Move:
    return referee.board.attack(position)
