"""Changes to a saved lesson. Each names its step, and does no more if it is sent twice."""

import json
import re
import time
from collections.abc import Mapping
from functools import cache

from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from webapp.play.settings import LevelSettings
from webapp.rooms.kinds import KINDS
from webapp.rooms.lessons.reader import MOST_STEPS, LessonFile, as_text, inputs_of, read_lesson
from webapp.rooms.lessons.ready import EVERY_STEP
from webapp.storage.keys import new_token
from webapp.storage.plans import SavedStep
from webapp.storage.rooms import SAVED_LESSONS, SavedLesson
from webapp.web.parsing import filled, one_of
from webapp.web.step_files import MOST_BYTES, Fields, read_steps

PLAIN_NUMBER = re.compile(r"[1-9][0-9]{0,8}|0(\.[0-9]{1,9})?")


def steps_in(text: str) -> list[SavedStep]:
    """A file's steps. An answer names its bet, so that it never passes to another unnoticed."""
    read = read_lesson(text).steps
    _, written = read_steps(text, LessonFile, lambda fields, _: fields)
    for fields, (cues, plan) in zip(written, read, strict=True):
        first = next(each.cues for each in read if each.plan is plan)
        fields |= {"kind": cues.kind} | ({} if first is cues else {"bet": first.title})
    return [SavedStep(new_token(), fields) for fields in written]


@cache
def ready_steps() -> dict[str, Fields]:
    return {step.fields["title"]: step.fields for step in steps_in(EVERY_STEP)}


def save(db: Connection, lesson: SavedLesson) -> None:
    size = len(as_text(lesson).encode())
    if len(lesson.steps) > MOST_STEPS or size > MOST_BYTES:
        raise Refusal(f"A lesson may have up to {MOST_STEPS} steps and {MOST_BYTES:,} bytes.")
    SAVED_LESSONS.put(db, lesson._replace(changed=time.time()))


class Arrangement(BaseModel):
    """A press of a button in the list of steps."""

    step: str = ""  # the one that is open
    at: int = 0  # its place when the button was drawn
    shift: int | None = None
    remove: bool = False
    tick: str = ""
    untick: str = ""
    kind: str = ""  # of a new step
    ready: str = ""  # or the title of a ready one

    def new_fields(self) -> Fields | None:
        if self.ready:
            return ready_steps()[one_of(ready_steps(), "step", self.ready)]
        if not self.kind:
            return None
        kind = KINDS[one_of(KINDS, "kind", self.kind)]
        firsts = {name: next(iter(menu)) for name, menu in kind.menus().items()}
        return {"title": kind.offer[0], "kind": kind.kind, "minutes": 2, **filled(firsts)}


def arrange(steps: list[SavedStep], asked: Arrangement, new: SavedStep | None) -> str:
    """Make the change, and return the id of the step to show."""
    ids = [step.id for step in steps]
    at = ids.index(asked.step) if asked.step in ids else len(ids)
    for step in steps:
        if step.id in (asked.tick, asked.untick):
            step.ticked = step.id == asked.tick
    if new and new.id not in ids:
        steps.insert(at + 1, new)
    elif asked.step in ids and asked.remove:
        del steps[at]
        return ids[at - 1 if at else -len(steps)]
    elif asked.step in ids and asked.shift is not None:
        steps.insert(min(max(asked.at + asked.shift, 0), len(ids)), steps.pop(at))
    return new.id if new else asked.step


def fields_in(form: Mapping[str, str]) -> Fields:
    """A step's form as the file would say it. A mistake is kept too, and shown in the list."""
    kind = KINDS[one_of(KINDS, "kind", form.get("kind"))]
    kind.level_in(form)  # without a level, the form could not be drawn again
    fields = Fields()
    is_stale = "level" in form and form["level"] != form.get("settings_of")  # another level's
    for name, about in inputs_of(kind).items():
        typed = form.get(name, "").strip()
        if not typed or (is_stale and name in LevelSettings.model_fields):
            continue
        if about.get("type") == "array":
            fields[name] = [line.strip() for line in typed.splitlines() if line.strip()]
        elif about.get("type") != "string" and PLAIN_NUMBER.fullmatch(typed):
            fields[name] = json.loads(typed)
        else:
            fields[name] = typed
    return fields


def rewrite(steps: list[SavedStep], typed: SavedStep, seen: str) -> str:
    """Store what was typed in a step's form, and return the id of the step that has it.

    `seen` is the form that had last written the step when this one was drawn. If another has
    written it since, both versions are kept.
    """
    ids = [step.id for step in steps]
    own = [step for step in steps if step.writer == typed.writer]
    unchanged = [step for step in steps if (step.id, step.writer) == (typed.id, seen)]
    if not (step := next(iter(own + unchanged), None)):
        step = SavedStep(new_token(), typed.fields)
        steps.insert(ids.index(typed.id) + 1 if typed.id in ids else len(ids), step)
    if not own or typed.stamp >= step.stamp:
        was = step.fields.get("title", "Untitled")
        step.fields = {"title": was} | typed.fields
        step.writer, step.stamp = typed.writer, typed.stamp
        follow_title(steps, was, step.fields["title"])
    return step.id


def follow_title(steps: list[SavedStep], was: str, title: str) -> None:
    """Have the steps that name a step use its new title, unless another has the old one."""
    if all(step.fields.get("title") != was for step in steps):
        for fields in (step.fields for step in steps):
            if was in fields.get("needs", ()):
                fields["needs"] = [title if each == was else each for each in fields["needs"]]
            if fields.get("bet") == was:
                fields["bet"] = title
