from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from game.boards.base import Board, History
from game.boards.level import RWM, Level
from game.learners import Chooser
from game.quantities import Moment
from game.records import Deal, Move, Numbers, Position, Round, Setup, Totals
from game.vocabulary import DECIMALS, Refusal
from game.zero_sum import Solution, solved

# From Palacios-Huerta, "Professionals Play Minimax", Review of Economic Studies 70 (2003), p. 402.
# The chance of a goal, by kick and then by dive. The kicker's natural side comes first.
GOALS = ((0.6992, 0.9291), (0.9497, 0.5830))
KICKERS, KEEPERS, KICKS_SEEN = 0.6002, 0.5769, 1417  # the shares that went to the natural side


class Shootout(NamedTuple):
    """A position's `extra`."""

    natural_kicks: float = 0
    natural_odds: float = 0  # the keeper's, summed over the kicks
    goals: float = 0  # that were drawn


class PenaltiesBoard(Board):
    """The adversary kicks to one side, and the learner pays the chance of a goal against its dive.

    A round's `extra` is the kick, and then the roll that decides whether the ball goes in.
    """

    seat = "adversary"
    predicts = False
    has_attack = True
    move_fields = ("extra",)
    levels = (
        Level(
            "penalties",
            "keeper",
            "Penalty kicks",
            "Shoot against a goalkeeper that learns. The chances come from real matches.",
            Setup("penalties", RWM, 2, 20, epsilon=0.9, table=GOALS),
            settings=("rounds", "epsilon"),
        ),
    )

    def opened(self, position: Position, chance: np.random.Generator) -> Position:
        return replace(position, deal=Deal(extra=(chance.random(),)))

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        if move.extra not in ((0,), (1,)):
            raise Refusal("Kick to one of the two sides.")
        costs = self.setup.table[int(move.extra[0])]
        return Deal(costs=costs, extra=move.extra + position.deal.extra)

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        kicks, odds, goals = Shootout(*position.extra)
        extra = kicks + (not kick_in(latest)), odds + latest.odds[0], goals + is_goal(latest)
        position = replace(position, extra=extra)
        return position if self.setup.claim else self.noting(position, kick_in(latest))

    def score(self, totals: Totals) -> float:
        """The share of the kicks that could expect to score."""
        return round(totals.cost / (totals.played or 1), DECIMALS)

    def move_in(self, played: Round) -> Move:
        return self.ballot[kick_in(played)]

    def move_numbered(self, number: int) -> Move:
        return super().move_numbered(number) if self.setup.claim else Move(extra=(number,))

    @property
    def ballot(self) -> tuple[Move, ...]:
        return Move(extra=(0,)), Move(extra=(1,))

    def chances(self, odds: Numbers) -> Numbers:
        """Of a goal with each kick, against a keeper with these odds."""
        return tuple(np.dot(self.setup.table, odds).tolist())

    def attack(self, position: Position) -> Move:
        assert isinstance(self.learner, Chooser)
        chances = self.chances(tuple(self.learner.odds(self.memory(position))))
        return self.ballot[chances.index(max(chances))]

    def bot_moves(self, position: Position, luck: Random, skill: float) -> list[Move]:
        return [self.attack(position) if luck.random() < skill else luck.choice(self.ballot)]

    def quantities(self, rounds: Sequence[Round]) -> Iterator[Moment]:
        value = solution_of(self.setup.table).value
        values = {"maximin": value, "minimax": value}
        yield values
        dives, kicks, cost = np.zeros(2), np.zeros(2), 0.0
        for each in rounds:
            dives, kicks = dives + each.costs, kicks + self.chances(each.odds)
            cost += each.expected
            lower, upper = float(dives.min()) / each.number, float(kicks.max()) / each.number
            yield values | {"lower": lower, "upper": upper, "R_kicker": float(kicks.max()) - cost}


def kick_in(played: Round) -> int:
    return int(played.extra[0])


def is_goal(played: Round) -> bool:
    return played.extra[1] < played.paid


@lru_cache(maxsize=256)
def solution_of(goals: tuple[Numbers, ...]) -> Solution:
    """The keeper pays, so he is the row player and the kicker is the column player."""
    return solved(np.transpose(goals))
