"""An assignment of a course: its dates, its preview, and the release of its marks."""

import time

from flask import Blueprint, Response, g, render_template, request, url_for
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines, enrolment
from webapp.courses.forms import (
    Line,
    TrimmedForm,
    form_as,
    go,
    require_fresh,
    require_sure,
    with_assignment,
)
from webapp.courses.grading import extended_in, regrade
from webapp.courses.tasks import out_of, tasks_of
from webapp.people.browser import current_device
from webapp.people.codes import new_code
from webapp.people.staff import Rank
from webapp.storage import courses, grades, homework, people, rooms, schema
from webapp.storage.courses import Course
from webapp.storage.grades import RUBRIC_ITEMS
from webapp.storage.homework import ASSIGNMENTS, SHEETS, Assignment, Sheet
from webapp.storage.keys import new_token
from webapp.web.addresses import homework_link
from webapp.web.database import store
from webapp.web.pages import go_to
from webapp.web.sign_in import open_to
from webapp.web.submissions import submission_id
from webapp.web.typed_numbers import TypedNumber, TypedWholeNumber

blueprint = Blueprint("assignments", __name__, url_prefix="/<course>/assignments")

MOST_ASSIGNMENTS, MOST_LATE_DAYS, MOST_CHECKS = 60, 120, 20
CODE_LENGTH = 8


class Title(TrimmedForm):
    title: Line = Field(min_length=1, max_length=80, title="the title")


class DatesAndRules(Title):
    opens: str = ""
    deadline: str = ""
    late_days: TypedWholeNumber = Field(0, ge=0, le=MOST_LATE_DAYS, title="the days of late work")
    penalty: TypedNumber = Field(0, ge=0, le=100, title="the penalty")
    hints: bool = False
    checks: TypedWholeNumber = Field(0, ge=0, le=MOST_CHECKS, title="the checks")
    slip_cost: TypedNumber = Field(0, ge=0, le=100, title="the cost of a slip")


def redraw_slides(db: Connection) -> None:
    """Redraws the rooms that show a slide, since one may link to the newest homework."""
    rooms.change_all_showing(db, "slide")


def add(db: Connection, assignment: Assignment) -> None:
    if ASSIGNMENTS.count(db, code=assignment.code):
        return
    courses.course_called(db, assignment.course)
    if ASSIGNMENTS.count(db, course=assignment.course) >= MOST_ASSIGNMENTS:
        raise Refusal(f"A course may have {MOST_ASSIGNMENTS} assignments.")
    ASSIGNMENTS.insert(db, assignment)
    enrolment.give_sheets(db, assignment, courses.students_of(db, assignment.course))


def copy_into(db: Connection, old: Assignment, course: Course) -> None:
    """Copies an assignment and its rubrics, as a draft with no dates."""
    code = new_code(CODE_LENGTH)
    copy = old._replace(code=code, course=course.id, zone=course.zone)
    add(db, copy._replace(opens=None, deadline=None, released=False, line_item=""))
    items = RUBRIC_ITEMS.all(db, assignment=old.code)
    RUBRIC_ITEMS.insert_all(db, (each._replace(id=new_token(), assignment=code) for each in items))


@blueprint.post("")
@open_to(Rank.INSTRUCTOR)
def create(course: str) -> Response:
    title, code = form_as(Title).title, new_code(CODE_LENGTH, submission_id())
    draft = Assignment(code, title, (), g.course.zone, True, time.time(), None, course, code)
    store().write(add, draft._replace(plans={}))
    return go("courses.task_editor.show", code=code)


@blueprint.get("/<code:code>")
@open_to(Rank.ASSISTANT)
@with_assignment
def show(db: Connection, assignment: Assignment) -> str:
    return render_template(
        "courses/assignment.html",
        doubles=people.doubles_in(db, assignment.course),
        assignment=assignment,
        tasks=tasks_of(db, assignment),
        marking=grades.marking_counts(db, assignment),
        extended=extended_in(db, assignment),
        link=homework_link(assignment.code),
        unsent=grades.unsent(db, assignment.code) if assignment.line_item else [],
        settings=settings_of(assignment),
    )


def settings_of(assignment: Assignment) -> DatesAndRules:
    dates = {
        name: deadlines.as_field(getattr(assignment, name), assignment.zone)
        for name in ("opens", "deadline")
    }
    return DatesAndRules.model_validate(assignment._asdict() | dates)


def store_changes(db: Connection, assignment: Assignment, **changes: object) -> None:
    ASSIGNMENTS.change(db, changes, code=assignment.code)
    changed = homework.assignment_at(db, assignment.code)
    if changed.opens is not None and not changed.tasks:
        raise Refusal("An assignment that is not a draft needs at least one task.")
    regrade(db, changed)
    if out_of(changed) != out_of(assignment):
        grades.send_again(db, changed.code, schema.grades.c.changes > 0)
    redraw_slides(db)


@blueprint.post("/<code:code>")
@open_to(Rank.INSTRUCTOR)
@with_assignment
def change(db: Connection, assignment: Assignment) -> Response:
    asked, opening_now = form_as(DatesAndRules), "now" in request.form
    opens = deadlines.from_field(asked.opens, assignment.zone, "opening time")
    deadline = deadlines.from_field(asked.deadline, assignment.zone)
    if opening_now:
        opens = deadlines.now() // 60 * 60
    asked.opens = deadlines.as_field(opens, assignment.zone)
    require_fresh(request.form.get("seen", ""), settings_of(assignment), asked)
    if opens and deadline and deadline <= opens:
        when = "now, since it is to open now" if opening_now else "the opening time"
        raise Refusal(f"The deadline must be later than {when}.")
    if asked.penalty and not asked.late_days:
        raise Refusal("A penalty needs some days for which late work is taken.")
    if deadline != assignment.deadline:
        deadlines.require_ahead(deadline, "passed" in request.form)
    store_changes(db, assignment, **asked.model_dump() | {"opens": opens, "deadline": deadline})
    return go(".show", saved=1)


@blueprint.post("/<code:code>/<any(release, withhold):action>")
@open_to(Rank.INSTRUCTOR)
@with_assignment
def release(db: Connection, assignment: Assignment, action: str) -> Response:
    if assignment.released != (released := action == "release"):
        store_changes(db, assignment, released=released)
        grades.send_again(db, assignment.code, schema.grades.c.changes >= (0 if released else 1))
    return go(".show")


@blueprint.post("/<code:code>/preview")
@open_to(Rank.ASSISTANT)
@with_assignment
def preview(db: Connection, assignment: Assignment) -> Response:
    """Opens the assignment as a student sees it. Each time deals the tasks afresh."""
    code, player = assignment.code, current_device()
    if not assignment.tasks:
        raise Refusal("Add a task first.")
    homework.end_previews(db, assignment=code, member=player)
    SHEETS.insert(db, Sheet(new_token(), code, new_token(), None, player, preview=True))
    return go_to(url_for("homework.entrance.show", code=code))


@blueprint.post("/<code:code>/preview/end")
@open_to(Rank.ASSISTANT)
@with_assignment
def end_preview(db: Connection, assignment: Assignment) -> Response:
    homework.end_previews(db, assignment=assignment.code, member=current_device())
    return go(".show")


@blueprint.post("/<code:code>/delete")
@open_to(Rank.INSTRUCTOR)
def delete(course: str, code: str) -> Response:
    require_sure()
    if store().fetch(ASSIGNMENTS.count, course=course, code=code):
        store().erase(homework.delete_assignment, code)
        store().write(redraw_slides)
    return go("courses.pages.show")
