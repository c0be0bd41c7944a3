"""Adds and drops. Each student has a sheet in every assignment, so an absent one has a row."""

import hashlib
import time
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection

from game import Refusal
from webapp.courses.matching import Directory, is_somebody_else, keys_of
from webapp.courses.roster_files import MOST_STUDENTS
from webapp.people.members import new_member
from webapp.storage import courses
from webapp.storage.courses import MEMBERS, Member, Person
from webapp.storage.grades import GRADES, Grade
from webapp.storage.homework import ASSIGNMENTS, SHEETS, Assignment, Student
from webapp.storage.keys import new_token
from webapp.storage.rooms import STUDENTS


class Changes(NamedTuple):
    added: list[Member]
    changed: list[Member]  # as they are to be. They include those who come back
    unchanged: int
    absent: list[Member]  # enrolled, but not in the list
    doubts: list[str]  # why some rows are left out


def named(person: Person) -> Person:
    stand_in = person.number or person.login or person.email or person.canvas_id
    return person._replace(name=person.name or stand_in or "No name")


def updated(member: Member, person: Person) -> Member:
    """What a list leaves out is kept."""
    given = {name: value for name, value in person._asdict().items() if value}
    return member._replace(**given, dropped=False)


def changes_for(db: Connection, course: str, people: Iterable[Person]) -> Changes:
    before = {each.id: each for each in courses.students_of(db, course)}
    directory, listed = Directory(before.values()), dict[str, Member]()
    doubts, in_doubt = [], set[str]()
    for person in people:
        if person.lms_user:  # that lets its holder sign in, so it is matched as a launch is
            found = directory.surely(person)
        else:
            found = directory.find(person := directory.understood(person))
        is_bare = not keys_of(person)
        if found and not person.lms_user and is_somebody_else(found.person, person):
            doubts.append(f"{person.name} has the same ID or address as {found.name}.")
            in_doubt.add(found.id)
            continue
        if is_bare and not found and (namesakes := directory.namesakes(person)):
            doubts.append(f"Several students are called {person.name}, and the list has no ID.")
            in_doubt |= namesakes
            continue
        if found and not (is_bare and found.id in listed and found.name != person.name):
            is_in_two = found.id in listed and person.section not in found.section.split(", ")
            sections = ", ".join(filter(None, (found.section, person.section)))
            member = updated(found, person._replace(section=sections) if is_in_two else person)
        else:
            member = new_member(course, "student", named(person))
        directory.put(member)
        listed[member.id] = member
    added = [each for each in listed.values() if each.id not in before]
    changed = [each for each in listed.values() if before.get(each.id, each) != each]
    if len(before) + len(added) > MOST_STUDENTS:
        raise Refusal(
            f"A course may have up to {MOST_STUDENTS:,} students, counting those dropped."
        )
    named_here = listed.keys() | in_doubt
    absent = [each for each in before.values() if each.id not in named_here and not each.dropped]
    return Changes(added, changed, len(listed) - len(added) - len(changed), absent, doubts)


def enrol(db: Connection, course: str, people: Iterable[Person], drop_absent: bool) -> Changes:
    """A write job. Doing it twice changes nothing more."""
    courses.course_called(db, course)
    changes = changes_for(db, course, people)
    admit(db, course, changes.added)
    for member in changes.changed:
        save(db, member)
    for member in changes.absent if drop_absent else ():
        save(db, member._replace(dropped=True))
    return changes


def admit(db: Connection, course: str, students: list[Member]) -> None:
    MEMBERS.insert_all(db, students)
    for assignment in ASSIGNMENTS.all(db, course=course):
        give_sheets(db, assignment, students)


def save(db: Connection, member: Member) -> None:
    if not MEMBERS.count(db, id=member.id, dropped=member.dropped):
        STUDENTS.change(db, {"removed": member.dropped}, member=member.id)
    MEMBERS.change(db, member.person._asdict() | {"dropped": member.dropped}, id=member.id)
    SHEETS.change(db, {"name": member.name}, member=member.id)


def sheet_for(assignment: Assignment, name: str, member: str) -> Student:
    """Its own code is never shown, since the member's opens it."""
    sheet = new_token()
    lot = hashlib.sha256(f"{assignment.code} {member or sheet}".encode()).hexdigest()[:16]
    identity = sheet, name, new_token(), time.time(), "", ""
    return Student(*identity, assignment.code, name_key=sheet, lot=lot, member=member)


def give_sheets(db: Connection, assignment: Assignment, students: list[Member]) -> None:
    sheets = [sheet_for(assignment, each.name, each.id) for each in students]
    SHEETS.insert_all(db, sheets)
    changes = int(assignment.released)  # then even a zero goes to the LMS
    GRADES.insert_all(db, (Grade(s.id, assignment.code, s.member, changes=changes) for s in sheets))
