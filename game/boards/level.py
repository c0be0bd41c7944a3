"""A level is data: a name, a sentence and a set-up, some of which the player may change."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from game.records import Seat, Setup, Source
from game.vocabulary import BadField

WM, RWM, FTL = "weighted-majority", "randomized-weighted-majority", "follow-the-leader"
PLENTY = 200  # rounds, for games that end when nothing more can be forced
NO_EPSILON = ("experts", "rounds")  # the usual lists of settings
FIXED_EXPERTS = ("rounds", "epsilon")
WITH_EPSILON = (*NO_EPSILON, "epsilon")


class Limit(NamedTuple):
    title: str
    low: float
    high: float
    even: bool = False


LIMITS = {
    "experts": Limit("The number of experts", 2, 32),
    "rounds": Limit("The number of rounds", 1, 1000),
    "epsilon": Limit("ε", 0.001, 0.999),
    "budget": Limit("The budget", 0, 20),
    "relevant": Limit("The number of wired switches", 1, 2),
}


@dataclass(frozen=True)
class Level:
    slug: str
    face: str  # the character on its card
    title: str
    blurb: str
    setup: Setup
    settings: tuple[str, ...] = ("rounds",)  # keys of LIMITS
    own_limits: dict[str, Limit] = field(default_factory=dict, compare=False)
    opponent: str = ""  # a short name, if the level shares a card with others
    seat: Seat = "learner"  # game.levels takes it from the board

    @property
    def limits(self) -> dict[str, Limit]:
        return LIMITS | self.own_limits

    @property
    def is_open_ended(self) -> bool:
        """Whether a game seldom reaches its last round."""
        return self.setup.rounds == PLENTY

    def customised(self, **changes: Any) -> Setup:
        """The level's set-up with some settings changed, each checked against its limit."""
        for name, value in changes.items():
            if name not in self.settings:
                raise BadField(f"This level has no setting called {name}.", name)
            title, low, high, even = self.limits[name]
            if not low <= value <= high or (even and value % 2):
                must = "must be even, and" if even else "must be"
                raise BadField(f"{title} {must} from {low:,} to {high:,}.", name)
        return replace(self.setup, **changes)


def recorded(board: str, source: Source, rounds: int, *rivals: str) -> Setup:
    """A game on real data or a table."""
    return Setup(
        board, RWM, len(source.names), rounds, rivals=(FTL, "adahedge", *rivals), source=source
    )
