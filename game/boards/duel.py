"""One player drives and the other jams a road. Both commit unseen, and halfway they swap seats.

Whoever sits in fewer jams wins. An empty seat is taken by Randomized Weighted Majority, which as
the jammer has the roads for its experts too: a road costs it 1 when the driver is not there.
"""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from game.boards.base import Board, History
from game.boards.level import RWM, Level, Limit
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.records import Deal, Numbers, Position, Round, Setup, Totals
from game.seats import draw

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

    @property
    def flipped(self) -> "DuelTurn":
        return DuelTurn(
            not self.drives, self.theirs, self.mine, self.robot_for_them, self.robot_for_me
        )

    @property
    def code(self) -> int:
        """One digit for each field. A hall's duels are stored as these."""
        return int("".join(str(int(field)) for field in self))


@cache
def turn_of(code: float) -> DuelTurn:
    """
    >>> turn_of(DuelTurn(False, 2, 0, robot_for_them=True).code).flipped
    DuelTurn(drives=True, mine=0, theirs=2, robot_for_me=True, robot_for_them=False)
    """
    drives, mine, theirs, for_me, for_them = map(int, f"{code:05.0f}")
    return DuelTurn(bool(drives), mine, theirs, bool(for_me), bool(for_them))


@lru_cache(maxsize=4096)
def odds_after(seen: tuple[int, ...], roads: int, drives: bool) -> Numbers:
    """The algorithm's, once its opponent has chosen these roads, in any order."""
    counts = np.bincount(seen, minlength=roads).astype(float) if seen else np.zeros(roads)
    return tuple(ROBOT.odds(counts if drives else len(seen) - counts).tolist())


@dataclass(frozen=True)
class Bout:
    """A duel so far, from one player's side."""

    roads: int
    turns: tuple[DuelTurn, ...] = ()

    @property
    def flipped(self) -> "Bout":
        return Bout(self.roads, tuple(turn.flipped for turn in self.turns))

    @property
    def jams(self) -> tuple[int, int]:
        """Those that this player sat in, and those that the other did."""
        caught = [turn.drives for turn in self.turns if turn.mine == turn.theirs]
        return sum(caught), len(caught) - sum(caught)

    @property
    def own_moves(self) -> int:
        return sum(not turn.robot_for_me for turn in self.turns)

    def robots_odds(self, drives: bool) -> Numbers:
        """In this player's seat."""
        seen = sorted(turn.theirs for turn in self.turns if turn.drives == drives)
        return odds_after(tuple(seen), self.roads, drives)

    def robots_road(self, drives: bool, chance: np.random.Generator) -> int:
        return draw(np.array(self.robots_odds(drives)), chance)

    def robots_risks(self) -> list[float]:
        """In each round that this player drove, the algorithm's chance to have sat in its jam."""
        jams = [turn.theirs for turn in self.turns if turn.drives]
        earlier = (tuple(sorted(jams[:at])) for at in range(len(jams)))
        return [odds_after(e, self.roads, True)[jam] for e, jam in zip(earlier, jams, strict=True)]

    def predictability(self) -> float:
        """The share of this player's own moves that a watching learner expects to foresee.

        It runs Randomized Weighted Majority over rules of the form “so many roads on from X”,
        where X is the first road, the player's last road, the one before, or the other's last.
        A player who rolls dice is foreseen once in as many moves as there are roads, on average.
        """
        own = [at for at, turn in enumerate(self.turns) if not turn.robot_for_me]
        own = own or list(range(len(self.turns)))  # the algorithm has had the seat all along
        mine, theirs = ([0, 0, *(turn[field] for turn in self.turns)] for field in (1, 2))
        steps = [
            [mine[at + 2] - x for x in (0, mine[at + 1], mine[at], theirs[at + 1])] for at in own
        ]
        right = (np.mod(steps, self.roads)[..., None] == np.arange(self.roads)).reshape(
            len(own), -1
        )
        odds = ROBOT.odds((right - right.cumsum(axis=0)).astype(float))
        return float((odds * right).sum() / len(own))


class DuelBoard(Board):
    """A person against the algorithm. As the jammer, the person pays 1 when the driver gets by.

    A position's `extra` has the code of each turn.
    """

    seat = "learner"
    predicts = False
    has_chance = True
    has_regret = False
    levels = (
        Level(
            "duel",
            "imp-happy",
            "Duel the robot",
            "One of you drives and the other jams a road. Then you swap seats.",
            Setup("duel", RWM, experts=3, rounds=12),
            settings=("experts", "rounds"),
            own_limits={
                "experts": Limit("The number of roads", 2, 4),
                "rounds": Limit("The number of rounds", 2, 40, even=True),
            },
        ),
    )

    def is_first_half(self, number: int) -> bool:
        return number <= self.setup.rounds // 2

    def bout(self, position: Position) -> Bout:
        return Bout(self.setup.experts, tuple(map(turn_of, position.extra)))

    def opened(self, position: Position, chance: np.random.Generator) -> Position:
        drives = self.is_first_half(position.played + 1)
        road = self.bout(position).flipped.robots_road(not drives, chance)
        costs = tuple(float((each == road) == drives) for each in range(self.setup.experts))
        return replace(position, deal=Deal(costs=costs, extra=(road,)))

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        drives, theirs = self.is_first_half(latest.number), int(latest.extra[0])
        turn = DuelTurn(drives, latest.choice, theirs, robot_for_them=True)
        return replace(position, extra=(*position.extra, turn.code))

    def score(self, totals: Totals) -> float:
        """How many more jams the algorithm has sat in than the person."""
        return max(0, totals.played - self.setup.rounds // 2) - totals.paid
