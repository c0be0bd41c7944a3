"""Stored people, the devices that are signed in to them, and what they have reached.

Work belongs to a person. A visitor who has signed in to nothing has no row here: their id is their
device's token.
"""

from typing import Any

import sqlalchemy as sa

from webapp.storage import schema
from webapp.storage.prepared import Prepared
from webapp.storage.rows import Rows
from webapp.storage.schema import (
    Condition,
    Device,
    Double,
    Identifier,
    Milestone,
    Person,
    devices,
    identifiers,
    people,
)
from webapp.storage.schema import Particulars as Particulars
from webapp.storage.schema import Role as Role

PEOPLE = Rows(people, Person, sa.func.lower(people.c.name), people.c.joined, people.c.id)
IDENTIFIERS = Rows(identifiers, Identifier)
DOUBLES = Rows(schema.doubles, Double)
DEVICES = Rows(devices, Device)
MILESTONES = Rows(schema.milestones, Milestone)
DEVICE = sa.bindparam("device", type_=sa.Text)


def held_by(person: sa.ColumnElement[str], device: str | sa.BindParameter[Any]) -> Condition:
    """The condition that a device may open this person's work: its visitor's, or a signed-in one's.

    In place of a device it takes a person's id, which holds that person alone.
    """
    token = sa.literal(device) if isinstance(device, str) else device
    signed_in = sa.select(devices.c.person).where(devices.c.device == token)
    return person.in_(sa.union_all(signed_in, sa.select(sa.cast(token, sa.Text))))


IS_STAFF = people.c.role != "student"  # among the people of a course
_IS_ENROLLED = (people.c.role == "student") & ~people.c.dropped
_STUDENTS_ON = Prepared(sa.select(people).where(held_by(people.c.id, DEVICE), _IS_ENROLLED))
_MILESTONES_ON = Prepared(
    MILESTONES.query.where(held_by(schema.milestones.c.person, DEVICE)).order_by("at")
)


def on(device: str) -> Condition:
    return held_by(people.c.id, device)


def holds(db: sa.Connection, device: str, person: str) -> bool:
    return device == person or bool(DEVICES.count(db, device=device, person=person))


def now_called(db: sa.Connection, device: str, person: str) -> str | None:
    """The id of a person whom the device holds, which a merge may have changed."""
    is_them = (devices.c.person == person) | (devices.c.signed_in_as == person)
    return next((each.person for each in DEVICES.all(db, is_them, device=device)), None)


def student_on(db: sa.Connection, device: str, course: str) -> Person | None:
    """The student of this course whom the device holds."""
    held = (Person(*row) for row in _STUDENTS_ON.rows(db, device=device))
    return next((each for each in held if each.course == course), None)


def milestones_on(db: sa.Connection, device: str) -> list[Milestone]:
    """The milestones of everybody whom the device holds, oldest first."""
    return [Milestone(*row) for row in _MILESTONES_ON.rows(db, device=device)]


def with_code(db: sa.Connection, code: str) -> Person | None:
    merged = sa.select(identifiers.c.person).filter_by(kind="code", value=code)
    own = sa.select(people.c.id).filter_by(code=code)
    return PEOPLE.first(db, people.c.id.in_(sa.union_all(own, merged)))


def doubles_in(db: sa.Connection, course: str) -> list[tuple[Person, Person]]:
    """Each newcomer who may be a double, after the student whom they may be."""
    doubles = schema.doubles.c
    is_named = people.c.id.in_(sa.union(sa.select(doubles.person), sa.select(doubles.other)))
    named = {each.id: each for each in PEOPLE.all(db, is_named, course=course)}
    return [(named[old], named[new]) for new, old in DOUBLES.all(db) if new in named]


def insert(db: sa.Connection, person: Person) -> None:
    PEOPLE.insert(db, person)


def add_device(db: sa.Connection, device: str, person: str) -> None:
    DEVICES.insert(db, Device(device, person, person))
