"""Merging two students of a course, after a page that shows what would come of it."""

from flask import Response
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.grade_tables import graded_in
from webapp.courses.pages import STUDENT, instructors, page, student_in
from webapp.people import merging
from webapp.storage import grades
from webapp.storage.people import DOUBLES, PEOPLE, Person
from webapp.web.database import store
from webapp.web.pages import see_other

MERGE = STUDENT + "/merge/<other_id>"


def merge_students(db: Connection, course: str, kept_id: str, other_id: str) -> None:
    """A write job: merge the other student into the kept one."""
    kept, other = student_in(db, course, kept_id), student_in(db, course, other_id)
    if kept == other:
        raise Refusal("Choose two different students.")
    if kept.dropped:
        raise Refusal("Enrol this student again before you merge another into them.")
    merging.merge(db, kept, other.id)
    if other.lms_user and not kept.lms_user:  # the LMS has the other's totals
        grades.send_again(db, member=kept.id)


@instructors.get(MERGE)
def compare(course: str, member_id: str, other_id: str) -> str:
    """Shows each of the two students, and then the one whom a merge would leave."""

    def standing(db: Connection, who: str) -> tuple[Person, grades.Points]:
        return student_in(db, course, who), grades.points_in(db, member=who)

    def trial(db: Connection) -> list[object]:
        before = standing(db, member_id), standing(db, other_id)
        with db.begin_nested() as savepoint:
            merge_students(db, course, member_id, other_id)
            after = standing(db, member_id)
            savepoint.rollback()
        return [*before, after]

    assignments = store().fetch(graded_in, course)
    return page("confirm_merge", standings=store().write(trial), assignments=assignments)


@instructors.post(MERGE + "/apart")
def keep_apart(db: Connection, student: Person, other_id: str) -> Response:
    DOUBLES.delete(db, other=student.id, person=other_id)
    return see_other(".students", saved=1)


@instructors.post(MERGE)
def merge(db: Connection, course: str, member_id: str, other_id: str) -> Response:
    if PEOPLE.count(db, id=other_id):  # after a double click there is none left
        merge_students(db, course, member_id, other_id)
    return see_other(".student", saved=1)
