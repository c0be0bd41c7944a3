"""Stored courses, who is in them, and the learning management systems that they use."""

import sqlalchemy as sa

from webapp.storage.people import PEOPLE, Person
from webapp.storage.rows import Rows
from webapp.storage.schema import (
    Course,
    Nonce,
    Pairing,
    Platform,
    courses,
    nonces,
    pairings,
    platforms,
)

COURSES = Rows(courses, Course, courses.c.created.desc())
PAIRINGS = Rows(pairings, Pairing)
PLATFORMS = Rows(platforms, Platform, platforms.c.site)
NONCES = Rows(nonces, Nonce)

BY_LINK = courses.c.asks_for != ""  # students can join it by typing a name


def course_called(db: sa.Connection, course: str) -> Course:
    return COURSES.one(db, "There is no such course. It may have been erased.", id=course)


def students_of(db: sa.Connection, /, course: str, **columns: object) -> list[Person]:
    return PEOPLE.all(db, course=course, role="student", **columns)
