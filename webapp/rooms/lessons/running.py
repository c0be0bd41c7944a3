"""Where a room is in its lesson, and moving it on."""

import time
from typing import NamedTuple

from sqlalchemy import Connection

from game import Refusal
from webapp.rooms import controls
from webapp.rooms.kinds import activity_of
from webapp.rooms.lessons.reader import Cues, Lesson, read_lesson
from webapp.storage import rooms
from webapp.storage.rooms import ActivityRow, Room


class LessonPlace(NamedTuple):
    lesson: Lesson
    at: int  # the step, from 0
    began: float

    @property
    def now(self) -> Cues:
        return self.lesson.steps[self.at].cues

    @property
    def next(self) -> Cues | None:
        later = self.lesson.steps[self.at + 1 :]
        return later[0].cues if later else None

    @property
    def seconds_in(self) -> int:
        return round(time.time() - self.began)


def place_in(db: Connection, code: str) -> LessonPlace | None:
    stored = rooms.LESSONS.first(db, room=code)
    return stored and LessonPlace(read_lesson(stored.text), stored.step, stored.began)


def load(db: Connection, room: Room, text: str) -> None:
    """Begin this lesson, in place of any other."""
    rooms.LESSONS.put(db, rooms.StoredLesson(room.code, text, 0, time.time()))
    rooms.ACTIVITIES.change(db, {"lesson_step": None}, room=room.code)
    go_to(db, room, 0)


def go_to(db: Connection, room: Room, index: int, as_left: ActivityRow | None = None) -> None:
    """Go to a step, and start it unless it carries on `as_left` or as the back key left it."""
    place = place_in(db, room.code)
    if place is None or not 0 <= index < len(place.lesson.steps):
        raise Refusal("The lesson has no such step.")
    # A lesson may be loaded long before the class arrives, so its clock starts on leaving step 1.
    is_leaving_first = place.at == 0 and index > 0
    began = time.time() - 60 * place.now.minutes if is_leaving_first else place.began
    rooms.LESSONS.change(db, {"step": index, "began": began}, room=room.code)
    step, held = place.lesson.steps[index], last_held(db, room.code, index)
    showing = rooms.situation(db, room.code).activity
    if held and showing and held.started > showing.started:
        as_left = held
    if as_left:
        controls.switch_to(db, room, activity_of(as_left))
    else:
        controls.start(db, room, step.cues.kind, step.plan, lesson_step=index)


def last_held(db: Connection, code: str, index: int) -> ActivityRow | None:
    """The latest activity that this step of the lesson started."""
    return next(reversed(rooms.ACTIVITIES.all(db, room=code, lesson_step=index)), None)
