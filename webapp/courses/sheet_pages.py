"""One student's work on one assignment, with their extension, excuse and any overrides."""

from flask import Response, abort, g, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines
from webapp.courses.grading import grades_on, regrade
from webapp.courses.pages import (
    ASSIGNMENT,
    STUDENT,
    Form,
    Line,
    Points,
    assistants,
    form_as,
    go,
    instructors,
    page,
    require_fresh,
)
from webapp.courses.parts import Task
from webapp.courses.progress import progress_of
from webapp.courses.tasks import tasks_of
from webapp.courses.tries import tries_at
from webapp.drawing.numbers import counted
from webapp.storage import homework
from webapp.storage.grades import OVERRIDES, WAS_DUE, Override, send_again
from webapp.storage.schema import Assignment, Person, Sheet

SHEET = ASSIGNMENT + STUDENT


class Overriding(Form):
    points: Points = Field(title="the points")
    reason: Line = Field(min_length=1, max_length=300, title="the reason")


def sheet_of(db: Connection, assignment: Assignment, student: Person) -> Sheet:
    found = homework.SHEETS.first(db, assignment=assignment.code, member=student.id)
    return found or abort(404, "That student is being erased.")


@assistants.get(SHEET)
def sheet(db: Connection, assignment: Assignment, student: Person) -> str:
    own = sheet_of(db, assignment, student)
    tasks, progress = tasks_of(db, assignment), progress_of(db, own)
    return page(
        "sheet",
        sheet=own,
        tasks=tasks,
        progress=progress,
        grades=grades_on(db, assignment, own, progress),
        tries={part.slug: tries_at(db, own, part) for task in tasks for part in task.parts},
        answers=homework.answers_of(db, own),
    )


@instructors.post(SHEET + "/extension")
def make_exception(db: Connection, assignment: Assignment, student: Person) -> Response:
    """Sets an excuse or an extension. One in the past can forgive work that was late."""
    old = sheet_of(db, assignment, student)
    until = deadlines.from_field(request.form.get("until", ""), assignment.zone, "extension")
    new = old._replace(extension=until, excused="excused" in request.form)
    require_fresh(old, new)
    if until not in (None, old.extension) and not deadlines.extension_of(assignment, new):
        raise Refusal("An extension must be later than the class’s deadline.")
    homework.SHEETS.change(db, new._asdict(), id=new.id)
    regrade(db, assignment, new)
    if new.excused != old.excused:
        send_again(db, WAS_DUE, sheet=new.id)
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
