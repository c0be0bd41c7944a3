"""A town whose traffic is its own drivers: a road costs more, the larger their share on it.

A driver's regret is what they paid, less what the best single road would have cost them on the
same days had they alone switched to it. Their own car counts on that road, so a day has no regret
for anybody exactly when it is a Nash equilibrium.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.boards.base import Board, History
from game.boards.level import RWM, WITH_EPSILON, Level, Limit
from game.learners import Chooser
from game.records import Deal, Move, Numbers, Position, Setup
from game.seats import by_crowd, draw
from game.vocabulary import DECIMALS

Counts = tuple[int, ...]  # cars on each road


class Road(NamedTuple):
    """A road whose cost rises in a straight line with its traffic, in hundredths for exact ties."""

    empty: int
    full: int  # with every driver on it

    def cost(self, cars: int, drivers: int) -> float:
        drivers = drivers or 1
        return (self.empty * drivers + (self.full - self.empty) * cars) / (100 * drivers)


Town = tuple[Road, ...]

# The first is the quickest when empty and the worst when full, so the obvious choice is a trap.
ROADS: Town = (Road(10, 100), Road(20, 60), Road(30, 90), Road(25, 100))


LEVEL = Level(
    "congestion",
    "driver",
    "You are the traffic",
    "The more of the class takes a road, the slower it is. Spend as few minutes as you can.",
    Setup("congestion", RWM, experts=3, rounds=15),
    WITH_EPSILON,
    own_limits={"experts": Limit("The number of roads", 2, len(ROADS))},
)


class CongestionBoard(Board):
    """One crowd takes both seats. As the adversary, its move is the number of cars on each road."""

    seat = "learner"
    Detail = Counts

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        counts = tuple(map(int, move.extra))
        return Deal(costs=costs_of(ROADS[: self.setup.experts], counts), detail=counts)


def moves_of(counts: Counts) -> dict[str, Move]:
    """The moves, by seat, of a crowd that has split like this."""
    return {"learner": by_crowd(counts), "adversary": Move(extra=counts)}


@dataclass(frozen=True)
class DriverTotals:
    """One driver's totals, over the days on which they drove."""

    days: int = 0
    paid: float = 0.0
    totals: Numbers = ()  # what each road would have cost them

    @property
    def best(self) -> float:
        return min(self.totals, default=0)

    @property
    def regret(self) -> float:
        return round(self.paid - self.best, DECIMALS)

    def after(self, faced: Numbers, road: int) -> "DriverTotals":
        totals = map(float.__add__, self.totals or (0.0,) * len(faced), faced)
        return DriverTotals(self.days + 1, self.paid + faced[road], tuple(totals))


def costs_of(town: Town, counts: Counts) -> Numbers:
    return tuple(road.cost(cars, sum(counts)) for road, cars in zip(town, counts, strict=True))


def costs_faced(town: Town, counts: Counts, taken: int) -> Numbers:
    """What each road would have cost a driver on `taken`, had nobody else moved.

    >>> costs_of(ROADS[:2], (2, 0)), costs_faced(ROADS[:2], (2, 0), taken=0)
    ((1.0, 0.2), (1.0, 0.4))
    """
    return tuple(
        road.cost(counts[index] + (index != taken), sum(counts)) for index, road in enumerate(town)
    )


def drive(
    town: Town, diaries: Sequence[DriverTotals], roads: Sequence[int]
) -> tuple[Counts, list[DriverTotals]]:
    """Drive one day. Returns the cars on each road, and the drivers' new totals."""
    counts = tuple(roads.count(road) for road in range(len(town)))
    faced = {road: costs_faced(town, counts, road) for road in set(roads)}
    return counts, [
        each.after(faced[road], road) for each, road in zip(diaries, roads, strict=True)
    ]


def roads_drawn(
    town: Town, learner: Chooser, diaries: Sequence[DriverTotals], chance: np.random.Generator
) -> list[int]:
    """Each bot's road, drawn by the learner from that bot's own totals."""
    totals = np.array([each.totals or (0.0,) * len(town) for each in diaries])
    return [draw(odds, chance) for odds in learner.odds(totals)] if diaries else []


@lru_cache(maxsize=1024)
def equilibrium(town: Town, drivers: int) -> Counts:
    """A split in which nobody gains by switching alone. Where costs tie there may be others.

    It takes the cheapest of all the places on all the roads, so no place left over is cheaper.

    >>> equilibrium(ROADS[:3], 30), equilibrium(ROADS[:3], 1)
    ((10, 15, 5), (0, 1, 0))
    """
    places = sorted(
        (road.cost(cars, drivers), index)
        for index, road in enumerate(town)
        for cars in range(1, drivers + 1)
    )
    taken = [index for _, index in places[:drivers]]
    return tuple(map(taken.count, range(len(town))))


def is_equilibrium(town: Town, counts: Counts) -> bool:
    faced = {road: costs_faced(town, counts, road) for road, cars in enumerate(counts) if cars}
    return all(costs[road] == min(costs) for road, costs in faced.items())
