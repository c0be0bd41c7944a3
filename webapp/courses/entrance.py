"""An assignment's link: saying who you are, and then your list of tasks."""

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines, enrolment
from webapp.courses.grading import TaskGrade, grades_on
from webapp.courses.progress import SheetProgress, progress_of
from webapp.courses.tasks import tasks_of
from webapp.courses.visits import current_visit
from webapp.people import persons, staff
from webapp.people.browser import current_device, is_exposed, origin
from webapp.storage import courses, homework
from webapp.storage.homework import Assignment, Sheet
from webapp.storage.people import PEOPLE
from webapp.web.caller import sign_in_student, sign_out_students, use_course_of
from webapp.web.database import store
from webapp.web.pages import own_address, see_other
from webapp.web.submissions import submission_id

blueprint = Blueprint("entrance", __name__, url_prefix="/homework/<code:code>")


def to_the_entrance(code: str) -> ResponseReturnValue:
    return see_other("homework.entrance.show", code=code)


def shown_grades(
    db: Connection, assignment: Assignment, sheet: Sheet, progress: SheetProgress
) -> list[TaskGrade] | None:
    """The sheet's points, unless they would cross a hall's Wi-Fi."""
    return None if is_exposed() else grades_on(db, assignment, sheet, progress)


@blueprint.get("")
def show(code: str, refusal: Refusal | None = None) -> ResponseReturnValue:
    """Show the tasks, or else the way in. With a page to go on to, it always asks for a code."""
    visit, onward = current_visit(code), own_address(request.args.get("next", ""))
    with store().read() as db:
        assignment = homework.assignment_at(db, code)
        course = courses.course_called(db, assignment.course)
        sheet = homework.sheet_on(db, code, visit.device)
        is_asking = refusal or onward or not sheet
        is_open = deadlines.has_opened(assignment, sheet)
        if is_asking and not (course.asks_for and is_open):
            return see_other("me.show", next=onward or url_for(".show", code=code))
        if not is_open:
            return see_other("me.show")
        shared = {
            "assignment": assignment,
            "course": course,
            "member": sheet and PEOPLE.first(db, id=sheet.member),
            "tasks": tasks_of(db, assignment),
        }
        if sheet and not is_asking:
            use_course_of(sheet.member)
            progress = progress_of(db, sheet)
            return render_template(
                "courses/task_list.html",
                student=sheet,
                progress=progress,
                grades=shown_grades(db, assignment, sheet, progress),
                owner=visit.owner(db, sheet),
                **shared,
            )
        return render_template(
            "courses/entrance.html",
            complaint=refusal,
            in_use=isinstance(refusal, enrolment.NameInUse),
            onward=onward,
            is_staff=staff.current(db).rank_in(course.id),
            **shared,
        )


@blueprint.post("")
def enter(code: str) -> ResponseReturnValue:
    form, onward = request.form, own_address(request.args.get("next", ""))
    assignment = store().fetch(homework.assignment_at, code)
    try:
        if "personal" in form:
            sign_in_student(lambda db: persons.holder_of(db, form["personal"], assignment.course))
        else:
            name, afresh = form.get("name", ""), "afresh" in form
            asked = enrolment.Joining(submission_id(), name, afresh, current_device(), origin())
            sign_in_student(lambda db: enrolment.join(db, assignment, asked))
    except Refusal as refusal:
        return make_response(show(code, refusal), 422)
    return redirect(onward, 303) if onward else to_the_entrance(code)


@blueprint.post("/leave")
def leave(code: str) -> ResponseReturnValue:
    store().fetch(homework.assignment_at, code)
    sign_out_students()
    return to_the_entrance(code)
