"""Reads a lesson's TOML. Every step is checked now, so that none can fail in the lecture."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game import Refusal
from game.vocabulary import BadField
from webapp.play.settings import LevelSettings
from webapp.rooms.activities.base import AnyActivity, one_of
from webapp.rooms.activities.bet import Bet, BetAnswer
from webapp.rooms.activities.of_level import OfLevel
from webapp.rooms.activities.question import BetPlan
from webapp.rooms.kinds import KINDS
from webapp.web.parsing import parsed
from webapp.web.step_files import located, read_steps, require_known
from webapp.web.typed_numbers import TypedNumber

MOST_STEPS = 100


class Cues(BaseModel, str_strip_whitespace=True):
    """What any step may say, whatever its kind."""

    title: str = Field(min_length=1, max_length=60)
    kind: str
    minutes: TypedNumber = Field(0, ge=0, le=600)
    notes: str = Field("", max_length=2000)
    expect: str = Field("", max_length=1000)
    needs: list[str] = Field([], max_length=10)  # the titles of earlier steps that it uses


class LessonFile(BaseModel):
    title: str = Field(min_length=1, max_length=80)
    step: list[dict[str, Any]] = Field(min_length=1, max_length=MOST_STEPS, title="[[step]]")


class LessonStep(NamedTuple):
    cues: Cues
    plan: BaseModel


class Lesson(NamedTuple):
    title: str
    steps: list[LessonStep]

    def minutes_before(self, index: int) -> float:
        return sum(step.cues.minutes for step in self.steps[:index])


@lru_cache(maxsize=16)
def read_lesson(text: str) -> Lesson:
    outline, steps = read_steps(text, LessonFile, read_step)
    return Lesson(outline.title, steps)


def check_lesson(db: Connection, text: str) -> None:
    """Refuse a new lesson that this server cannot carry out. A stored one must open even so."""
    for number, (cues, plan) in enumerate(read_lesson(text).steps, 1):
        try:
            KINDS[cues.kind].check(db, plan)
        except Refusal as refusal:
            raise located(text, number, refusal, cues.title) from None


def names_in(kinds: Iterable[type[AnyActivity]]) -> Collection[str]:
    """What a step of one of these kinds may say."""
    names = dict(Cues.model_fields)
    for kind in kinds:
        names |= kind.form_shape.model_fields
        names |= LevelSettings.model_fields if issubclass(kind, OfLevel) else {}
    return names


def read_step(fields: dict[str, Any], before: list[LessonStep]) -> LessonStep:
    kind = KINDS.get(str(fields.get("kind")).strip().lower().replace("-", ""))
    require_known(fields, names_in([kind] if kind else KINDS.values()))
    cues = parsed(Cues, fields)
    kind = kind or KINDS[one_of(KINDS, "kind", cues.kind)]
    cues.kind = kind.kind
    if kind is BetAnswer:
        return LessonStep(cues, held_back(fields.get("bet"), before))
    return LessonStep(cues, kind.plan_in(fields))


def held_back(title: object, before: list[LessonStep]) -> BetPlan:
    """The latest bet, or the latest with this title. Its own step then keeps its answer back."""
    for cues, plan in reversed(before):
        if cues.kind == Bet.kind and isinstance(plan, BetPlan) and title in (None, cues.title):
            if not plan.has_answer:
                raise BadField(f"The bet “{cues.title}” needs a “right” or an “answer”.", "bet")
            plan.answered_later = True
            return plan
    raise BadField(f"No earlier step is a bet{' with that title' if title else ''}.", "bet")
