"""An assignment of a course: its dates, its preview, and the release of its marks."""

import time

from flask import Response, g, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines, enrolment
from webapp.courses.grading import extended_in, regrade
from webapp.courses.pages import (
    ASSIGNMENT,
    Titled,
    assistants,
    instructors,
    page,
    require_fresh,
    require_sure,
)
from webapp.courses.tasks import tasks_of
from webapp.people.browser import current_device
from webapp.people.codes import new_code
from webapp.storage import courses, grades, homework, people, rooms
from webapp.storage.homework import ASSIGNMENTS, SHEETS, Assignment, Sheet
from webapp.storage.keys import new_token
from webapp.web.addresses import homework_link
from webapp.web.database import store
from webapp.web.pages import see_other
from webapp.web.parsing import form_as
from webapp.web.submissions import submission_id
from webapp.web.typed_numbers import TypedNumber, TypedWholeNumber

MOST_ASSIGNMENTS = 60
CODE_LENGTH = 8


class DatesAndRules(Titled):
    opens: deadlines.TypedMoment = Field("", title="the opening time")
    deadline: deadlines.TypedMoment = Field("", title="the deadline")
    late_days: TypedWholeNumber = Field(0, ge=0, le=120, title="the days of late work")
    penalty: TypedNumber = Field(0, ge=0, le=100, title="the per cent lost each day")
    checks: TypedWholeNumber = Field(0, ge=0, le=20, title="the checks for a question")
    slip_cost: TypedNumber = Field(0, ge=0, le=100, title="the per cent lost each slip")
    hints: bool = False


def redraw_slides(db: Connection) -> None:
    """Redraws the rooms that show a slide, since one may link to the newest homework."""
    rooms.change_all_showing(db, "slide")


def draft_of(title: str, course: str, zone: str, seed: str) -> Assignment:
    """An assignment with no tasks or dates. The same seed gives the same code."""
    code = new_code(CODE_LENGTH, seed)
    return Assignment(code, title, (), zone, True, time.time(), None, course, code)


def add(db: Connection, assignment: Assignment) -> None:
    if ASSIGNMENTS.count(db, code=assignment.code):
        return
    courses.course_called(db, assignment.course)
    if ASSIGNMENTS.count(db, course=assignment.course) >= MOST_ASSIGNMENTS:
        raise Refusal(f"A course may have {MOST_ASSIGNMENTS} assignments.")
    ASSIGNMENTS.insert(db, assignment)
    enrolment.give_sheets(db, assignment, courses.students_of(db, assignment.course))


def copy_into(db: Connection, old: Assignment, course: courses.Course) -> None:
    """Copies an assignment and its rubrics, as a draft with no dates."""
    copy = old._replace(code=new_code(CODE_LENGTH), course=course.id, zone=course.zone)
    add(db, copy._replace(opens=None, deadline=None, released=False, line_item=""))
    for item in grades.RUBRIC_ITEMS.all(db, assignment=old.code):
        grades.RUBRIC_ITEMS.insert(db, item._replace(id=new_token(), assignment=copy.code))


@instructors.post("/assignments")
def add_assignment(db: Connection, course: str) -> Response:
    add(db, draft := draft_of(form_as(Titled).title, course, g.course.zone, submission_id()))
    return see_other(".tasks", code=draft.code)


@assistants.get(ASSIGNMENT)
def assignment(db: Connection, course: str, code: str, assignment: Assignment) -> str:
    tasks, reached = tasks_of(db, assignment), grades.reached_in(db, code)
    return page(
        "assignment",
        solvers={
            task.slug: set.intersection(*(reached.get(part.slug, set()) for part in task.parts))
            for task in tasks
            if task.parts and task.parts[0].kind != "milestone"  # which has no stored hand-in
        },
        doubles=people.doubles_in(db, course),
        tasks=tasks,
        marking=grades.marking_counts(db, assignment),
        extended=extended_in(db, assignment),
        link=homework_link(code),
        unsent=grades.unsent(db, code) if assignment.line_item else [],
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
    if changed.out_of != assignment.out_of:
        grades.send_again(db, grades.WAS_DUE, assignment=changed.code)
    redraw_slides(db)


@instructors.post(ASSIGNMENT)
def change_assignment(db: Connection, assignment: Assignment) -> Response:
    asked, opening_now = form_as(DatesAndRules), "now" in request.form
    opens = deadlines.from_field(asked.opens, assignment.zone, "opening time")
    deadline = deadlines.from_field(asked.deadline, assignment.zone)
    if opening_now:
        opens = deadlines.now() // 60 * 60
    asked.opens = deadlines.as_field(opens, assignment.zone)
    require_fresh(settings_of(assignment), asked)
    if opens and deadline and deadline <= opens:
        when = "now, since it is to open now" if opening_now else "the opening time"
        raise Refusal(f"The deadline must be later than {when}.")
    if asked.penalty and not asked.late_days:
        raise Refusal("A penalty needs some days for which late work is taken.")
    if deadline != assignment.deadline:
        deadlines.require_ahead(deadline)
    store_changes(db, assignment, **dict(asked, opens=opens, deadline=deadline))
    return see_other(".assignment", saved=1)


@instructors.post(ASSIGNMENT + "/<any(release, withhold):action>")
def release(db: Connection, assignment: Assignment, action: str) -> Response:
    if assignment.released != (released := action == "release"):
        store_changes(db, assignment, released=released)
        grades.send_again(db, grades.WAS_DUE | released, assignment=assignment.code)
    return see_other(".assignment")


@assistants.post(ASSIGNMENT + "/preview")
def preview(db: Connection, assignment: Assignment, code: str) -> Response:
    """Opens the assignment as a student sees it. Each time deals the tasks afresh."""
    if not assignment.tasks:
        raise Refusal("Add a task first.")
    end_preview(db, code)
    SHEETS.insert(db, Sheet(new_token(), code, new_token(), None, current_device(), preview=True))
    return see_other("homework.entrance")


@assistants.post(ASSIGNMENT + "/preview/end")
def end_preview(db: Connection, code: str) -> Response:
    homework.end_previews(db, assignment=code, member=current_device())
    return see_other(".assignment")


@instructors.post(ASSIGNMENT + "/delete")
def delete_assignment(course: str, code: str) -> Response:
    require_sure()
    if store().fetch(ASSIGNMENTS.count, course=course, code=code):
        store().erase(homework.delete_assignment, code)
        store().write(redraw_slides)
    return see_other(".overview")
