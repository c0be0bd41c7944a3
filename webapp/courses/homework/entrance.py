"""The link on the course page: saying who you are, and then your list of tasks."""

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.homework import deadlines, sheets
from webapp.courses.homework.grading import TaskGrade, grades_on
from webapp.courses.homework.progress import Progress, progress_of
from webapp.courses.homework.tasks import tasks_of
from webapp.courses.homework.visits import current_visit
from webapp.people.browser import current_player, is_exposed, origin
from webapp.storage import homework
from webapp.storage.homework import Assignment, Student
from webapp.web.database import store
from webapp.web.pages import own_address, see_other
from webapp.web.submissions import submission_id

blueprint = Blueprint("entrance", __name__, url_prefix="/homework/<code:code>")


def to_the_entrance(code: str) -> ResponseReturnValue:
    return see_other("homework.entrance.show", code=code)


def shown_grades(
    db: Connection, assignment: Assignment, student: Student, progress: Progress
) -> list[TaskGrade] | None:
    """In a course, unless they would cross a hall's Wi-Fi."""
    if not assignment.course or is_exposed():
        return None
    return grades_on(db, assignment, student, progress)


@blueprint.get("")
def show(code: str, refusal: Refusal | None = None) -> ResponseReturnValue:
    """With a page to go on to, it asks for a code even if somebody is signed in."""
    visit, onward = current_visit(code), own_address(request.args.get("next", ""))
    with store().read() as db:
        assignment = homework.assignment_at(db, code)
        student = homework.student_on(db, code, visit.player)
        if assignment.course and (onward or not student):
            return see_other("me.show", next=onward or url_for(".show", code=code))
        if not deadlines.has_opened(assignment, student):
            return see_other("me.show")
        shared = {"assignment": assignment, "student": student, "tasks": tasks_of(db, assignment)}
        if student and not (refusal or onward):
            first = homework.SHEETS.first(db, assignment=code, name_key=student.name_key)
            return render_template(
                "courses/homework/tasks.html",
                progress=(progress := progress_of(db, student)),
                grades=shown_grades(db, assignment, student, progress),
                owner=visit.owner(db),
                counts=first == student,
                **shared,
            )
    in_use = isinstance(refusal, sheets.NameInUse)
    return render_template(
        "courses/homework/entrance.html", complaint=refusal, in_use=in_use, onward=onward, **shared
    )


@blueprint.post("")
def enter(code: str) -> ResponseReturnValue:
    player, form = current_player(), request.form
    onward = None
    if store().fetch(homework.assignment_at, code).course:
        return to_the_entrance(code)
    try:
        if "personal" in form:
            onward = own_address(request.args.get("next", ""))
            store().write(sheets.sign_in, code, player, form["personal"])
        else:
            name, afresh, sheet = form.get("name", ""), "afresh" in form, submission_id()
            store().write(sheets.join, code, player, name, origin(), sheet, afresh=afresh)
    except Refusal as refusal:
        return make_response(show(code, refusal), 422)
    return redirect(onward, 303) if onward else to_the_entrance(code)


@blueprint.post("/leave")
def leave(code: str) -> ResponseReturnValue:
    store().write(sheets.leave, code, current_player())
    return to_the_entrance(code)
