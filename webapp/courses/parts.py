"""A task, and its parts: a game with a target, an exercise and a milestone.

Scores and targets are compared to two places, as they are shown, so the screen never disagrees
with the verdict.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar, NamedTuple, TypeVar

from game.levels import LEVELS
from game.records import Setup
from webapp.drawing.numbers import amount
from webapp.drawing.words import unbroken
from webapp.exercises.tuning import target_for
from webapp.play.scoring import score_of
from webapp.play.solving import built_in_par, count_as_built_in
from webapp.storage.games import Game

PLACES = 2
MARGIN = 0.1  # "within 10%"
GROUPS = {
    "proof": "Proofs to build, fill and break",
    "rule": "Rules to attack and prove",
    "drill": "Drills",
    "chapter": "Chapters of the story",
    "competition": "Competitions of programs",
}

Choice = TypeVar("Choice")


class Variant(NamedTuple):
    level: str
    setup: Setup


class TryResult(NamedTuple):
    """One try, measured against its target. Of two marks, the greater is the better."""

    reached: bool
    merit: float
    text: str


def par(setup: Setup) -> float:
    value = built_in_par(setup).value
    assert value is not None
    return value


def dealt(choices: Sequence[Choice], lot: str, name: str) -> Choice:
    """The choice that a lot gives. A change here, or to the choices, redeals stored sheets."""
    drawn = hashlib.sha256(f"{lot} {name}".encode()).digest()
    return choices[int.from_bytes(drawn) % len(choices)]


def numbers(lot: str, *limits: tuple[int, int]) -> list[int]:
    """The whole numbers that a lot gives, one from each pair of limits."""
    return [dealt(range(low, high + 1), lot, f"{low} {high}") for low, high in limits]


@dataclass(frozen=True, eq=False)
class Part:
    """One thing to do in a task. What it says to a student may depend on their lot."""

    kind: ClassVar[str]
    has_slips: ClassVar[bool] = False

    slug: str
    title: str
    briefing: str
    aiming: str

    @property
    def names(self) -> set[str]:
        """Its slug, and those of the exercises that count for it."""
        return {self.slug}

    def brief(self, lot: str) -> str:
        return self.briefing

    def aim(self, lot: str) -> str:
        return self.aiming


@dataclass(frozen=True, eq=False)
class Challenge(Part):
    """A game whose final score must reach a target. Its words are filled in by `worded`."""

    kind = "game"

    variants: tuple[Variant, ...]
    target: Callable[[Setup], float]
    written: Callable[[float], str] = amount  # a score

    def variant_for(self, lot: str) -> Variant:
        return dealt(self.variants, lot, self.slug)

    def mark(self, game: Game) -> TryResult:
        score, target = score_of(game), self.target(game.setup)
        sign = 1 if score.higher_is_better else -1
        reached = sign * round(score.value, PLACES) >= sign * round(target, PLACES)
        reached |= score.text == self.written(target)  # as the student sees them
        return TryResult(
            reached, sign * score.value, f"{score.name[0].upper()}{score.name[1:]}: {score.text}"
        )

    def brief(self, lot: str) -> str:
        return self.worded(self.briefing, self.variant_for(lot).setup)

    def aim(self, lot: str) -> str:
        return self.aim_in(self.variant_for(lot).setup)

    def aim_in(self, setup: Setup) -> str:
        return self.worded(self.aiming, setup)

    def worded(self, words: str, setup: Setup) -> str:
        return words.format(
            setup=setup,
            target=self.written(self.target(setup)),
            par=amount(par(setup)) if "{par}" in words else "",
            learner=setup.learner.replace("-", " ").title(),
            claim=setup.claim and unbroken(setup.claim.formula),
        )


@dataclass(frozen=True)
class Solving(Part):
    """An exercise of webapp.exercises, to be finished without being shown a solution."""

    kind, has_slips = "exercise", True

    briefing: str = ""
    aiming: str = "a try in which you solve every question"

    def exercise_for(self, lot: str) -> str:
        return self.slug


@dataclass(frozen=True)
class FindingEpsilon(Solving):
    """The exercise of exploring ε, in a game whose length each student is dealt."""

    has_slips = False  # trying values is the exercise

    lengths: tuple[int, ...] = ()

    @property
    def names(self) -> set[str]:
        return {self.slug, *(f"epsilon-{rounds}" for rounds in self.lengths)}

    def exercise_for(self, lot: str) -> str:
        return f"epsilon-{self.rounds(lot)}"

    def rounds(self, lot: str) -> int:
        return dealt(self.lengths, lot, "epsilon")

    def brief(self, lot: str) -> str:
        return f"Your game has {self.rounds(lot):,} rounds. Come within 10% of the least regret."

    def aim(self, lot: str) -> str:
        return f"a regret of {amount(target_for(self.rounds(lot)))} or less"


@dataclass(frozen=True)
class Reaching(Part):
    """Something that a member of a course does outside the assignment, and that counts in it."""

    kind = "milestone"

    is_chapter: bool = False

    @property
    def name(self) -> str:
        """A chapter's slug, or a step of a competition."""
        return self.slug.partition("-")[2]


class Written(NamedTuple):
    """One student's written question."""

    text: str
    model_answer: str  # for staff alone


class Task(NamedTuple):
    slug: str
    face: str
    title: str
    summary: str
    parts: tuple[Part, ...]
    question: Callable[[str], Written] | None = None  # as a lot deals it
    points: float = 1  # shared among its parts
    answer_points: float = 0

    @property
    def group(self) -> str:
        """The heading under which it is offered."""
        return GROUPS.get(self.slug.partition("-")[0], "Games, each with a written question")

    @property
    def out_of(self) -> float:
        return self.points + self.answer_points

    @property
    def has_slips(self) -> bool:
        """Whether it has a part in which a student can slip."""
        return any(part.has_slips for part in self.parts)


def varied(level: str, **choices: Sequence[int]) -> tuple[Variant, ...]:
    """The level with every combination of these settings, each as quick to solve as it is."""
    mixes = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    setups = [LEVELS[level].customised(**mix) for mix in mixes]
    count_as_built_in(setups)
    return tuple(Variant(level, setup) for setup in setups)
