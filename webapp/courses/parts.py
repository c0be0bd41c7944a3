"""A task, and its parts: a game with a target, an exercise and a milestone.

Scores and targets are compared to two places, as they are shown, so the screen never disagrees
with the verdict.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any, ClassVar, NamedTuple, TypeVar

from game.levels import LEVELS
from game.records import Setup
from webapp.boards import presenter_for
from webapp.drawing.numbers import amount
from webapp.drawing.words import capitalised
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


class Try(NamedTuple):
    """One try, measured against its target. Of two tries, the greater is the better."""

    reached: bool
    merit: float
    text: str
    hints: int = 0
    aim: str = ""  # of a game. After a merge, this may not be the sheet's own
    replay: str = ""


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
    briefing: str = ""
    aiming: str = field(default="", kw_only=True)  # if not as its kind of part words a target

    @property
    def names(self) -> set[str]:
        """Its slug, and those of the exercises that count for it."""
        return {self.slug}

    def brief(self, lot: str) -> str:
        return self.briefing

    def aim(self, lot: str) -> str:
        return self.aiming or "a try in which you solve every question"


@dataclass(frozen=True, eq=False)
class Challenge(Part):
    """A game whose final score must reach a target. Its briefing is filled in by `brief_in`."""

    kind = "game"

    variants: tuple[Variant, ...] = ()
    target: Callable[[Setup], float] = par

    def variant_for(self, lot: str) -> Variant:
        return dealt(self.variants, lot, self.slug)

    def mark(self, game: Game) -> Try:
        score, target = score_of(game), self.target(game.setup)
        sign = 1 if score.higher_is_better else -1
        reached = sign * round(score.value, PLACES) >= sign * round(target, PLACES)
        reached |= score.text == presenter_for(game.setup).aim().written(target)  # as shown
        text, aim = f"{capitalised(score.name)}: {score.text}", self.aim_in(game.setup)
        return Try(reached, sign * score.value, text, game.hints, aim, game.replay)

    def brief(self, lot: str) -> str:
        return self.brief_in(self.variant_for(lot).setup)

    def aim(self, lot: str) -> str:
        return self.aim_in(self.variant_for(lot).setup)

    def brief_in(self, setup: Setup) -> str:
        return self.briefing.format(
            setup=setup,
            par=amount(par(setup)) if "{par}" in self.briefing else "",
            learner=setup.learner.replace("-", " ").title(),
            claim=setup.claim and setup.claim.formula.replace(" ", "\N{NO-BREAK SPACE}"),
        )

    def aim_in(self, setup: Setup) -> str:
        aim = presenter_for(setup).aim()
        usual = aim.wording.format(target=aim.written(self.target(setup)))
        return self.aiming or ("a counterexample" if setup.claim else usual)


@dataclass(frozen=True)
class Solving(Part):
    """An exercise of webapp.exercises, to be finished without being shown a solution."""

    kind, has_slips = "exercise", True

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


def asking(*about: Any, points: float = 1) -> Callable[[Callable[[str], Written]], Task]:
    """Turns a written question into a task, given its slug, face, title, summary and parts."""
    slug, face, title, summary, *parts = about
    return partial(Task, slug, face, title, summary, tuple(parts), points=points)


def varied(level: str, **choices: Sequence[int]) -> tuple[Variant, ...]:
    """The level with every combination of these settings, each as quick to solve as it is."""
    mixes = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    setups = [LEVELS[level].customised(**mix) for mix in mixes]
    count_as_built_in(setups)
    return tuple(Variant(level, setup) for setup in setups)
