"""Stored people, the devices that are signed in to them, and what they have reached.

Work belongs to a person. A visitor who has signed in to nothing has no row here: their id is their
device's token.
"""

import sqlalchemy as sa

from webapp.storage.rows import On, Rows
from webapp.storage.schema import (
    Device,
    Double,
    Identifier,
    Milestone,
    Person,
    devices,
    doubles,
    identifiers,
    milestones,
    people,
)
from webapp.storage.schema import Particulars as Particulars

PEOPLE = Rows(people, Person, sa.func.lower(people.c.name), people.c.joined, people.c.id)
IDENTIFIERS = Rows(identifiers, Identifier)
DOUBLES = Rows(doubles, Double)
DEVICES = Rows(devices, Device)
MILESTONES = Rows(milestones, Milestone, milestones.c.at)
IDENTIFYING = ("lms_user", "canvas_id", "number", "login", "email")  # of a person's fields
IS_STAFF = people.c.role != "student"  # among the people of a course


def holds(db: sa.Connection, device: str, person: str) -> bool:
    return device == person or bool(DEVICES.count(db, device=device, person=person))


def now_called(db: sa.Connection, device: str, person: str) -> str | None:
    """The id of a person whom the device holds, which a merge may have changed."""
    is_them = (devices.c.person == person) | (devices.c.signed_in_as == person)
    return next((each.person for each in DEVICES.all(db, is_them, device=device)), None)


def student_on(db: sa.Connection, device: str, course: str) -> Person | None:
    """The student of this course whom the device holds."""
    return PEOPLE.first(db, id=On(device), course=course, role="student", dropped=False)


def with_code(db: sa.Connection, code: str) -> Person | None:
    merged = sa.select(identifiers.c.person).filter_by(kind="code", value=code)
    return PEOPLE.first(db, id=sa.union_all(PEOPLE.keys(code=code), merged))


def doubles_in(db: sa.Connection, course: str) -> list[tuple[Person, Person]]:
    """Each newcomer who may be a double, after the student whom they may be."""
    ids = sa.union(sa.select(doubles.c.person), sa.select(doubles.c.other))
    named = {each.id: each for each in PEOPLE.all(db, id=ids, course=course)}
    return [(named[old], named[new]) for new, old in DOUBLES.all(db) if new in named]


def add_device(db: sa.Connection, device: str, person: str) -> None:
    DEVICES.insert(db, Device(device, person, person))
