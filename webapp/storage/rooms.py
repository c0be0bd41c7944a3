"""Stored rooms, with their students, activities and lessons."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from webapp.storage import schema
from webapp.storage.deleting import in_portions
from webapp.storage.errors import Missing
from webapp.storage.games import GAMES
from webapp.storage.picks import PICKS
from webapp.storage.prepared import Prepared
from webapp.storage.rows import On, Rows, held_by
from webapp.storage.schema import (
    ActivityRow,
    Room,
    SavedLesson,
    StoredLesson,
    Student,
    activities,
    devices,
    games,
    people,
    picks,
    rooms,
    students,
)
from webapp.storage.writer import announce

# A change that every screen must show, and one that only the projector and console count.
CHANGE, PULSE = "change", "pulse"

NO_ROOM = "There is no room with that code. Check it against the projector."


class Situation(NamedTuple):
    room: Room
    activity: ActivityRow | None
    student: Student | None


ROOMS = Rows(rooms, Room, rooms.c.created.desc())
_CODE = sa.select(people.c.code).where(people.c.seat == students.c.id).scalar_subquery()
STUDENTS = Rows(students, Student, students.c.joined, derived=[_CODE])
NEWEST_STUDENTS = Rows(students, Student, students.c.joined.desc())
IS_GUEST = students.c.player == students.c.id
ACTIVITIES = Rows(activities, ActivityRow, activities.c.started)
LESSONS = Rows(schema.lessons, StoredLesson)
SAVED_LESSONS = Rows(schema.saved_lessons, SavedLesson)
OF_FRIENDS = rooms.c.host != ""


def _situations(activity: Any, room: Any) -> Prepared:
    is_held = held_by(students.c.player, sa.bindparam("device"))
    seat = (students.c.room == rooms.c.code) & ~students.c.away & is_held
    joined = rooms.outerjoin(activities, activities.c.id == activity).outerjoin(students, seat)
    query = sa.select(rooms, activities, students, _CODE).select_from(joined)
    # A guest who has signed in keeps that seat until they join again.
    return Prepared(query.where(rooms.c.code == room).order_by(~IS_GUEST))


_BY_CODE = _situations(rooms.c.activity_id, sa.bindparam("code"))
_BY_ACTIVITY = _situations(sa.bindparam("activity"), activities.c.room)
_ROOM_END = len(Room._fields)
_ACTIVITY_END = _ROOM_END + len(ActivityRow._fields)


def situation(db: sa.Connection, code: str, player: str = "") -> Situation:
    """A room, what it is doing and this player's seat in it, in one query. No room is a 404."""
    return _situation(db, _BY_CODE, code=code, device=player)


def situation_around(db: sa.Connection, activity_id: str, player: str = "") -> Situation:
    """The same for any activity, though its room may have gone on to another."""
    return _situation(db, _BY_ACTIVITY, activity=activity_id, device=player)


def _situation(db: sa.Connection, query: Prepared, **values: str) -> Situation:
    if not (rows := query.rows(db, **values)):
        raise Missing(NO_ROOM)
    row = rows[0]
    activity, student = row[_ROOM_END:_ACTIVITY_END], row[_ACTIVITY_END:]
    return Situation(
        Room(*row[:_ROOM_END]),
        ActivityRow(*activity) if activity[0] else None,
        Student(*student) if student[0] else None,
    )


def lesson_called(db: sa.Connection, lesson_id: str) -> SavedLesson:
    return SAVED_LESSONS.one(db, "There is no such lesson. It may have been deleted.", id=lesson_id)


def lesson_titles(db: sa.Connection) -> Sequence[Any]:
    """Each saved lesson's id, title, course and `course_title`, the last changed first."""
    saved, named = schema.saved_lessons.c, schema.courses.c.title.label("course_title")
    query = sa.select(saved.id, saved.title, saved.course, named).outerjoin(schema.courses)
    return db.execute(query.order_by(saved.changed.desc())).all()


def head_counts(db: sa.Connection, /, **columns: object) -> dict[str, int]:
    query = sa.select(students.c.room, sa.func.count()).filter_by(removed=False, **columns)
    return dict(db.execute(query.group_by(students.c.room)).all())


def duels_of(db: sa.Connection, player: str, most: int) -> list[Room]:
    """The newest rooms of friends in which this player has a seat."""
    seated = sa.exists().where(students.c.room == rooms.c.code, held_by(students.c.player, player))
    return ROOMS.all(db, OF_FRIENDS, seated, limit=most)


def oldest_duel(db: sa.Connection, most: int, origin: str | None) -> Room | None:
    """The duel to drop so that the server, or this address, has fewer than `most`."""
    theirs = sa.exists().where(students.c.room == rooms.c.code, students.c.origin == origin)
    return ROOMS.first(db, OF_FRIENDS, sa.true() if origin is None else theirs, offset=most - 1)


def change(db: sa.Connection, room: Room, **changes: Any) -> Room:
    """Store changes to a room, and have all of its screens redrawn."""
    changes["version"] = room.version + 1
    ROOMS.change(db, changes, code=room.code)
    announce(db, f"{CHANGE}:{room.code}")
    return room._replace(**changes)


def change_all_showing(db: sa.Connection, kind: str) -> None:
    """Redraw every room whose activity is of this kind."""
    for room in ROOMS.all(db, activity_id=ACTIVITIES.keys(kind=kind)):
        change(db, room)


def pulse(db: sa.Connection, code: str) -> None:
    announce(db, f"{PULSE}:{code}")


@in_portions
def delete_room(db: sa.Connection, code: str) -> Iterator[object]:
    # The screens go back to the lobby, so that a half-deleted room opens and can be deleted.
    ROOMS.change(db, {"locked": True, "spotlight": None, "activity_id": None}, code=code)
    yield from GAMES.delete_each(db, venue_id=ACTIVITIES.keys(room=code), venue="room")
    for seat in sorted(db.scalars(STUDENTS.keys(room=code))):  # neighbours' picks share pages
        PICKS.delete(db, student_id=seat)  # in a cascade, SQLite would first copy each page
        STUDENTS.delete(db, id=seat)
        yield None
    for each in ACTIVITIES.all(db, room=code):
        GAMES.delete(db, venue="class", venue_id=each.id)
        ACTIVITIES.delete(db, id=each.id)
        yield None
    ROOMS.delete(db, code=code)
    announce(db, f"{CHANGE}:{code}")


def seats_by_device(
    db: sa.Connection, code: str, only: Collection[str] | None
) -> dict[str, Student]:
    """The seat that `situation` would give each device."""
    query = sa.select(devices.c.device, students, _CODE).select_from(students)
    query = query.join(devices, devices.c.person == students.c.player).order_by(IS_GUEST)
    among = sa.true() if only is None else devices.c.device.in_(only)
    rows = db.execute(query.where(students.c.room == code, ~students.c.away, among)).all()
    return {row[0]: Student(*row[1:]) for row in rows}


def spare_seats(db: sa.Connection, device: str, person: str) -> list[Student]:
    """The device's seats as a guest, in rooms where this person is seated too."""
    own = students.alias()
    attended = sa.select(own.c.room).where(own.c.player == person, ~own.c.away)
    return STUDENTS.all(db, IS_GUEST, player=On(device), room=attended)


def come_back(db: sa.Connection, code: str, person: str) -> bool:
    """Has the room wait for this person's seat again. Returns whether they have one."""
    return bool(STUDENTS.change(db, {"away": False}, room=code, player=person))


def vacate(db: sa.Connection, seat: Student) -> None:
    """Stop waiting for this seat, and drop it from the roster unless it has played."""
    STUDENTS.change(db, {"away": True}, id=seat.id)
    delete_students(db, seat.room, never_moved(db, seat.room, id=seat.id, removed=False))


_NEVER_MOVED = (
    ~sa.exists().where(picks.c.student_id == students.c.id),
    ~sa.exists().where(schema.standings.c.student_id == students.c.id),
    ~sa.exists().where(schema.attempts.c.student_id == students.c.id),
    ~sa.exists().where(games.c.player == students.c.player, games.c.entrant == students.c.id),
)


def present(db: sa.Connection, code: str) -> list[Student]:
    """The students for whom the room waits, in order of arrival."""
    return STUDENTS.all(db, room=code, removed=False, away=False)


def present_count(db: sa.Connection, code: str) -> int:
    return STUDENTS.count(db, room=code, removed=False, away=False)


def never_moved(
    db: sa.Connection,
    code: str,
    *where: schema.Condition,
    most: int | None = None,
    **columns: object,
) -> list[str]:
    """The ids of the students who have made no move, in order of arrival."""
    query = STUDENTS.keys(*_NEVER_MOVED, *where, room=code, bot=False, **columns)
    return list(db.scalars(query.order_by(students.c.joined).limit(most)))


def delete_students(db: sa.Connection, code: str, ids: Collection[str]) -> None:
    GAMES.delete(db, venue="room", venue_id=ACTIVITIES.keys(room=code), entrant=ids)
    STUDENTS.delete(db, id=ids, room=code)
