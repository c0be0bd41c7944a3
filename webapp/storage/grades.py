"""Stored marking in a course, and each sheet's total."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from webapp.storage.homework import IS_WRITTEN, listed
from webapp.storage.rows import Rows, fetch, narrowed
from webapp.storage.schema import (
    Assignment,
    Condition,
    HandIn,
    Mark,
    Override,
    RubricItem,
    answers,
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

WAS_DUE = sheets.c.changes > 0  # to the LMS, at some time
UNSENT = sheets.c.changes > sheets.c.sent
SET_TOTAL = sheets.update().filter_by(id=sa.bindparam("which"))
_POINTS = sa.case((~sheets.c.excused, sheets.c.points))
_TOTALS = sa.select(sheets.c.member, sheets.c.assignment, _POINTS)
_IS_MARKED = marks.c.outdated.is_(sa.false()).label("is_marked")


def _of_enrolled(*columns: Any) -> Any:
    is_enrolled = (people.c.id == sheets.c.member) & ~people.c.dropped
    return sa.select(*columns).join_from(sheets, people, is_enrolled)


def points_in(db: sa.Connection, **columns: object) -> Points:
    return {(member, code): value for member, code, value in fetch(db, _TOTALS, **columns)}


def summaries_in(db: sa.Connection, course: str) -> dict[str, Sequence[Any]]:
    """Each assignment's mean without the excused, and how many scores could not be sent."""
    failing = sa.func.count().filter(sheets.c.failures > 0)
    query = _of_enrolled(sheets.c.assignment, sa.func.avg(_POINTS), failing)
    rows = db.execute(query.where(people.c.course == course).group_by(sheets.c.assignment))
    return {code: figures for code, *figures in rows}


def reached_in(db: sa.Connection, code: str) -> dict[str, set[str]]:
    """The enrolled students' sheets that have a hand-in, for each part."""
    part = hand_ins.c.part
    query = _of_enrolled(part, listed(sheets.c.id)).join(hand_ins).group_by(part)
    rows = db.execute(query.where(sheets.c.assignment == code))
    return {slug: set(ids.split()) for slug, ids in rows}


def _written(code: str, *columns: Any) -> Any:
    """A query of the enrolled students' answers, with any marks."""
    its_mark = (marks.c.sheet == sheets.c.id) & (marks.c.task == answers.c.task)
    query = _of_enrolled(*columns).join(answers).outerjoin(marks, its_mark)
    return query.where(sheets.c.assignment == code, IS_WRITTEN)


def marking_counts(db: sa.Connection, assignment: Assignment) -> dict[str, tuple[int, int]]:
    """How many of each task's answers could earn points and wait for a mark, and how many exist."""
    worthy = [task for task, plan in assignment.plans.items() if plan.answer_points]
    waiting = sa.func.count().filter(~_IS_MARKED, answers.c.task.in_(worthy))
    query = _written(assignment.code, answers.c.task, waiting, sa.func.count())
    return {task: (left, total) for task, left, total in db.execute(query.group_by(answers.c.task))}


def to_mark(db: sa.Connection, code: str, task: str) -> Sequence[Any]:
    """Each answer's sheet `id`, whether it `is_marked`, and the items that are `ticked`."""
    ticked = sa.func.coalesce(marks.c["items"], "").label("ticked")
    query = _written(code, sheets.c.id, _IS_MARKED, ticked).where(answers.c.task == task)
    return db.execute(query.order_by(sheets.c.id)).all()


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
) -> Sequence[Any]:
    """The sheets whose scores the LMS lacks, each with its student's `name` and any `lms_user`."""
    query = _of_enrolled(sheets, people.c.name, people.c.lms_user).order_by(sheets.c.retry_at)
    return db.execute(query.where(sheets.c.assignment == code, UNSENT, *where).limit(most)).all()


def send_again(db: sa.Connection, *where: Condition, **columns: object) -> None:
    again = sheets.update().values(changes=sheets.c.changes + 1, retry_at=0)
    db.execute(narrowed(again, columns, *where))
