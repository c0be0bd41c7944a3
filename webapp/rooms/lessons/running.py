"""Where a room is in its lesson, and moving it on."""

import time
from typing import NamedTuple

from sqlalchemy import Connection

from game import Refusal
from webapp.rooms import controls
from webapp.rooms.activities.base import Activity
from webapp.rooms.kinds import KINDS, activity_of
from webapp.rooms.lessons.reader import Cues, Lesson, as_text, read_lesson
from webapp.storage import rooms
from webapp.storage.schema import ActivityRow, SavedLesson, StoredLesson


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


def place_of(activity: Activity) -> LessonPlace | None:
    stored = rooms.LESSONS.first(activity.db, room=activity.room.code)
    return stored and LessonPlace(read_lesson(stored.text), stored.step, stored.began)


def load(leaving: Activity, text: str, saved: SavedLesson | None = None) -> None:
    """Begin this lesson, in place of any other."""
    db, code = leaving.db, leaving.room.code
    origin = (saved.id, " ".join(step.id for step in saved.ticked)) if saved else ()
    rooms.LESSONS.put(db, StoredLesson(code, text, 0, time.time(), *origin))
    rooms.ACTIVITIES.change(db, {"lesson_step": None}, room=code)
    go_to(leaving, 0)


def follow(db: Connection, saved: SavedLesson) -> None:
    """Give the rooms that run a saved lesson its new text. Each stays where it is.

    What a step has started goes on, but if the step has changed, it is not returned to.
    """
    text, ids = as_text(saved), [step.id for step in saved.ticked]
    if rooms.lesson_called(db, saved.id).steps != saved.steps:  # a later change will follow
        return
    plans = [step.plan.model_dump_json() for step in read_lesson(text).steps]
    for stored in rooms.LESSONS.all(db, saved=saved.id):
        moved = {at: ids.index(id) for at, id in enumerate(stored.step_ids.split()) if id in ids}
        for row in rooms.ACTIVITIES.all(db, room=stored.room):
            to = None if row.lesson_step is None else moved.get(row.lesson_step)
            to = to if to is not None and plans[to] == row.plan else None
            if to != row.lesson_step:
                rooms.ACTIVITIES.change(db, {"lesson_step": to}, id=row.id)
        at = next((moved[at] for at in range(stored.step, -1, -1) if at in moved), 0)
        rooms.LESSONS.put(db, stored._replace(text=text, step=at, step_ids=" ".join(ids)))
        rooms.pulse(db, stored.room)


def go_to(leaving: Activity, index: int, going_back: bool = False) -> None:
    """Go to a step. It starts afresh, unless the room is returning to it or has just left it.

    A jump back returns only to a game, so that one to the first slide teaches the lesson again.
    """
    place = place_of(leaving)
    if place is None or not 0 <= index < len(place.lesson.steps):
        raise Refusal("The lesson has no such step.")
    # A lesson may be loaded long before the class arrives, so its clock starts on leaving step 1.
    is_leaving_first = place.at == 0 and index > 0
    began = time.time() - 60 * place.now.minutes if is_leaving_first else place.began
    rooms.LESSONS.change(leaving.db, {"step": index, "began": began}, room=leaving.room.code)
    step, held = place.lesson.steps[index], last_held(leaving, index)
    going_back |= index < place.at and KINDS[step.cues.kind].scored
    if held and (going_back or held.started > leaving.row.started):
        controls.switch(leaving, activity_of(leaving.db, leaving.room, held))
    else:
        controls.start(leaving, step.cues.kind, step.plan, lesson_step=index)


def last_held(activity: Activity, index: int) -> ActivityRow | None:
    """The latest activity that this step of the lesson started."""
    held = rooms.ACTIVITIES.all(activity.db, room=activity.room.code, lesson_step=index)
    return held[-1] if held else None
