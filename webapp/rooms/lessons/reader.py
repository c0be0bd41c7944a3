"""A lesson's TOML. Every step is checked as it is read, so that none can fail in the lecture."""

from functools import lru_cache
from typing import Any, NamedTuple

import tomli_w
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game import Refusal
from game.vocabulary import BadField
from webapp.play.settings import LevelSettings
from webapp.rooms.activities.base import Activity
from webapp.rooms.activities.bet import Bet, BetAnswer
from webapp.rooms.activities.of_level import OfLevel
from webapp.rooms.activities.question import BetPlan
from webapp.rooms.kinds import KINDS
from webapp.storage.schema import SavedLesson
from webapp.web.parsing import field_schemas, one_of, parsed
from webapp.web.step_files import located, read_steps, require_known
from webapp.web.typed_numbers import TypedNumber

MOST_STEPS = 100


class Cues(BaseModel, str_strip_whitespace=True):
    """What any step may say, whatever its kind."""

    title: str = Field(min_length=1, max_length=60)
    kind: str
    minutes: TypedNumber = Field(0, ge=0, le=600)
    notes: str = Field("", max_length=2000, description="Only your console shows them.")
    expect: str = Field("", max_length=1000, title="what to expect")
    needs: list[str] = Field(
        [], max_length=10, description="The titles of earlier steps that it uses, one to a line."
    )


CUES = field_schemas(Cues)


class LessonTitle(BaseModel):
    title: str = Field(min_length=1, max_length=80)


class LessonFile(LessonTitle):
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


def as_text(lesson: SavedLesson) -> str:
    """The file of a saved lesson's ticked steps."""
    parts = [{"title": lesson.title}, *(step.fields for step in lesson.ticked)]
    return "\n[[step]]\n".join(tomli_w.dumps(each, multiline_strings=True) for each in parts)


def check_lesson(db: Connection, text: str) -> None:
    """Refuse a new lesson that this server cannot carry out. A stored one must open even so."""
    for number, (cues, plan) in enumerate(read_lesson(text).steps, 1):
        try:
            KINDS[cues.kind].check(db, plan)
        except Refusal as refusal:
            raise located(text, number, refusal, cues.title) from None


def inputs_of(*kinds: type[Activity]) -> dict[str, dict[str, Any]]:
    """What a step of one of these kinds may say, with the JSON Schema of all but the settings."""
    inputs = dict(CUES)
    for kind in kinds:
        settings = LevelSettings.model_fields if issubclass(kind, OfLevel) else ()
        inputs |= kind.inputs() | {name: {} for name in settings}
    return inputs


def read_step(fields: dict[str, Any], before: list[LessonStep]) -> LessonStep:
    kind = KINDS.get(str(fields.get("kind")).strip().lower().replace("-", ""))
    require_known(fields, inputs_of(kind) if kind else inputs_of(*KINDS.values()))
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
    raise BadField(
        f"No earlier step is a bet{f' called “{str(title)[:60]}”' if title else ''}.", "bet"
    )
