"""One student's work on one assignment, with their extension and any overrides."""

from flask import Blueprint, Response, abort, g, render_template, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines
from webapp.courses.forms import (
    Line,
    Points,
    TrimmedForm,
    assignment_in,
    form_as,
    go,
    require_fresh,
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
from webapp.web.database import store
from webapp.web.sign_in import open_to

blueprint = Blueprint(
    "sheets", __name__, url_prefix="/<course>/assignments/<code:code>/students/<member_id>"
)


class Overriding(TrimmedForm):
    points: Points = Field(title="the points")
    reason: Line = Field(min_length=1, max_length=300, title="the reason")


def sheet_in(db: Connection, course: str, code: str, member: str) -> tuple[Assignment, Sheet]:
    assignment = assignment_in(db, course, code)
    sheet = SHEETS.first(db, assignment=code, member=member, preview=False)
    return assignment, sheet or abort(404, "That student is not in this course.")


@blueprint.get("")
@open_to(Rank.ASSISTANT)
def show(course: str, code: str, member_id: str) -> str:
    with store().read() as db:
        assignment, sheet = sheet_in(db, course, code, member_id)
        tasks, progress = tasks_of(db, assignment), progress_of(db, sheet)
        return render_template(
            "courses/sheet.html",
            assignment=assignment,
            student=sheet,
            member=courses.member_called(db, course, member_id),
            tasks=tasks,
            progress=progress,
            grades=grades_on(db, assignment, sheet, progress),
            tries={part.slug: tries_at(db, sheet, part) for task in tasks for part in task.parts},
            answers=homework.answers_of(db, sheet),
        )


@blueprint.post("/extension")
@open_to(Rank.INSTRUCTOR)
def extend(course: str, code: str, member_id: str) -> Response:
    """Sets an extension. One in the past is allowed, since it can forgive work that was late."""
    typed, seen = request.form.get("until", ""), request.form.get("seen", "")

    def job(db: Connection) -> None:
        assignment, sheet = sheet_in(db, course, code, member_id)
        until = deadlines.from_field(typed, assignment.zone, "extension")
        require_fresh(seen, sheet.extension, until)
        deadlines.require_later(assignment, until)
        SHEETS.change(db, {"extension": until}, id=sheet.id)
        regrade(db, assignment, sheet._replace(extension=until))

    store().write(job)
    return go(".show", code=code, member_id=member_id, saved=1)


@blueprint.post("/<any(excuse, count):action>")
@open_to(Rank.INSTRUCTOR)
def excuse(course: str, code: str, member_id: str, action: str) -> Response:
    def job(db: Connection) -> None:
        _, sheet = sheet_in(db, course, code, member_id)
        SHEETS.change(db, {"excused": action == "excuse"}, id=sheet.id)
        grades.send_again(db, code, schema.grades.c.changes > 0, schema.grades.c.sheet == sheet.id)

    store().write(job)
    return go(".show", code=code, member_id=member_id, saved=1)


@blueprint.post("/overrides/<slug>")
@open_to(Rank.INSTRUCTOR)
def override(course: str, code: str, member_id: str, slug: str) -> Response:
    asked = None if "remove" in request.form else form_as(Overriding)
    author, seen = g.staff.name_in(course), request.form.get("seen", "")

    def job(db: Connection) -> None:
        assignment, sheet = sheet_in(db, course, code, member_id)
        task, old = task_in(db, assignment, slug), OVERRIDES.first(db, sheet=sheet.id, task=slug)
        require_fresh(seen, old and old[2:4], asked and (asked.points, asked.reason))
        if asked is None:
            OVERRIDES.delete(db, sheet=sheet.id, task=slug)
        elif asked.points > task.out_of:
            raise Refusal(f"That task is worth {counted(task.out_of, 'point')}.")
        else:
            OVERRIDES.put(
                db, Override(sheet.id, slug, asked.points, asked.reason, author, deadlines.now())
            )
        regrade(db, assignment, sheet)

    store().write(job)
    return go(".show", code=code, member_id=member_id, saved=1)
