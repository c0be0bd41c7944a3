"""Who came to each of a course's classes. A member's seat counts, unless a record overrules it."""

from typing import NamedTuple

import sqlalchemy as sa

from webapp.storage.homework import listed
from webapp.storage.people import PEOPLE
from webapp.storage.rooms import IS_GUEST, ROOMS, STUDENTS
from webapp.storage.rows import Rows
from webapp.storage.schema import Presence, attendance, people, rooms, students


class Meeting(NamedTuple):
    code: str
    name: str
    created: float
    present: set[str]
    has_room: bool = True


ATTENDANCE = Rows(attendance, Presence)


def meetings_of(db: sa.Connection, course: str, person: str | None = None) -> list[Meeting]:
    """A course's classes, oldest first, with everybody who came or with only one person."""
    found = {
        each.code: Meeting(each.code, each.name, each.created, set())
        for each in ROOMS.all(db, course=course)
    }
    seats = sa.select(students.c.room, listed(students.c.player)).group_by(students.c.room)
    seats = seats.join(rooms).where(rooms.c.course == course, ~IS_GUEST)
    alike = attendance.c.room, attendance.c.name, attendance.c.created, attendance.c.came
    records = sa.select(*alike, listed(attendance.c.person)).group_by(*alike)
    records = records.join(people).where(people.c.course == course)
    if person:
        seats = seats.where(students.c.player == person)
        records = records.where(people.c.id == person)
    for code, ids in db.execute(seats):
        found[code].present.update(ids.split())
    for code, name, created, came, ids in db.execute(records):
        present = found.setdefault(code, Meeting(code, name, created, set(), False)).present
        (present.update if came else present.difference_update)(ids.split())
    return sorted(found.values(), key=lambda each: each.created)


def correct(db: sa.Connection, meeting: Meeting, person: str, came: bool) -> None:
    """Count a person as present or absent. One who has no seat yet can still come."""
    ATTENDANCE.delete(db, person=person, room=meeting.code)
    if came or not meeting.has_room or STUDENTS.count(db, room=meeting.code, player=person):
        ATTENDANCE.insert(db, Presence(person, *meeting[:3], came))


def keep(db: sa.Connection, course: str, code: str) -> None:
    """Record who came to a room that is about to be deleted."""
    for meeting in meetings_of(db, course):
        if meeting.code == code:
            forget(db, course, code)
            ATTENDANCE.insert_all(db, (Presence(each, *meeting[:3]) for each in meeting.present))


def forget(db: sa.Connection, course: str, code: str) -> None:
    ATTENDANCE.delete(db, person=PEOPLE.keys(course=course), room=code)
