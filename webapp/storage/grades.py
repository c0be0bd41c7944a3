"""Stored marking in a course, and each sheet's total."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from webapp.storage.rows import Rows
from webapp.storage.schema import (
    Assignment,
    Condition,
    Grade,
    HandIn,
    Mark,
    Override,
    RubricItem,
    answers,
    assignments,
    grades,
    hand_ins,
    marks,
    overrides,
    people,
    rubric_items,
    sheets,
)

Points = dict[tuple[str, str], float | None]  # by member and assignment. None is an excuse


HAND_INS = Rows(hand_ins, HandIn)
RUBRIC_ITEMS = Rows(rubric_items, RubricItem, rubric_items.c.position)
MARKS = Rows(marks, Mark)
OVERRIDES = Rows(overrides, Override)
GRADES = Rows(grades, Grade)

WAS_DUE = grades.c.changes > 0  # to the LMS, at some time
UNSENT = grades.c.changes > grades.c.sent
_ENROLLED = (people.c.id == sheets.c.member) & ~people.c.dropped
_HAS_GRADE = (people.c.id == grades.c.member) & ~people.c.dropped
_IS_MARKED = marks.c.outdated.is_(sa.false())
HAS_NO_TOTAL = ~sa.exists().where(grades.c.sheet == sheets.c.id)
SET_TOTAL = grades.update().filter_by(sheet=sa.bindparam("which"))


def points_in(db: sa.Connection, course: str, only: Collection[str] | None = None) -> Points:
    codes = sa.select(assignments.c.code).filter_by(course=course)

    def rows(table: sa.Table, points: sa.ColumnElement[Any], *where: Condition) -> Points:
        query = sa.select(table.c.member, table.c.assignment, points).where(*where)
        query = query.where(table.c.assignment.in_(codes))
        found = db.execute(query if only is None else query.where(table.c.member.in_(only)))
        return {(member, code): value for member, code, value in found.all()}

    return rows(grades, grades.c.points) | rows(sheets, sa.null(), sheets.c.excused)


def summaries_in(db: sa.Connection, course: str) -> dict[str, tuple[float | None, int]]:
    """Each assignment's mean without the excused, and how many scores could not be sent."""
    codes = sa.select(assignments.c.code).filter_by(course=course)
    excused = sa.select(sheets.c.id).where(sheets.c.assignment.in_(codes), sheets.c.excused)
    mean = sa.func.avg(grades.c.points).filter(grades.c.sheet.not_in(excused))
    query = sa.select(grades.c.assignment, mean, sa.func.count().filter(grades.c.failures > 0))
    query = query.join(people, _HAS_GRADE).where(grades.c.assignment.in_(codes))
    return {row[0]: (row[1], row[2]) for row in db.execute(query.group_by(grades.c.assignment))}


def _written(code: str, *columns: sa.ColumnElement[Any]) -> "sa.Select[*tuple[Any, ...]]":
    """A query of the enrolled students' answers, with any marks."""
    its_mark = (marks.c.sheet == answers.c.student_id) & (marks.c.task == answers.c.task)
    query = (
        sa.select(*columns)
        .select_from(answers)
        .join(sheets)
        .filter_by(assignment=code)
        .join(people, _ENROLLED)
    )
    return query.outerjoin(marks, its_mark).where(answers.c.text != "")


def marking_counts(db: sa.Connection, assignment: Assignment) -> dict[str, tuple[int, int]]:
    """How many of each task's answers could earn points and wait for a mark, and how many exist."""
    worthy = [task for task, plan in assignment.plans.items() if plan.answer_points]
    waiting = sa.func.count().filter(~_IS_MARKED, answers.c.task.in_(worthy))
    query = _written(assignment.code, answers.c.task, waiting, sa.func.count())
    return {task: (left, total) for task, left, total in db.execute(query.group_by(answers.c.task))}


def to_mark(db: sa.Connection, code: str, task: str) -> Sequence[Any]:
    """Each answer's sheet `id`, whether it `is_marked`, and the items that are `ticked`."""
    ticked = sa.func.coalesce(marks.c["items"], "").label("ticked")
    query = _written(code, sheets.c.id, _IS_MARKED.label("is_marked"), ticked)
    return db.execute(query.where(answers.c.task == task).order_by(sheets.c.id)).all()


def answers_to(db: sa.Connection, code: str, task: str, limit: int, offset: int) -> Sequence[Any]:
    """Each student's id, name, text and lot, in order of name."""
    query = _written(code, people.c.id, people.c.name, answers.c.text, sheets.c.lot)
    query = query.where(answers.c.task == task).order_by(people.c.name_key, people.c.id)
    return db.execute(query.limit(limit).offset(offset)).all()


def remove_item(db: sa.Connection, item: str) -> None:
    """Deletes a rubric item. An answer that had no other goes back to the unmarked ones."""
    RUBRIC_ITEMS.delete(db, id=item)
    left = sa.func.trim(sa.func.replace(marks.c["items"], item, ""))
    used = marks.update().where(marks.c["items"].contains(item, autoescape=True))
    db.execute(used.values(items=left, outdated=marks.c.outdated | (left == "")))


def unsent(
    db: sa.Connection, code: str, *where: Condition, most: int | None = None
) -> Sequence["sa.Row[Any]"]:
    """The grades that the LMS lacks, each with its student's `name` and any `lms_user`."""
    query = sa.select(grades, people.c.name, people.c.lms_user).join(people, _HAS_GRADE)
    query = query.where(grades.c.assignment == code, UNSENT, *where)
    return db.execute(query.order_by(grades.c.retry_at).limit(most)).all()


def send_again(db: sa.Connection, *where: Condition, **columns: object) -> None:
    again = grades.update().values(changes=grades.c.changes + 1, retry_at=0)
    db.execute(again.filter_by(**columns).where(*where))
