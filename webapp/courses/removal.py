"""Erasing a student, or a whole course. A crash leaves a part that can be erased again."""

from collections.abc import Iterator

from sqlalchemy import Connection

from webapp.storage import Store, games, homework, rooms, schema, tables
from webapp.storage.attempts import ATTEMPTS
from webapp.storage.courses import COURSES, MEMBERS, PAIRINGS, Member
from webapp.storage.deleting import UNFINISHED, in_portions, remaining
from webapp.storage.homework import ASSIGNMENTS, SHEETS
from webapp.storage.space import VISITORS_VENUES


def end_previews(db: Connection, course: str) -> None:
    for assignment in ASSIGNMENTS.all(db, course=course):
        homework.end_previews_of(db, assignment.code)


def own_work(db: Connection, member: Member) -> Iterator[object]:
    """What a student did alone or with a friend, and then the member."""
    while duels := rooms.duels_of(db, member.player, 1):
        while rooms.delete_room(db, duels[0].code) is UNFINISHED:
            pass  # once their seat had gone, nothing would lead to the rest
        yield None
    theirs = schema.games.c.player == member.player, schema.games.c.venue.in_(VISITORS_VENUES)
    yield from games.delete_each(db, *theirs)
    ATTEMPTS.delete(db, schema.attempts.c.venue.in_(VISITORS_VENUES), player=member.player)
    PAIRINGS.delete(db, member=member.id)
    MEMBERS.delete(db, id=member.id)
    yield None


@in_portions
def delete_student(db: Connection, member: Member) -> Iterator[object]:
    for sheet in SHEETS.all(db, member=member.id):
        homework.delete_student(db, sheet)
        yield None
    for seat in rooms.STUDENTS.all(db, member=member.id):
        room = rooms.situation(db, seat.room).room
        rooms.delete_students(db, room.code, [seat.id])
        rooms.change(db, room, spotlight=None)
        yield None
    yield from own_work(db, member)


def erase_tables(store: Store, member: Member) -> None:
    for stored in store.fetch(tables.of_player, member.player):
        tables.delete(store, stored.token)


def erase_student(store: Store, member: Member) -> None:
    erase_tables(store, member)
    store.erase(delete_student, member)


@in_portions
def delete_people(db: Connection, course: str) -> Iterator[object]:
    """The staff go last, with the course, so that they can finish what a crash interrupts."""
    people = schema.members.c
    for member_id in remaining(db, people.id, people.course == course, people.role == "student"):
        yield from own_work(db, MEMBERS.all(db, id=member_id)[0])
    COURSES.delete(db, id=course)


def erase_course(store: Store, course: str) -> None:
    while assignment := store.fetch(ASSIGNMENTS.first, course=course):
        store.erase(homework.delete_assignment, assignment.code)
    while room := store.fetch(rooms.ROOMS.first, course=course):
        store.erase(rooms.delete_room, room.code)
    has_tables = schema.members.c.player.in_(
        schema.tables.select().with_only_columns(schema.tables.c.player)
    )
    for member in store.fetch(MEMBERS.all, has_tables, course=course):
        erase_tables(store, member)
    store.erase(delete_people, course)
