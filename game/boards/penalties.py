from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.boards.abilities import WithChance, WithQuantities
from game.boards.base import History
from game.boards.level import FIXED_EXPERTS, RWM, Level
from game.boards.matrix import MatrixBoard
from game.quantities import Moment
from game.records import Deal, Move, Numbers, Position, Round, Setup, Totals
from game.vocabulary import DECIMALS
from game.zero_sum import Solution, solved

# From Palacios-Huerta, "Professionals Play Minimax", Review of Economic Studies 70 (2003), p. 402.
# The chance of a goal, by kick and then by dive. The kicker's natural side comes first.
GOALS = ((0.6992, 0.9291), (0.9497, 0.5830))
KICKERS, KEEPERS, KICKS_SEEN = 0.6002, 0.5769, 1417  # the shares that went to the natural side


class Shootout(NamedTuple):
    """A shootout's running counts."""

    natural_kicks: int = 0
    natural_odds: float = 0  # the keeper's, summed over the kicks
    goals: int = 0  # that were drawn


class Kick(NamedTuple):
    roll: float  # from 0 to 1: the ball goes in if this is below the chance of a goal
    side: int = 0


class PenaltiesBoard(MatrixBoard, WithChance, WithQuantities):
    """The adversary kicks to one side, and the learner pays the chance that it goes in."""

    State, Detail = Shootout, Kick
    levels = (
        Level(
            "penalties",
            "keeper",
            "Penalty kicks",
            "Shoot against a goalkeeper that learns. The chances come from real matches.",
            Setup("penalties", RWM, 2, 20, epsilon=0.9, table=GOALS),
            FIXED_EXPERTS,
        ),
    )

    def opened(self, position: Position, chance: np.random.Generator) -> Position:
        return replace(position, deal=Deal(detail=Kick(chance.random())))

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        deal = super().judge(position, move, history)
        return Deal(costs=deal.costs, detail=Kick(position.deal.detail.roll, side=deal.detail))

    def number_of(self, played: Round) -> int:
        return int(played.detail.side)

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        kicks, odds, goals = shootout_in(position)
        after = Shootout(
            kicks + (latest.detail.side == 0), odds + latest.odds[0], goals + is_goal(latest)
        )
        return replace(position, state=after)

    def score(self, totals: Totals) -> float:
        """The share of the kicks that could expect to score."""
        return round(totals.cost / (totals.played or 1), DECIMALS)

    def quantities(self, rounds: Sequence[Round]) -> Iterator[Moment]:
        value = solution_of(self.setup.table).value
        values = {"maximin": value, "minimax": value}
        yield values
        dives, kicks, cost = np.zeros(2), np.zeros(2), 0.0
        for each in rounds:
            dives, kicks = dives + each.costs, kicks + self.expected_costs(each.odds)
            cost += each.expected
            lower, upper = float(dives.min()) / each.number, float(kicks.max()) / each.number
            yield values | {"lower": lower, "upper": upper, "R_kicker": float(kicks.max()) - cost}


def shootout_in(position: Position) -> Shootout:
    return position.state or Shootout()


def is_goal(played: Round) -> bool:
    return bool(played.detail.roll < played.paid)


@lru_cache(maxsize=256)
def solution_of(goals: tuple[Numbers, ...]) -> Solution:
    """The equilibrium. The keeper pays, so he is the row player and the kicker has the columns."""
    return solved(np.transpose(goals))
