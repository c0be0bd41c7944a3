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
    instructors,
    page,
    require_fresh,
)
from webapp.courses.parts import Task
from webapp.courses.progress import work_on
from webapp.courses.tries import tries_at
from webapp.drawing.numbers import counted
from webapp.storage import homework
from webapp.storage.grades import OVERRIDES, WAS_DUE, Override, send_again
from webapp.storage.schema import Assignment, Sheet
from webapp.web.pages import see_other
from webapp.web.parsing import form_as

SHEET = ASSIGNMENT + STUDENT


class Overriding(Form):
    points: Points = Field(title="the points")
    reason: Line = Field(min_length=1, max_length=300, title="the reason")


@assistants.get(SHEET)
def sheet(db: Connection, assignment: Assignment, own_sheet: Sheet) -> str:
    work, tries = work_on(db, assignment, own_sheet), partial(tries_at, db, own_sheet)
    return page("sheet", work=work, grades=grades_of(work), tries_at=tries)


@instructors.post(SHEET + "/extension")
def make_exception(db: Connection, assignment: Assignment, own_sheet: Sheet) -> Response:
    """Sets an excuse or an extension. One in the past can forgive work that was late."""
    until = deadlines.from_field(request.form.get("until", ""), assignment.zone, "extension")
    new = own_sheet._replace(extension=until, excused="excused" in request.form)
    require_fresh((own_sheet.extension, own_sheet.excused), (until, new.excused))
    if until not in (None, own_sheet.extension) and not deadlines.Terms(assignment, new).extension:
        raise Refusal("An extension must be later than the class’s deadline.")
    homework.SHEETS.change(db, new._asdict(), id=new.id)
    regrade(db, assignment, new)
    if new.excused != own_sheet.excused:
        send_again(db, WAS_DUE, id=new.id)
    return see_other(".sheet", saved=1)


@instructors.post(SHEET + "/overrides/<slug>")
def override(db: Connection, assignment: Assignment, own_sheet: Sheet, task: Task) -> Response:
    asked = None if "remove" in request.form else form_as(Overriding)
    old = OVERRIDES.first(db, sheet=own_sheet.id, task=task.slug)
    require_fresh(old and old[2:4], asked and (asked.points, asked.reason))
    if asked is None:
        OVERRIDES.delete(db, sheet=own_sheet.id, task=task.slug)
    elif asked.points > task.out_of:
        raise Refusal(f"That task is worth {counted(task.out_of, 'point')}.")
    else:
        author, now = g.staff.name_in(assignment.course), deadlines.now()
        OVERRIDES.put(
            db, Override(own_sheet.id, task.slug, asked.points, asked.reason, author, now)
        )
    regrade(db, assignment, own_sheet)
    return see_other(".sheet", saved=1)
