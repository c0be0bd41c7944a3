"""What an instructor can do to a room. Each is a write job, or part of one."""

import time
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from webapp.people.codes import ROOM_CODE_LENGTH, new_code
from webapp.people.names import as_name
from webapp.rooms import timers
from webapp.rooms.activities.base import AnyActivity
from webapp.rooms.kinds import activity_of
from webapp.storage import rooms
from webapp.storage.deleting import in_portions
from webapp.storage.errors import Stale
from webapp.storage.keys import new_token
from webapp.storage.rooms import ActivityRow, Room

MOST_ROOMS, MOST_ACTIVITIES = 5000, 500
LONGEST_NAME = 60


def open_room(
    db: Connection, seed: str | None = None, name: str = "", course: str = "", host: str = ""
) -> Room:
    """Open a room. Giving the same secret seed twice within a minute opens one."""
    code, now = new_code(ROOM_CODE_LENGTH, seed), time.time()
    while rooms.ROOMS.count(db, code=code):
        if seed and (room := rooms.situation(db, code).room).created > now - 60:
            return room
        code, seed = new_code(ROOM_CODE_LENGTH), None
    if not host and rooms.ROOMS.count(db, host="") >= MOST_ROOMS:
        raise Refusal(f"A server keeps {MOST_ROOMS:,} rooms. Delete an old one first.")
    room = Room(code, now, name=name, course=course, host=host)
    rooms.ROOMS.insert(db, room)
    return room


def room_name(typed: str) -> str:
    return as_name(typed, LONGEST_NAME) if typed.strip() else ""


def at_step(db: Connection, code: str, step: int) -> tuple[Room, AnyActivity]:
    """The room, if it is still where the instructor's screen showed it."""
    room, row, _ = rooms.situation(db, code)
    if room.step != step:
        raise Stale("The room has already moved on.")
    if row is None:
        raise Refusal("Start an activity first.")
    return room, activity_of(row)


def start(
    db: Connection,
    room: Room,
    kind: str,
    plan: BaseModel,
    activity_id: str = "",
    *,
    lesson_step: int | None = None,
    timer: int = 0,
) -> Room:
    """Switch to a new activity. Giving the same id twice starts it once."""
    if rooms.ACTIVITIES.all(db, id=activity_id):
        return room
    if rooms.ACTIVITIES.count(db, room=room.code) >= MOST_ACTIVITIES:
        raise Refusal(f"A room holds {MOST_ACTIVITIES} activities. Open a new room.")
    row = ActivityRow(
        activity_id or new_token(),
        room.code,
        kind,
        plan.model_dump_json(),
        state="{}",
        started=time.time(),
        lesson_step=lesson_step,
    )
    rooms.ACTIVITIES.insert(db, row)
    activity = activity_of(row)
    activity.begin(db)
    return switch_to(db, room, activity, timer)


def switch_to(db: Connection, room: Room, activity: AnyActivity, timer: int = 0) -> Room:
    """End the room's activity, with its timer, and show this one."""
    if (leaving := rooms.situation(db, room.code).activity) and not leaving.ended:
        rooms.ACTIVITIES.change(db, {"ended": time.time()}, id=leaving.id)
    return stepped(db, room, activity, activity_id=activity.id, timer=timer)


def restart(db: Connection, room: Room, activity: AnyActivity) -> Room:
    """The same activity on new rounds. The earlier results stay in the export."""
    step = activity.row.lesson_step
    return start(db, room, activity.kind, activity.plan, lesson_step=step, timer=room.timer)


def advance(db: Connection, room: Room, activity: AnyActivity, hands: int | None = None) -> Room:
    if activity.now.next_step is None:
        raise Stale("This activity is over. Start another, or restart it.")
    if hands is not None:
        activity.described(hands)
        if activity.done_count(db):
            raise Refusal("Phones have moved in this round, so a show of hands cannot decide it.")
    activity.advance(db, hands)
    return stepped(db, room, activity)


def repeat(db: Connection, room: Room, activity: AnyActivity) -> Room:
    activity.repeat(db)
    return stepped(db, room, activity)


def go_back(db: Connection, room: Room, activity: AnyActivity) -> Room:
    activity.go_back()
    return stepped(db, room, activity)


def spotlight(db: Connection, room: Room, student_id: str | None, at: int = 0) -> Room:
    """Replay a student's game on the projector, or end the replay. It stops the timer."""
    row = rooms.situation(db, room.code).activity
    changes = {"spotlight": student_id, "spotlight_round": at, "step": room.step + 1}
    return timers.restart(db, room, activity_of(row) if row else None, **changes)


@in_portions
def delete_seats(db: Connection, code: str, ids: list[str]) -> Iterator[object]:
    """Delete these students, taking each off `ids`. It ends any replay, which may be theirs."""
    if (room := rooms.situation(db, code).room).spotlight:
        spotlight(db, room, None)
    while ids:
        rooms.delete_students(db, code, [ids.pop()])
        yield None
    rooms.change(db, rooms.situation(db, code).room)


def adjust(db: Connection, /, code: str, **settings: Any) -> Room:
    """Change settings. A new timer, and the end of a pause, give the round its full time."""
    room, row, _ = rooms.situation(db, code)
    changes = {name: value for name, value in settings.items() if getattr(room, name) != value}
    if row and changes.keys() & {"timer", "paused"}:
        return timers.restart(db, room, activity_of(row), **changes)
    return rooms.change(db, room, **changes) if changes else room


def stepped(db: Connection, room: Room, activity: AnyActivity, **changes: Any) -> Room:
    """Store an activity that has moved on, and have the room's screens show it."""
    activity.save(db)
    if activity.row.ended and activity.now.next_step:  # the room has come back to it
        rooms.ACTIVITIES.change(db, {"ended": None}, id=activity.id)
    changes |= {"step": room.step + 1, "paused": False, "spotlight": None}
    return timers.restart(db, room, activity, **changes)
