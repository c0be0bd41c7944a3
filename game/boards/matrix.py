"""Games that are played on a square table of costs."""

import random
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np

from game.boards.abilities import Attackable, Repeatable, Votable
from game.boards.base import History, check_costs
from game.learners import Chooser, Learner
from game.records import Deal, Move, Numbers, Position, Round
from game.vocabulary import Refusal


class MatrixBoard(Attackable, Votable, Repeatable):
    """The adversary picks a row of the set-up's `table`, and the learner pays one of its cells."""

    seat = "adversary"
    Detail: ClassVar[Any] = int  # the row
    move_fields = ("extra",)
    learner: Chooser

    @property
    def ballot(self) -> tuple[Move, ...]:
        return tuple(map(self.move_numbered, range(len(self.setup.table))))

    def check(self, algorithms: Iterable[Learner]) -> None:
        rows, experts = self.setup.table, self.setup.experts
        if len(rows) != experts or any(len(row) != experts for row in rows):
            raise Refusal(f"This game needs a table of {experts} rows and {experts} columns.")
        check_costs(*rows)

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        rows = self.setup.table
        if len(move.extra) != 1 or move.extra[0] not in range(len(rows)):
            raise Refusal(f"Make one of the {len(rows)} choices.")
        row = int(move.extra[0])
        return Deal(costs=rows[row], detail=row)

    def number_of(self, played: Round) -> int:
        return int(played.detail)

    def move_numbered(self, number: int) -> Move:
        return Move(extra=(number,))

    def move_in(self, played: Round) -> Move:
        return self.move_numbered(self.number_of(played))

    def expected_costs(self, odds: Numbers) -> Numbers:
        """What each row would cost a learner with these odds."""
        return tuple(np.dot(self.setup.table, odds).tolist())

    def attack(self, position: Position) -> Move:
        costs = self.expected_costs(tuple(self.learner.odds(self.memory(position))))
        return self.move_numbered(costs.index(max(costs)))

    def bot_moves(self, position: Position, luck: random.Random, skill: float) -> list[Move]:
        return [luck.choice(self.ballot)]
