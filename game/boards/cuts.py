import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from game.boards.abilities import Attackable, WithQuantities
from game.boards.base import History
from game.boards.level import Level, Limit
from game.learners.adaboost import AdaBoost, shrinking, vote_for
from game.quantities import Moment
from game.records import Deal, Move, Numbers, Position, Round, Setup, Totals
from game.vocabulary import Refusal, Vector

ANGLES, OFFSETS = range(180), range(-50, 51)  # every point lies within 45 of the centre
NOISE = 1e-9
MOST_CUTS = {"rounds": Limit("The number of cuts", 3, 30)}

# Each point is x, y and its class, which is 1 or −1. No one cut separates the classes.
Points = tuple[Numbers, ...]
# fmt: off
PINWHEEL: Points = (
    (1, -1, 1), (34, -21, 1), (-35, -19, 1), (1, 39, 1),
    (-9, -39, -1), (9, -38, -1), (-38, 13, -1), (-28, 28, -1), (29, 27, -1), (38, 12, -1),
)
ISLAND: Points = (
    (-13, -9, 1), (6, -14, 1), (15, 5, 1), (-5, 13, 1), (0, -1, 1), (-19, 6, 1),
    (-41, -12, -1), (-22, -35, -1), (10, -41, -1), (37, -21, -1),
    (42, 10, -1), (22, 36, -1), (-8, 41, -1), (-36, 25, -1),
)
# fmt: on


class Cut(NamedTuple):
    """The line x·cos(angle) + y·sin(angle) = offset."""

    angle: float  # in degrees
    offset: float
    side: float = 1  # the class that it gives to what lies beyond the line
    error: float = 0  # its share of the weight wrong, when it was drawn

    @property
    def normal(self) -> tuple[float, float]:
        return math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))


def boosting(points: Points, cuts: int) -> Setup:
    return Setup("cuts", AdaBoost.name, len(points), cuts, table=points)


def turned(points: Points, degrees: float) -> Points:
    cos, sin = Cut(degrees, 0).normal
    return tuple((round(x * cos - y * sin), round(x * sin + y * cos), c) for x, y, c in points)


class CutsBoard(Attackable, WithQuantities):
    """The experts are points, and the adversary draws a cut. A point that it gets right costs 1.

    A position's `paid` counts the points that the vote of the cuts gets wrong. A tie is wrong.
    """

    seat = "adversary"
    State, Detail = tuple[Cut, ...], Cut
    move_fields = ("extra",)
    has_regret = False
    learner: AdaBoost
    levels = (
        Level(
            "boosting",
            "scissors",
            "Many poor cuts",
            "No straight cut can separate these points. Draw a few poor ones, and let them vote.",
            boosting(PINWHEEL, 12),
            own_limits=MOST_CUTS,
            opponent="Mixed points",
        ),
        Level(
            "boosting-island",
            "scissors",
            "The island",
            "The circles are surrounded. Can straight cuts fence them in?",
            boosting(ISLAND, 20),
            own_limits=MOST_CUTS,
            opponent="An island",
        ),
    )

    @cached_property
    def points(self) -> Vector:
        return np.array(self.setup.table)

    def is_right(self, cut: Cut) -> Vector:
        is_beyond = self.points[:, :2] @ cut.normal > cut.offset + NOISE
        return np.where(is_beyond == (self.points[:, 2] == cut.side), 1.0, 0.0)

    def cut_by(self, position: Position, move: Move) -> Cut:
        """The move's line, facing whichever way gets less of the weight wrong."""
        if len(move.extra) != 2 or move.extra[0] not in ANGLES or move.extra[1] not in OFFSETS:
            raise Refusal("A cut needs a whole angle from 0 to 179, and an offset from −50 to 50.")
        odds, cut = self.learner.odds(self.memory(position)), Cut(*move.extra)
        cuts = (cut._replace(side=side) for side in (1, -1))
        judged = (each._replace(error=float(odds @ (1 - self.is_right(each)))) for each in cuts)
        return min(judged, key=lambda each: each.error)

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        cut = self.cut_by(position, move)
        if cut.error > 0.5 - NOISE:
            raise Refusal("That cut gets half of the weight wrong, as a coin would. Try another.")
        return Deal(costs=tuple(self.is_right(cut).tolist()), detail=cut)

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        wrong = count_wrong(self.memory(position))
        return replace(position, paid=wrong, state=(*cuts_in(position), latest.detail))

    def exhausted(self, position: Position) -> bool:
        return bool(position.played and not position.paid)

    def score(self, totals: Totals) -> float:
        """The cuts, and one more for each point that is still wrong."""
        return totals.played + totals.paid

    def move_in(self, played: Round) -> Move:
        return Move(extra=(played.detail.angle, played.detail.offset))

    def attack(self, position: Position) -> Move:
        """The cut with the least error."""
        normals = np.array([Cut(angle, 0).normal for angle in ANGLES])
        heights = normals @ self.points[:, :2].T
        beyond = heights[:, None, :] > np.array(OFFSETS)[:, None] + NOISE
        pull = self.learner.odds(self.memory(position)) * self.points[:, 2]
        edges = abs(2 * beyond @ pull - pull.sum())
        angle, offset = np.argwhere(edges > edges.max() - NOISE)[0]
        return Move(extra=(ANGLES[angle], OFFSETS[offset]))

    def bot_moves(self, position: Position, luck: random.Random, skill: float) -> list[Move]:
        return [Move(extra=(luck.choice(ANGLES), luck.randint(-30, 30)))]

    def quantities(self, rounds: Sequence[Round]) -> Iterator[Moment]:
        return self.quantities_after(each.detail for each in rounds)

    def quantities_after(self, cuts: Iterable[Cut]) -> Iterator[Moment]:
        """As `quantities`. The guarantee lets the vote get the share `product` of points wrong."""
        margins, product = self.learner.start(self.setup.experts), 1.0
        yield {"wrong": count_wrong(margins), "product": product}
        for cut in cuts:
            vote = vote_for(cut.error)
            margins += vote * (2 * self.is_right(cut) - 1)
            product *= shrinking(cut.error)
            yield {"error": cut.error, "α": vote, "wrong": count_wrong(margins), "product": product}


def is_wrong(margins: Vector) -> list[bool]:
    return [margin <= NOISE for margin in margins.tolist()]


def count_wrong(margins: Vector) -> float:
    return float(sum(is_wrong(margins)))


def cuts_in(position: Position) -> tuple[Cut, ...]:
    return position.state or ()


def most_wrong(position: Position) -> float:
    """How many points the guarantee lets the vote get wrong."""
    return len(position.totals) * math.prod(shrinking(cut.error) for cut in cuts_in(position))
