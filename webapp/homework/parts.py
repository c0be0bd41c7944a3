"""What earns credit: a game with a target, a search for ε, and a puzzle or a drill.

Scores and targets are compared to two places, as they are shown, so the screen never disagrees
with the verdict.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, NamedTuple

from game.boards.puzzle import FALSE_CLAIMS
from game.experiments import scripted_table, sweep
from game.experiments.tuning import scripted_sweep
from game.records import Setup
from webapp.drawing.numbers import amount
from webapp.drawing.words import unbroken
from webapp.play.scoring import score_of
from webapp.play.solving import built_in_par
from webapp.storage.games import Game

PLACES = 2
MARGIN = 0.1  # "within 10%"


class Variant(NamedTuple):
    level: str
    setup: Setup


class Mark(NamedTuple):
    """One try, measured against its target. Of two marks, the greater is the better."""

    reached: bool
    merit: float
    text: str


def par(setup: Setup) -> float:
    value = built_in_par(setup).value
    assert value is not None
    return value


@dataclass(frozen=True)
class Challenge:
    """A game whose final score must reach a target."""

    kind: ClassVar[str] = "game"

    slug: str
    title: str
    variants: tuple[Variant, ...]
    target: Callable[[Setup], float]
    briefing: str  # this and `aiming` are filled in by `worded`
    aiming: str

    def variant_for(self, lot: str) -> Variant:
        """Stored sheets rely on this: a change to it, or to the variants, would deal afresh."""
        drawn = hashlib.sha256(f"{lot} {self.slug}".encode()).digest()
        return self.variants[int.from_bytes(drawn) % len(self.variants)]

    def mark(self, game: Game) -> Mark:
        score = score_of(game)
        reached = round(score.value, PLACES) >= round(self.target(game.setup), PLACES)
        return Mark(reached, score.value, f"{score.name}: {score.text}")

    def brief(self, lot: str) -> str:
        return self.worded(self.briefing, self.variant_for(lot).setup)

    def aim(self, lot: str) -> str:
        return self.aim_in(self.variant_for(lot).setup)

    def aim_in(self, setup: Setup) -> str:
        return self.worded(self.aiming, setup)

    def worded(self, words: str, setup: Setup) -> str:
        claim = FALSE_CLAIMS.get(setup.learner)
        return words.format(
            setup=setup,
            target=amount(self.target(setup)),
            par=amount(par(setup)) if "{par}" in words else "",
            learner=setup.learner.replace("-", " ").title(),
            claim=claim and unbroken(claim.formula),
        )


@dataclass(frozen=True)
class Search:
    """Values of ε tried on the two-phase traffic, until one is nearly as good as the best."""

    kind: ClassVar[str] = "search"

    slug: str
    rounds: int

    @property
    def title(self) -> str:
        return f"{self.rounds:,} rounds"

    @property
    def target(self) -> float:
        return round((1 + MARGIN) * least_regret(self.rounds), PLACES)

    def regret(self, epsilon: float) -> float:
        return float(sweep(scripted_table("two-phase", self.rounds)[0], [epsilon]).regrets[0])

    def is_reached_by(self, regret: float) -> bool:
        return round(regret, PLACES) <= self.target

    def mark(self, regret: float) -> Mark:
        return Mark(self.is_reached_by(regret), -regret, f"regret: {amount(regret)}")

    def brief(self, lot: str) -> str:
        least = amount(least_regret(self.rounds))
        return f"The best ε has an expected regret of {least}. Come within {MARGIN:.0%} of that."

    def aim(self, lot: str) -> str:
        return f"a regret of {amount(self.target)} or less"


@dataclass(frozen=True)
class Solving:
    """An exercise of webapp.exercises, to be finished without being shown a solution."""

    kind: ClassVar[str] = "exercise"

    slug: str
    title: str
    summary: str

    def brief(self, lot: str) -> str:
        return self.summary

    def aim(self, lot: str) -> str:
        return "every answer right, after as many tries as you need"


Part = Challenge | Search | Solving


@cache
def least_regret(rounds: int) -> float:
    return float(scripted_sweep("two-phase", rounds).regrets.min())
