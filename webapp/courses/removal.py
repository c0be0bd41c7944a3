"""Erasing a student, or a whole course. A crash leaves a part that can be erased again."""

from collections.abc import Iterator

from sqlalchemy import Connection

from webapp.storage import Store, games, rooms, tables
from webapp.storage.attempts import ATTEMPTS
from webapp.storage.courses import COURSES, PAIRINGS, students_of
from webapp.storage.deleting import in_portions
from webapp.storage.homework import (
    ASSIGNMENTS,
    SHEETS,
    delete_assignment,
    delete_sheet,
    idle_joiners,
)
from webapp.storage.people import MILESTONES, PEOPLE, Person
from webapp.storage.rows import FOUND_AT_ONCE
from webapp.storage.space import VISITORS_VENUES


def own_work(db: Connection, member: Person) -> Iterator[object]:
    """Deletes what a student did alone, and then the person."""
    yield from games.GAMES.delete_each(db, player=member.id, venue=VISITORS_VENUES)
    ATTEMPTS.delete(db, player=member.id, venue=VISITORS_VENUES)
    MILESTONES.delete(db, person=member.id)
    PAIRINGS.delete(db, member=member.id)
    PEOPLE.delete(db, id=member.id)
    yield None


@in_portions
def delete_student(db: Connection, member: Person) -> Iterator[object]:
    for sheet in SHEETS.all(db, member=member.id):
        delete_sheet(db, sheet)
        yield None
    for seat in rooms.STUDENTS.all(db, player=member.id):
        room = rooms.situation(db, seat.room).room
        rooms.delete_students(db, room.code, [seat.id])
        rooms.change(db, room, spotlight=None)
        yield None
    yield from own_work(db, member)


def delete_idle(db: Connection, course: str, most: int, **columns: str) -> int:
    """Deletes some who joined by a link and have done nothing. Returns how many."""
    ids = idle_joiners(db, course, most, **columns)
    SHEETS.delete(db, member=ids)
    PEOPLE.delete(db, id=ids)
    return len(ids)


@in_portions
def delete_all_idle(db: Connection, course: str) -> Iterator[object]:
    while delete_idle(db, course, FOUND_AT_ONCE):
        yield None


def erase_tables(store: Store, **owners: str) -> None:
    for stored in store.fetch(tables.TABLES.all, player=PEOPLE.keys(**owners)):
        tables.delete(store, stored.token)


@in_portions
def delete_people(db: Connection, course: str) -> Iterator[object]:
    """Deletes the students, and last the staff and course, who can finish after a crash."""
    for member in students_of(db, course):
        yield from own_work(db, member)
    PEOPLE.delete(db, course=course)
    COURSES.delete(db, id=course)


def erase_course(store: Store, course: str) -> None:
    while assignment := store.fetch(ASSIGNMENTS.first, course=course):
        store.erase(delete_assignment, assignment.code)
    while room := store.fetch(rooms.ROOMS.first, course=course):
        store.erase(rooms.delete_room, room.code)
    erase_tables(store, course=course)
    store.erase(delete_people, course)
