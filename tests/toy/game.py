from game.boards.base import Board
from game.boards.level import FTL, Level
from game.records import Deal, Move, Setup
from game.vocabulary import Refusal


class Cups(Board):
    """The adversary hides a coin under one cup. The learner pays unless it lifts that one."""

    seat = "adversary"
    predicts = False
    levels = (Level("cups", "imp", "Three cups", "Hide the coin.", Setup("cups", FTL, 3, 2)),)

    def judge(self, position, move, history):
        if move.extra not in [each.extra for each in self.ballot]:
            raise Refusal("Hide the coin under one cup.")
        costs = tuple(float((cup,) != move.extra) for cup in range(self.setup.experts))
        return Deal(costs=costs, extra=move.extra)

    @property
    def ballot(self):
        return tuple(Move(extra=(cup,)) for cup in range(self.setup.experts))

    def bot_moves(self, position, luck, skill):
        return [luck.choice(self.ballot)]
