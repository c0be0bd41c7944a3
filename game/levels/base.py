"""A level is data: a name, a sentence and a set-up, some of which the player may change."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from game.boards import BOARDS, Seat
from game.records import Setup
from game.vocabulary import BadField


class Limit(NamedTuple):
    title: str
    low: float
    high: float


LIMITS = {
    "experts": Limit("The number of experts", 2, 32),
    "rounds": Limit("The number of rounds", 1, 1000),
    "epsilon": Limit("ε", 0.001, 0.999),
    "budget": Limit("The budget", 0, 20),
}


@dataclass(frozen=True)
class Level:
    slug: str
    face: str  # the character on its card
    title: str
    blurb: str
    setup: Setup
    settings: tuple[str, ...] = ("experts", "rounds", "epsilon")  # keys of LIMITS
    most_rounds: float = LIMITS["rounds"].high

    @property
    def limits(self) -> dict[str, Limit]:
        return LIMITS | {"rounds": LIMITS["rounds"]._replace(high=self.most_rounds)}

    @property
    def seat(self) -> Seat:
        return BOARDS[self.setup.board].seat

    def customised(self, **changes: Any) -> Setup:
        """The level's set-up with some settings changed, each checked against its limit."""
        for name, value in changes.items():
            if name not in self.settings:
                raise BadField(f"This level has no setting called {name}.", name)
            title, low, high = self.limits[name]
            if not low <= value <= high:
                raise BadField(f"{title} must be from {low:,} to {high:,}.", name)
        return replace(self.setup, **changes)


class Shelf(NamedTuple):
    title: str
    blurb: str
    levels: tuple[Level, ...]
