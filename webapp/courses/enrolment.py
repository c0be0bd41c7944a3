"""Adds and drops. Each student has a sheet in every assignment, so an absent one has a row."""

import hashlib
import time
from functools import partial

from sqlalchemy import Connection

from game import Refusal
from webapp.courses.deadlines import Terms
from webapp.courses.removal import delete_idle
from webapp.people.names import as_name, key_of
from webapp.people.persons import make_space, new_person
from webapp.storage import courses
from webapp.storage.homework import ASSIGNMENTS, SHEETS, Assignment, Sheet
from webapp.storage.keys import new_token
from webapp.storage.people import DEVICES, DOUBLES, PEOPLE, Double, Particulars, Person, holds
from webapp.storage.rooms import STUDENTS

MOST_STUDENTS = 5000
LONGEST_NAME = 100  # room for an email address
RESENT_SECONDS = 30


class NameInUse(Refusal):
    """Raised for a name that is taken.

    Most often its holder is on a second device, and needs their code.
    """


def require_room(students: int) -> None:
    if students > MOST_STUDENTS:
        raise Refusal(
            f"A course may have up to {MOST_STUDENTS:,} students, counting those dropped."
        )


def admit(db: Connection, course: str, students: list[Person]) -> None:
    PEOPLE.insert_all(db, students)
    for assignment in ASSIGNMENTS.all(db, course=course):
        give_sheets(db, assignment, students)


def join(
    db: Connection, assignment: Assignment, asked: Person, device: str, afresh: bool
) -> Person:
    """Adds a student by name. One that is in use can be taken `afresh`, so it locks nobody out.

    Of `asked` it takes the name, origin and id, which is the same if a form is sent twice.
    """
    course, name = courses.course_called(db, assignment.course), as_name(asked.name, LONGEST_NAME)
    if not (course.asks_for and Terms(assignment).has_opened):
        raise Refusal("You cannot join this course by typing a name. Enter your personal code.")
    if not (key := key_of(name)):
        raise Refusal("A name needs a character that can be seen.")
    earlier = PEOPLE.first(db, id=asked.id)
    if earlier and earlier.name_key == key:
        # A second press of the button may come with the token that the first one has replaced.
        is_new = time.time() < earlier.joined + RESENT_SECONDS
        if holds(db, device, earlier.id) or (is_new and DEVICES.count(db, person=earlier.id)):
            return earlier
    namesake = partial(PEOPLE.first, db, course=course.id, name_key=key, role="student")
    if not afresh and namesake():
        raise NameInUse("Somebody has already started with that name or ID.")
    count = partial(PEOPLE.count, db, course=course.id)
    make_space(count, asked.origin, partial(delete_idle, db, course.id, 1))
    student = new_person(course.id, "student", Particulars(name))
    student = student._replace(id=student.id if earlier else asked.id, origin=asked.origin)
    other = namesake() if afresh else None  # making space may have erased one
    admit(db, course.id, [student])
    if other:
        DOUBLES.insert(db, Double(student.id, other.id))
    return student


def save(db: Connection, member: Person) -> None:
    """Stores their particulars. One who is dropped is removed from the course's rooms."""
    if not PEOPLE.count(db, id=member.id, dropped=member.dropped):
        STUDENTS.change(db, {"removed": member.dropped}, player=member.id)
    changes = {"dropped": member.dropped, "name_key": key_of(member.name)}
    PEOPLE.change(db, member.particulars._asdict() | changes, id=member.id)


def give_sheets(db: Connection, assignment: Assignment, students: list[Person]) -> None:
    def sheet_for(student: Person) -> Sheet:
        """One who joined by a link is dealt by name, so rejoining deals the same."""
        who = student.name_key if student.origin else student.id
        lot = hashlib.sha256(f"{assignment.code} {who}".encode()).hexdigest()[:16]
        changes = int(assignment.released)  # then even a zero goes to the LMS
        return Sheet(new_token(), assignment.code, lot, None, student.id, changes=changes)

    SHEETS.insert_all(db, map(sheet_for, students))
