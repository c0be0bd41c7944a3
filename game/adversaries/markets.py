"""The markets that a panel can be asked to call."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

WORST_SOURCE, BEST_SOURCE = 0.1, 0.9  # how often their tips are right


class MarketKind(NamedTuple):
    title: str
    secret: str  # told when the game ends


MARKETS = {
    "tips": MarketKind(
        "Everyone gets a private tip",
        "Some sources were usually right and as many usually wrong. The weights tell them apart.",
    ),
    "coins": MarketKind(
        "A tossed coin, and no tips",
        "The market was a tossed coin. Whoever did best was only lucky.",
    ),
    "contrary": MarketKind(
        "Always against the vote",
        "The market waited for the vote and went the other way. Even so, the guarantee held.",
    ),
}


@dataclass(frozen=True)
class PanelMarket:
    """Deals a panel's outcomes and private tips.

    The seed fixes them, whenever they are asked for.
    """

    kind: str
    seed: int

    def outcome(self, number: int, vote: int) -> int:
        return 1 - vote if self.kind == "contrary" else self._coin(number)

    def tip(self, who: str, number: int) -> int | None:
        """What this person's source says before a round, in a market that has sources."""
        if self.kind != "tips":
            return None
        reliability = WORST_SOURCE + (BEST_SOURCE - WORST_SOURCE) * self._uniform("source", who)
        right = self._uniform("tip", who, number) < reliability
        return self._coin(number) if right else 1 - self._coin(number)

    def _coin(self, number: int) -> int:
        return int(self._uniform("market", number) < 0.5)

    def _uniform(self, *subject: object) -> float:
        # A hash is much quicker than seeding a generator for each of a thousand people.
        digest = hashlib.blake2b(repr((self.seed, subject)).encode(), digest_size=6).digest()
        return int.from_bytes(digest) / (1 << 48)
