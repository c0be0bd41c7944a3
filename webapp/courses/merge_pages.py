"""Merging two students of a course, after a page that shows what would come of it."""

from typing import NamedTuple

from flask import Blueprint, Response, render_template
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.forms import go
from webapp.courses.grade_tables import graded_in
from webapp.courses.people_pages import student_called
from webapp.people.merging import merge
from webapp.people.staff import Rank
from webapp.storage import grades, schema
from webapp.storage.people import DOUBLES, PEOPLE, Person
from webapp.web.database import store
from webapp.web.sign_in import open_to

blueprint = Blueprint("merge_pages", __name__, url_prefix="/<course>/students/<member_id>/merge")


class Standing(NamedTuple):
    person: Person
    points: dict[str, float | None]  # by assignment


class Undone(Exception):
    """Ends a write job, so that its merge is rolled back."""

    def __init__(self, standings: list[Standing]) -> None:
        self.standings = standings


def standing_of(db: Connection, course: str, member_id: str) -> Standing:
    points = grades.points_in(db, course, [member_id])
    by_code = {code: total for (_, code), total in points.items()}
    return Standing(student_called(db, course, member_id), by_code)


def merge_students(db: Connection, course: str, kept_id: str, other_id: str) -> None:
    """A write job: merge the other student into the kept one."""
    kept, other = student_called(db, course, kept_id), student_called(db, course, other_id)
    if kept == other:
        raise Refusal("Choose two different students.")
    if kept.dropped:
        raise Refusal("Enrol this student again before you merge another into them.")
    merge(db, kept, other.id)
    if other.lms_user and not kept.lms_user:  # the LMS has the other's totals
        again = {"changes": schema.grades.c.changes + 1, "retry_at": 0}
        db.execute(schema.grades.update().filter_by(member=kept.id).values(again))


def previewed(course: str, kept_id: str, other_id: str) -> list[Standing]:
    """Each of the two students, and then the one that a merge would leave. Nothing is changed."""

    def job(db: Connection) -> list[Standing]:
        before = [standing_of(db, course, each) for each in (kept_id, other_id)]
        merge_students(db, course, kept_id, other_id)
        raise Undone([*before, standing_of(db, course, kept_id)])

    try:
        return store().write(job)
    except Undone as undone:
        return undone.standings


@blueprint.get("/<other_id>")
@open_to(Rank.INSTRUCTOR)
def preview(course: str, member_id: str, other_id: str) -> str:
    return render_template(
        "courses/confirm_merge.html",
        standings=previewed(course, member_id, other_id),
        assignments=store().fetch(graded_in, course),
    )


@blueprint.post("/<other_id>/apart")
@open_to(Rank.INSTRUCTOR)
def keep_apart(course: str, member_id: str, other_id: str) -> Response:
    def job(db: Connection) -> None:
        DOUBLES.delete(db, other=student_called(db, course, member_id).id, person=other_id)

    store().write(job)
    return go("courses.people.students", saved=1)


@blueprint.post("/<other_id>")
@open_to(Rank.INSTRUCTOR)
def confirm(course: str, member_id: str, other_id: str) -> Response:
    def job(db: Connection) -> None:
        if PEOPLE.count(db, id=other_id):  # after a double click there is none left
            merge_students(db, course, member_id, other_id)

    store().write(job)
    return go("courses.people.student", saved=1)
