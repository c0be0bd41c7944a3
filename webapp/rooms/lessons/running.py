"""Where a room is in its lesson, and moving it on."""

import time
from typing import NamedTuple

from sqlalchemy import Connection

from game import Refusal
from webapp.rooms import controls
from webapp.rooms.activities.base import AnyActivity
from webapp.rooms.kinds import KINDS, activity_of
from webapp.rooms.lessons.reader import Cues, Lesson, read_lesson
from webapp.storage import rooms
from webapp.storage.rooms import ActivityRow, Room


class Place(NamedTuple):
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


def place_in(db: Connection, code: str) -> Place | None:
    stored = rooms.LESSONS.first(db, room=code)
    return stored and Place(read_lesson(stored.text), stored.step, stored.began)


def load(db: Connection, room: Room, text: str) -> None:
    rooms.LESSONS.delete(db, room=room.code)
    rooms.LESSONS.insert(db, rooms.StoredLesson(room.code, text, 0, time.time()))
    rooms.ACTIVITIES.change(db, {"lesson_step": None}, room=room.code)
    go_to(db, room, 0)


def go_to(db: Connection, room: Room, index: int, as_left: ActivityRow | None = None) -> None:
    """Take a step up `as_left`, or else start it. One that the back key left carries on."""
    place = place_in(db, room.code)
    if place is None or not 0 <= index < len(place.lesson.steps):
        raise Refusal("The lesson has no such step.")
    # A lesson may be loaded long before the class arrives, so its clock starts on leaving step 1.
    began = time.time() - 60 * place.now.minutes if place.at == 0 < index else place.began
    rooms.LESSONS.change(db, {"step": index, "began": began}, room=room.code)
    step, held = place.lesson.steps[index], last_held(db, room.code, index)
    showing = rooms.situation(db, room.code).activity
    if held and showing and held.started > showing.started:
        as_left = held
    if as_left:
        controls.switch_to(db, room, activity_of(as_left))
    else:
        controls.start(db, room, step.cues.kind, step.plan, lesson_step=index)


def click(db: Connection, room: Room, activity: AnyActivity, hands: int | None) -> None:
    """The one key: through the activity and, once that is over, to the lesson's next step."""
    place = place_in(db, room.code)
    if place and place.next and activity.now.next_step is None and room.spotlight is None:
        go_to(db, room, place.at + 1)
    else:
        controls.click(db, room, activity, hands)


def last_held(db: Connection, code: str, index: int) -> ActivityRow | None:
    return next(reversed(rooms.ACTIVITIES.all(db, room=code, lesson_step=index)), None)


class Earlier(NamedTuple):
    at: int
    as_left: ActivityRow | None


def step_back(db: Connection, place: Place, activity: AnyActivity) -> Earlier | None:
    """Where the back key leads. It neither leaves a game in the middle nor starts a new one."""
    index = place.at if activity.row.lesson_step is None else place.at - 1
    under_way = activity.unfinished and not activity.is_fresh
    if index < 0 or under_way:
        return None
    held = last_held(db, activity.row.room, index)
    is_game = KINDS[place.lesson.steps[index].cues.kind].scored
    return Earlier(index, held) if held or not is_game else None


def back(db: Connection, room: Room, activity: AnyActivity) -> None:
    """The back key: through the activity and then to the step before. Nothing played is lost."""
    place = place_in(db, room.code)
    within = room.spotlight or activity.now.back_step
    if not within and place and (earlier := step_back(db, place, activity)):
        go_to(db, room, *earlier)
    else:
        controls.back(db, room, activity)
