"""Stored rooms and their students."""

import time
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import sqlalchemy as sa

from webapp.storage import schema, snapshots
from webapp.storage.deleting import in_portions, remaining
from webapp.storage.errors import Missing
from webapp.storage.games import delete_each as delete_games
from webapp.storage.schema import activities, count, games, picks, rooms, students
from webapp.storage.writer import announce

# A change that every screen must show, and one that only the projector and console count.
CHANGE, PULSE = "change", "pulse"

VACANT = "left:"  # begins the player of a seat whose device has taken another
NO_ROOM = "There is no room with that code. Check it against the projector."


class Room(NamedTuple):
    code: str
    created: float
    version: int = 0  # counts changes to what phones show
    step: int = 0  # counts moves of the class on; a command names the step that it is for
    locked: bool = False
    paused: bool = False
    leaderboard: bool = False
    own_names: bool = False
    auto_reveal: bool = False
    reached: bool = False  # another device has joined
    timer: int = 0  # seconds a round, or 0 for none
    spotlight_round: int = 0
    spotlight: str | None = None  # the student whose game the projector replays
    deadline: float | None = None
    activity_id: str | None = None
    address: str | None = None
    ticked: float | None = None  # when the server last showed that it could take moves

    @property
    def seconds_left(self) -> float | None:
        return max(0, round(self.deadline - time.time(), 1)) if self.deadline else None


class Student(NamedTuple):
    id: str
    name: str  # unique in the room
    personal_code: str
    joined: float
    origin: str
    merged_codes: str
    room: str
    player: str  # the browser, API token or bot that holds this seat
    alias: str  # what the projector calls them, until the instructor allows chosen names
    bot: bool = False
    removed: bool = False
    name_fixed: bool = False  # the instructor gave it
    seen: bool = False  # a phone has listened to the room from it

    def shown_in(self, room: Room) -> str:
        return self.name if room.own_names else self.alias


class ActivityRow(NamedTuple):
    id: str
    room: str
    kind: str
    plan: str
    state: str
    started: float
    ended: float | None = None
    lesson_step: int | None = None


class Situation(NamedTuple):
    room: Room
    activity: ActivityRow | None
    student: Student | None


_SITUATIONS = (
    sa.select(rooms, activities, students)
    .select_from(rooms)
    .outerjoin(activities, activities.c.id == rooms.c.activity_id)
    .outerjoin(
        students, (students.c.room == rooms.c.code) & (students.c.player == sa.bindparam("player"))
    )
)
_HOST = sa.select(activities.c.room).filter_by(id=sa.bindparam("activity")).correlate(None)
_BY_CODE = _SITUATIONS.where(rooms.c.code == sa.bindparam("code"))
_BY_ACTIVITY = _SITUATIONS.where(rooms.c.code == _HOST.scalar_subquery())
_ROOM_END = len(Room._fields)
_ACTIVITY_END = _ROOM_END + len(ActivityRow._fields)


def situation(db: sa.Connection, code: str, player: str = "") -> Situation:
    """A room, what it is doing and this player's seat in it, in one query. No room is a 404."""
    return _situation_in(db.execute(_BY_CODE, {"code": code, "player": player}))


def situation_around(db: sa.Connection, activity_id: str, player: str = "") -> Situation:
    """That of the room which held this activity, and may have gone on to another."""
    return _situation_in(db.execute(_BY_ACTIVITY, {"activity": activity_id, "player": player}))


def _situation_in(found: sa.Result[Any]) -> Situation:
    if (row := found.first()) is None:
        raise Missing(NO_ROOM)
    activity, student = row[_ROOM_END:_ACTIVITY_END], row[_ACTIVITY_END:]
    return Situation(
        Room(*row[:_ROOM_END]),
        ActivityRow(*activity) if activity[0] else None,
        Student(*student) if student[0] else None,
    )


def all_rooms(db: sa.Connection) -> list[Room]:
    return [Room(*row) for row in db.execute(sa.select(rooms).order_by(rooms.c.created.desc()))]


def head_counts(db: sa.Connection, **columns: Any) -> dict[str, int]:
    query = sa.select(students.c.room, sa.func.count()).filter_by(removed=False, **columns)
    return dict(db.execute(query.group_by(students.c.room)).all())


def change(db: sa.Connection, room: Room, **changes: Any) -> Room:
    """Store changes to a room, and have all of its screens redrawn."""
    changes["version"] = room.version + 1
    db.execute(rooms.update().filter_by(code=room.code), changes)
    announce(db, f"{CHANGE}:{room.code}")
    return room._replace(**changes)


def change_all_showing(db: sa.Connection, kind: str) -> None:
    """Redraw every room whose activity is of this kind."""
    query = sa.select(rooms).join(activities, activities.c.id == rooms.c.activity_id)
    for row in db.execute(query.where(activities.c.kind == kind)).all():
        change(db, Room(*row))


def pulse(db: sa.Connection, code: str) -> None:
    announce(db, f"{PULSE}:{code}")


@in_portions
def delete_room(db: sa.Connection, code: str) -> Iterator[object]:
    """What the screens show goes last, so that a half-deleted room opens and can be deleted."""
    db.execute(rooms.update().filter_by(code=code).values(locked=True, spotlight=None))
    held = sa.select(activities.c.id).filter_by(room=code)
    yield from delete_games(db, games.c.venue == "room", games.c.venue_id.in_(held))
    for student_id in remaining(db, students.c.id, students.c.room == code):
        yield db.execute(students.delete().filter_by(id=student_id))
    shown = db.scalar(sa.select(rooms.c.activity_id).filter_by(code=code))
    for past in remaining(db, activities.c.id, activities.c.room == code, activities.c.id != shown):
        _delete_activity(db, past)
        yield None
    if shown:
        _delete_activity(db, shown)
    db.execute(rooms.delete().filter_by(code=code))
    announce(db, f"{CHANGE}:{code}")


def _delete_activity(db: sa.Connection, activity_id: str) -> None:
    dealt = snapshots.excerpt_of(db, activity_id=activity_id)
    db.execute(games.delete().filter_by(venue="class", venue_id=activity_id))
    db.execute(activities.delete().filter_by(id=activity_id))
    if dealt:
        snapshots.delete_if_unused(db, dealt.snapshot_id)


def students_of(
    db: sa.Connection, code: str, players: Collection[str] | None = None, **columns: Any
) -> list[Student]:
    """In order of arrival."""
    query = sa.select(students).filter_by(room=code, **columns).order_by(students.c.joined)
    if players is not None:
        query = query.where(students.c.player.in_(players))
    return [Student(*row) for row in db.execute(query).all()]


def newest_students(db: sa.Connection, code: str, most: int) -> list[Student]:
    query = sa.select(students).filter_by(room=code).where(*_PRESENT)
    return [
        Student(*row) for row in db.execute(query.order_by(students.c.joined.desc()).limit(most))
    ]


def head_count(db: sa.Connection, code: str, **columns: Any) -> int:
    return count(db, students, room=code, **columns)


_PRESENT = ~students.c.removed, ~students.c.player.startswith(VACANT)
_NEVER_MOVED = (
    ~sa.exists().where(picks.c.student_id == students.c.id),
    ~sa.exists().where(games.c.player == students.c.player, games.c.entrant == students.c.id),
)


def present(db: sa.Connection, code: str) -> list[Student]:
    """Those for whom the room waits, in order of arrival."""
    query = sa.select(students).filter_by(room=code).where(*_PRESENT).order_by(students.c.joined)
    return [Student(*row) for row in db.execute(query).all()]


def present_count(db: sa.Connection, code: str) -> int:
    query = sa.select(sa.func.count()).select_from(students).filter_by(room=code).where(*_PRESENT)
    return db.scalar(query) or 0


def never_moved(db: sa.Connection, code: str, most: int | None = None, **columns: Any) -> list[str]:
    """Their ids, in order of arrival."""
    query = sa.select(students.c.id).filter_by(room=code, bot=False, **columns).where(*_NEVER_MOVED)
    return list(db.scalars(query.order_by(students.c.joined).limit(most)))


def note_tick(db: sa.Connection, code: str, now: float) -> None:
    db.execute(rooms.update().filter_by(code=code), {"ticked": now})


def change_student(db: sa.Connection, student: Student, **changes: Any) -> None:
    db.execute(students.update().filter_by(id=student.id), changes)


def delete_students(db: sa.Connection, code: str, ids: Collection[str]) -> None:
    held = sa.select(activities.c.id).filter_by(room=code)
    theirs = games.c.venue == "room", games.c.venue_id.in_(held), games.c.entrant.in_(ids)
    db.execute(games.delete().where(*theirs))
    db.execute(students.delete().filter_by(room=code).where(students.c.id.in_(ids)))


def activities_of(db: sa.Connection, **columns: Any) -> list[ActivityRow]:
    query = sa.select(activities).filter_by(**columns).order_by(activities.c.started)
    return [ActivityRow(*row) for row in db.execute(query)]


def change_activity(db: sa.Connection, activity_id: str, **changes: Any) -> None:
    db.execute(activities.update().filter_by(id=activity_id), changes)


def forget_lesson_steps(db: sa.Connection, code: str) -> None:
    db.execute(activities.update().filter_by(room=code), {"lesson_step": None})


def insert(db: sa.Connection, record: Room | Student | ActivityRow) -> None:
    tables = {Room: schema.rooms, Student: schema.students, ActivityRow: schema.activities}
    db.execute(tables[type(record)].insert(), record._asdict())
