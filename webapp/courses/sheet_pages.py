"""One student's work on one assignment, with their extension, excuse and any overrides."""

from flask import Blueprint, Response, abort, g, render_template, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines
from webapp.courses.forms import (
    Line,
    Points,
    TrimmedForm,
    form_as,
    go,
    require_fresh,
    with_assignment,
)
from webapp.courses.grading import grades_on, regrade
from webapp.courses.progress import progress_of
from webapp.courses.tasks import task_in, tasks_of
from webapp.courses.tries import tries_at
from webapp.drawing.numbers import counted
from webapp.people.staff import Rank
from webapp.storage import courses, grades, homework, schema
from webapp.storage.grades import OVERRIDES, Override
from webapp.storage.homework import SHEETS, Assignment, Sheet
from webapp.web.sign_in import open_to

blueprint = Blueprint(
    "sheets", __name__, url_prefix="/<course>/assignments/<code:code>/students/<member_id>"
)


class Overriding(TrimmedForm):
    points: Points = Field(title="the points")
    reason: Line = Field(min_length=1, max_length=300, title="the reason")


def sheet_in(db: Connection, assignment: Assignment, member: str) -> Sheet:
    sheet = SHEETS.first(db, assignment=assignment.code, member=member, preview=False)
    return sheet or abort(404, "That student is not in this course.")


@blueprint.get("")
@open_to(Rank.ASSISTANT)
@with_assignment
def show(db: Connection, assignment: Assignment, member_id: str) -> str:
    sheet = sheet_in(db, assignment, member_id)
    tasks, progress = tasks_of(db, assignment), progress_of(db, sheet)
    return render_template(
        "courses/sheet.html",
        assignment=assignment,
        student=sheet,
        member=courses.member_called(db, assignment.course, member_id),
        tasks=tasks,
        progress=progress,
        grades=grades_on(db, assignment, sheet, progress),
        tries={part.slug: tries_at(db, sheet, part) for task in tasks for part in task.parts},
        answers=homework.answers_of(db, sheet),
    )


@blueprint.post("/extension")
@open_to(Rank.INSTRUCTOR)
@with_assignment
def make_exception(db: Connection, assignment: Assignment, member_id: str) -> Response:
    """Sets an excuse or an extension. One in the past can forgive work that was late."""
    old, form = sheet_in(db, assignment, member_id), request.form
    until = deadlines.from_field(form.get("until", ""), assignment.zone, "extension")
    new = old._replace(extension=until, excused="excused" in form)
    require_fresh(form.get("seen", ""), old, new)
    if until not in (None, old.extension) and not deadlines.extension_of(assignment, new):
        raise Refusal("An extension must be later than the class’s deadline.")
    SHEETS.change(db, new._asdict(), id=new.id)
    regrade(db, assignment, new)
    if new.excused != old.excused:
        was_due = schema.grades.c.changes > 0
        grades.send_again(db, assignment.code, was_due, schema.grades.c.sheet == new.id)
    return go(".show", saved=1)


@blueprint.post("/overrides/<slug>")
@open_to(Rank.INSTRUCTOR)
@with_assignment
def override(db: Connection, assignment: Assignment, member_id: str, slug: str) -> Response:
    asked = None if "remove" in request.form else form_as(Overriding)
    sheet, task = sheet_in(db, assignment, member_id), task_in(db, assignment, slug)
    old, wanted = (
        OVERRIDES.first(db, sheet=sheet.id, task=slug),
        asked and (asked.points, asked.reason),
    )
    require_fresh(request.form.get("seen", ""), old and old[2:4], wanted)
    if asked is None:
        OVERRIDES.delete(db, sheet=sheet.id, task=slug)
    elif asked.points > task.out_of:
        raise Refusal(f"That task is worth {counted(task.out_of, 'point')}.")
    else:
        author, now = g.staff.name_in(assignment.course), deadlines.now()
        OVERRIDES.put(db, Override(sheet.id, slug, asked.points, asked.reason, author, now))
    regrade(db, assignment, sheet)
    return go(".show", saved=1)
