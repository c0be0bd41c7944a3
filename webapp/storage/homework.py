"""Stored assignments and their students' work. The games themselves are in `games`."""

from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from webapp.storage.courses import BY_LINK, COURSES
from webapp.storage.deleting import in_portions
from webapp.storage.games import GAMES
from webapp.storage.people import PEOPLE
from webapp.storage.rows import On, Rows, fetch
from webapp.storage.schema import (
    Assignment,
    Sheet,
    WrittenAnswer,
    answers,
    assignments,
    attempts,
    attendance,
    games,
    milestones,
    overrides,
    people,
    sheets,
    students,
    tables,
)

VENUE = "homework"


ASSIGNMENTS = Rows(assignments, Assignment, assignments.c.created.desc())
SHEETS = Rows(sheets, Sheet)
ANSWERS = Rows(answers, WrittenAnswer)

IS_WRITTEN = answers.c.text != ""
_NOT_DROPPED = SHEETS.query.where(
    ~sa.exists().where(people.c.id == sheets.c.member, people.c.dropped)
).order_by(sheets.c.preview.desc())


def assignment_at(db: sa.Connection, code: str) -> Assignment:
    return ASSIGNMENTS.one(
        db, "There is no homework at this link. Check it against your course page.", code=code
    )


def assignments_in(db: sa.Connection, course: str) -> list[Assignment]:
    """Oldest first."""
    return ASSIGNMENTS.all(db, course=course)[::-1]


def on_offer_in(db: sa.Connection, course: str) -> list[Assignment]:
    """The assignments that a course's room may link to. With no course, those open to anyone."""
    return ASSIGNMENTS.all(db, course=course or COURSES.keys(BY_LINK))


def sheet_called(db: sa.Connection, code: str, sheet_id: str) -> Sheet:
    return SHEETS.one(db, "That student has gone.", assignment=code, id=sheet_id)


def sheet_on(db: sa.Connection, code: str, device: str) -> Sheet | None:
    """The device's preview, or else the sheet of the enrolled student whom it holds."""
    rows = fetch(db, _NOT_DROPPED, assignment=code, member=On(device))
    return Sheet(*rows[0]) if rows else None


def idle_joiners(
    db: sa.Connection, course: str, most: int | None = None, **columns: object
) -> Sequence[str]:
    """The ids of those who joined by a link and have done nothing since, oldest first."""
    owners = games.c.player, attempts.c.player, students.c.player, tables.c.player
    records = milestones.c.person, attendance.c.person
    has_work = [sa.exists().where(each == people.c.id) for each in (*owners, *records)]
    is_used = sa.or_(
        sheets.c.extension.is_not(None),
        sheets.c.excused,
        sa.exists().where(answers.c.student_id == sheets.c.id, IS_WRITTEN),
        sa.exists().where(overrides.c.sheet == sheets.c.id),
    )
    has_work.append(sa.exists().where(sheets.c.member == people.c.id, is_used))
    query = PEOPLE.keys(people.c.origin != "", ~sa.or_(*has_work), course=course, **columns)
    return db.scalars(query.order_by(people.c.joined).limit(most)).all()


def listed(ids: sa.ColumnElement[str]) -> sa.ColumnElement[str]:
    """A group's IDs as one string, which costs far less to fetch than a row for each."""
    return sa.func.aggregate_strings(ids, " ")


def answers_of(db: sa.Connection, student: Sheet) -> dict[str, str]:
    """The student's written answers, by task."""
    return {each.task: each.text for each in ANSWERS.all(db, student_id=student.id) if each.text}


def answer_of(db: sa.Connection, student: Sheet, task: str) -> WrittenAnswer:
    return ANSWERS.first(db, student_id=student.id, task=task) or WrittenAnswer(
        student.id, task, ""
    )


def games_of(student: Sheet) -> dict[str, Any]:
    """The column values that pick out this student's games."""
    return {"venue": VENUE, "venue_id": student.assignment, "entrant": student.id}


def end_previews(db: sa.Connection, /, **columns: object) -> None:
    for sheet in SHEETS.all(db, preview=True, **columns):
        delete_sheet(db, sheet)


def delete_sheet(db: sa.Connection, student: Sheet) -> None:
    GAMES.delete(db, **games_of(student))
    SHEETS.delete(db, id=student.id)


@in_portions
def delete_assignment(db: sa.Connection, code: str) -> Iterator[object]:
    yield from GAMES.delete_each(db, venue=VENUE, venue_id=code)
    yield from SHEETS.delete_each(db, assignment=code)
    ASSIGNMENTS.delete(db, code=code)
