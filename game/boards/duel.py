"""One player drives and the other jams a road. Both commit unseen, and halfway they swap seats.

Whoever sits in fewer jams wins. An empty seat is taken by Randomized Weighted Majority, which as
the jammer has the roads for its experts too: a road costs it 1 when the driver is not there.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import compress
from operator import eq, not_
from typing import NamedTuple

import numpy as np

from game.boards.abilities import WithChance
from game.boards.base import History
from game.boards.level import NO_EPSILON, RWM, Level, Limit
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.records import Deal, Move, Numbers, Position, Round, Setup, Totals
from game.seats import draw, odds_and_choice

ROBOT = RandomizedWeightedMajority(0.5)


class DuelTurn(NamedTuple):
    """One round, as one of the two players saw it."""

    drives: bool
    mine: int
    theirs: int
    robot_for_me: bool = False
    robot_for_them: bool = False

    @property
    def is_caught(self) -> bool:
        return self.mine == self.theirs


@lru_cache(maxsize=4096)
def odds_after(seen: tuple[int, ...], roads: int, drives: bool) -> Numbers:
    """The algorithm's odds, once its opponent has chosen these roads, in any order."""
    counts = np.array([seen.count(road) for road in range(roads)], float)
    return tuple(ROBOT.odds(counts if drives else len(seen) - counts).tolist())


class Bout(NamedTuple):
    """A duel so far, from one player's side. Each field of a turn has an entry for every round."""

    roads: int
    drives: tuple[bool, ...] = ()
    mine: tuple[int, ...] = ()
    theirs: tuple[int, ...] = ()
    robot_for_me: tuple[bool, ...] = ()
    robot_for_them: tuple[bool, ...] = ()

    @property
    def turns(self) -> list[DuelTurn]:
        return list(map(DuelTurn, *self[1:]))

    @property
    def latest(self) -> DuelTurn | None:
        return DuelTurn._make(field[-1] for field in self[1:]) if self.drives else None

    def after(self, turn: DuelTurn) -> "Bout":
        longer = [(*field, value) for field, value in zip(self[1:], turn, strict=True)]
        return Bout._make([self.roads, *longer])

    @property
    def flipped(self) -> "Bout":
        """The same duel, from the other player's side."""
        jams = tuple(map(not_, self.drives))
        return Bout(
            self.roads, jams, self.theirs, self.mine, self.robot_for_them, self.robot_for_me
        )

    @property
    def jams(self) -> tuple[int, int]:
        """How many jams this player sat in, and how many the other did."""
        caught = list(compress(self.drives, map(eq, self.mine, self.theirs)))
        return caught.count(True), caught.count(False)

    @property
    def own_moves(self) -> int:
        return self.robot_for_me.count(False)

    def robots_odds(self, drives: bool) -> Numbers:
        """The algorithm's odds in this player's seat."""
        seen = compress(self.theirs, self.drives if drives else map(not_, self.drives))
        return odds_after(tuple(sorted(seen)), self.roads, drives)

    def robots_move(self, drives: bool, chance: np.random.Generator) -> Move:
        odds = self.robots_odds(drives)
        return Move(draw(np.array(odds), chance), odds=odds)

    def robots_risks(self) -> list[float]:
        """In each round that this player drove, the algorithm's chance to have sat in its jam."""
        jams = list(compress(self.theirs, self.drives))
        earlier = (tuple(sorted(jams[:at])) for at in range(len(jams)))
        return [odds_after(e, self.roads, True)[jam] for e, jam in zip(earlier, jams, strict=True)]

    def predictability(self) -> float:
        """The share of this player's own moves that a watching learner expects to foresee.

        It runs Randomized Weighted Majority over rules of the form “so many roads on from X”,
        where X is the first road, the player's last road, the one before, or the other's last.
        A player who rolls dice is foreseen once in as many moves as there are roads, on average.
        """
        own = [at for at, by_robot in enumerate(self.robot_for_me) if not by_robot]
        own = own or list(range(len(self.mine)))  # the algorithm has had the seat all along
        mine, theirs = (0, 0, *self.mine), (0, 0, *self.theirs)
        steps = [
            [mine[at + 2] - x for x in (0, mine[at + 1], mine[at], theirs[at + 1])] for at in own
        ]
        right = (np.mod(steps, self.roads)[..., None] == np.arange(self.roads)).reshape(
            len(own), -1
        )
        odds = ROBOT.odds((right - right.cumsum(axis=0)).astype(float))
        return float((odds * right).sum() / len(own))


class Opposition(NamedTuple):
    """The move of the player who jams first."""

    road: int
    by_robot: bool


class DuelBoard(WithChance):
    """The learner's seat drives first. As the jammer, it pays 1 when the driver gets by.

    Each seat's move is a choice of road. One that comes with odds is the algorithm's.
    """

    seat = "learner"
    State, Detail = Bout, Opposition
    has_regret = False
    levels = (
        Level(
            "duel",
            "imp-happy",
            "Duel the robot",
            "One of you drives and the other jams a road. Then you swap seats.",
            Setup("duel", RWM, experts=3, rounds=12),
            NO_EPSILON,
            own_limits={
                "experts": Limit("The number of roads", 2, 4),
                "rounds": Limit("The number of rounds", 2, 40, even=True),
            },
        ),
    )

    def is_first_half(self, number: int) -> bool:
        return number <= self.setup.rounds // 2

    def bout(self, position: Position) -> Bout:
        return position.state or Bout(self.setup.experts)

    def opened(self, position: Position, chance: np.random.Generator) -> Position:
        drives = self.is_first_half(position.played + 1)
        move = self.bout(position).flipped.robots_move(not drives, chance)
        return replace(position, deal=self.judge(position, move, ()))

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        if move.choice is None:  # nobody is in that seat, and the algorithm has moved already
            return position.deal
        _, road = odds_and_choice(move, self.choices)
        drives = self.is_first_half(position.played + 1)
        costs = tuple(float((each == road) == drives) for each in range(self.choices))
        return Deal(costs=costs, detail=Opposition(road, by_robot=bool(move.odds)))

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        drives = self.is_first_half(latest.number)
        theirs, robot_for_them = latest.detail
        turn = DuelTurn(drives, latest.choice, theirs, max(latest.odds) < 1, robot_for_them)
        return replace(position, state=self.bout(position).after(turn))

    def score(self, totals: Totals) -> float:
        """How many more jams the algorithm has sat in than the person."""
        return max(0, totals.played - self.setup.rounds // 2) - totals.paid
