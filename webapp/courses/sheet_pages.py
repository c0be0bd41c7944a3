"""One student's work on one assignment, with their extension, excuse and any overrides."""

from functools import partial

from flask import Response, g, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines
from webapp.courses.grading import grades_of, regrade
from webapp.courses.pages import (
    ASSIGNMENT,
    STUDENT,
    Form,
    Line,
    Points,
    assistants,
    go,
    instructors,
    page,
    require_fresh,
)
from webapp.courses.parts import Task
from webapp.courses.progress import work_in
from webapp.courses.tries import tries_at
from webapp.drawing.numbers import counted
from webapp.storage import homework
from webapp.storage.grades import OVERRIDES, WAS_DUE, Override, send_again
from webapp.storage.schema import Assignment, Person, Sheet
from webapp.web.parsing import form_as

SHEET = ASSIGNMENT + STUDENT


class Overriding(Form):
    points: Points = Field(title="the points")
    reason: Line = Field(min_length=1, max_length=300, title="the reason")


def sheet_of(db: Connection, assignment: Assignment, student: Person) -> Sheet:
    return homework.SHEETS.one(
        db, "That student is being erased.", assignment=assignment.code, member=student.id
    )


@assistants.get(SHEET)
def sheet(db: Connection, assignment: Assignment, student: Person) -> str:
    own = sheet_of(db, assignment, student)
    work, answers = work_in(db, assignment, own)[own.id], homework.answers_of(db, own)
    tries = partial(tries_at, db, own)
    return page("sheet", work=work, grades=grades_of(work), tries_at=tries, answers=answers)


@instructors.post(SHEET + "/extension")
def make_exception(db: Connection, assignment: Assignment, student: Person) -> Response:
    """Sets an excuse or an extension. One in the past can forgive work that was late."""
    old = sheet_of(db, assignment, student)
    until = deadlines.from_field(request.form.get("until", ""), assignment.zone, "extension")
    new = old._replace(extension=until, excused="excused" in request.form)
    require_fresh((old.extension, old.excused), (until, new.excused))
    if until not in (None, old.extension) and not deadlines.Terms(assignment, new).extension:
        raise Refusal("An extension must be later than the class’s deadline.")
    homework.SHEETS.change(db, new._asdict(), id=new.id)
    regrade(db, assignment, new)
    if new.excused != old.excused:
        send_again(db, WAS_DUE, id=new.id)
    return go(".sheet", saved=1)


@instructors.post(SHEET + "/overrides/<slug>")
def override(db: Connection, assignment: Assignment, student: Person, task: Task) -> Response:
    asked = None if "remove" in request.form else form_as(Overriding)
    own = sheet_of(db, assignment, student)
    old = OVERRIDES.first(db, sheet=own.id, task=task.slug)
    require_fresh(old and old[2:4], asked and (asked.points, asked.reason))
    if asked is None:
        OVERRIDES.delete(db, sheet=own.id, task=task.slug)
    elif asked.points > task.out_of:
        raise Refusal(f"That task is worth {counted(task.out_of, 'point')}.")
    else:
        author, now = g.staff.name_in(assignment.course), deadlines.now()
        OVERRIDES.put(db, Override(own.id, task.slug, asked.points, asked.reason, author, now))
    regrade(db, assignment, own)
    return go(".sheet", saved=1)
