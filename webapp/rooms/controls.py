"""What an instructor can do to a room. Each is a write job, or part of one."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from webapp.people.codes import ROOM_CODE_LENGTH, new_code
from webapp.people.names import as_name
from webapp.rooms.activities.base import Activity
from webapp.rooms.kinds import activity_of, current
from webapp.storage import rooms
from webapp.storage.deleting import in_portions
from webapp.storage.errors import Stale
from webapp.storage.keys import new_token
from webapp.storage.schema import ActivityRow, Room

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


def start(
    leaving: Activity,
    kind: str,
    plan: BaseModel,
    activity_id: str = "",
    lesson_step: int | None = None,
    timer: int = 0,
) -> Activity:
    """Switch the room to a new activity. Giving the same id twice starts it once."""
    db, room = leaving.db, leaving.room
    if rooms.ACTIVITIES.count(db, id=activity_id):
        return leaving
    if rooms.ACTIVITIES.count(db, room=room.code) >= MOST_ACTIVITIES:
        raise Refusal(f"A room holds {MOST_ACTIVITIES} activities. Open a new room.")
    stored = activity_id or new_token(), room.code, kind, plan.model_dump_json(), "{}"
    row = ActivityRow(*stored, started=time.time(), lesson_step=lesson_step)
    rooms.ACTIVITIES.insert(db, row)
    activity = activity_of(db, room, row)
    activity.begin()
    switch(leaving, activity, timer)
    return activity


def switch(leaving: Activity, activity: Activity, timer: int = 0) -> None:
    """End the room's activity, with its timer, and show this one."""
    if not leaving.row.ended:
        rooms.ACTIVITIES.change(leaving.db, {"ended": time.time()}, id=leaving.id)
    stepped(activity, activity_id=activity.id, timer=timer)


def restart(old: Activity) -> Activity:
    """The same activity on new rounds. The earlier results stay in the export."""
    return start(old, old.kind, old.plan, lesson_step=old.row.lesson_step, timer=old.room.timer)


def advance(activity: Activity, hands: int | None = None) -> None:
    if activity.now.next_step is None:
        raise Stale("This activity is over. Start another, or restart it.")
    if hands is not None:
        activity.described(hands)
        if activity.done():
            raise Refusal("Phones have moved in this round, so a show of hands cannot decide it.")
    activity.advance(hands)
    stepped(activity)


def take_step(activity: Activity, step: Callable[[], None]) -> None:
    step()
    stepped(activity)


def spotlight(activity: Activity, student_id: str | None, at: int = 0) -> None:
    """Replay a student's game on the projector, or end the replay."""
    retimed(activity, spotlight=student_id, spotlight_round=at, step=activity.room.step + 1)


@in_portions
def delete_seats(db: Connection, code: str, ids: list[str]) -> Iterator[object]:
    """Delete these students, taking each off `ids`. It ends any replay, which may be theirs."""
    if (activity := current(db, code)).room.spotlight:
        spotlight(activity, None)
    while ids:
        rooms.delete_students(db, code, [ids.pop()])
        yield None
    current(db, code).change_room()


def adjust(activity: Activity, settings: dict[str, Any]) -> None:
    """Change settings. A new timer, and the end of a pause, give the round its full time."""
    changes = {name: to for name, to in settings.items() if getattr(activity.room, name) != to}
    if changes.keys() & {"timer", "paused"}:
        retimed(activity, **changes)
    elif changes:
        activity.change_room(**changes)


def stepped(activity: Activity, **changes: Any) -> None:
    """Store an activity that has moved on, and have the room's screens show it."""
    activity.save()
    if activity.row.ended and activity.now.next_step:  # the room has come back to it
        rooms.ACTIVITIES.change(activity.db, {"ended": None}, id=activity.id)
    retimed(activity, step=activity.room.step + 1, paused=False, spotlight=None, **changes)


def retimed(activity: Activity, **changes: Any) -> None:
    """Store these changes to the room, and give its open round the full time."""
    room, now = activity.room._replace(**changes), time.time()
    is_running = room.timer and activity.now.open_round and not (room.paused or room.spotlight)
    activity.change_room(**changes, deadline=now + room.timer if is_running else None, ticked=now)
