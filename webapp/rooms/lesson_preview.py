"""What the editor shows of a saved lesson: its minutes, its mistakes, and a step's projector."""

from functools import cache
from threading import Lock
from typing import NamedTuple

import sqlalchemy as sa
from markupsafe import Markup

from game import Refusal
from webapp.drawing.words import listed
from webapp.rooms import controls, live_regions
from webapp.rooms.kinds import KINDS, current
from webapp.rooms.lessons.reader import LessonStep, read_step
from webapp.storage import rooms, schema
from webapp.storage.attempts import PUZZLES
from webapp.storage.plans import SavedStep

_rehearsing = Lock()


class ListedStep(NamedTuple):
    saved: SavedStep
    minute: float  # at which it begins
    read: LessonStep | None  # unless it has a mistake
    warning: str


def outline_of(db: sa.Connection, steps: list[SavedStep]) -> tuple[list[ListedStep], float]:
    """Each step as the list shows it, and the minutes of all that are ticked."""
    outline, before, titles, minute = [], list[LessonStep](), set[str](), 0.0
    for step in steps:
        lacking = [f"“{each}”" for each in step.fields.get("needs", ()) if each not in titles]
        warning = f"It needs {listed(lacking)} to come before it." if lacking else ""
        try:
            read = read_step(step.fields, before)
            KINDS[read.cues.kind].check(db, read.plan)
        except Refusal as refusal:
            read, warning = None, f"{refusal} Until that is put right, the lesson cannot run."
        outline.append(ListedStep(step, minute, read, warning if step.ticked else ""))
        if step.ticked:
            titles.add(step.fields["title"])
            before += [read] if read else []
            minute += read.cues.minutes if read else 0
    return outline, minute


@cache
def scratch_database() -> sa.Engine:
    engine = sa.create_engine(
        "sqlite://", poolclass=sa.StaticPool, connect_args={"check_same_thread": False}
    )
    schema.metadata.create_all(engine)
    return engine


def projector_for(db: sa.Connection, step: LessonStep) -> Markup:
    """The step's first screen. It is really started, in a database that is never committed."""
    room = schema.Room("ABC123", 0)
    with _rehearsing, scratch_database().connect() as scratch:
        scratch.info["topics"] = set()
        PUZZLES.insert_all(scratch, PUZZLES.all(db))
        rooms.ROOMS.insert(scratch, room)
        return live_regions.projector(
            controls.start(current(scratch, room.code), step.cues.kind, step.plan)
        )
