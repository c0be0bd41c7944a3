"""One student, as the instructor sees them: their work, their code, and rival claims."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection
from werkzeug.datastructures import MultiDict

from game import Refusal
from webapp.courses.homework import deadlines, settings, sheets
from webapp.courses.homework.assignments import to_assignment
from webapp.courses.homework.progress import progress_by_student
from webapp.courses.homework.tasks import tasks_of
from webapp.courses.homework.tries import tries_at
from webapp.storage import homework
from webapp.storage.errors import Stale
from webapp.storage.homework import Assignment, Student
from webapp.web.database import store
from webapp.web.pages import see_other, status_of

blueprint = Blueprint("roster", __name__, url_prefix="/<code:code>/students/<student_id>")

CLAIMS_SHOWN = 20


@blueprint.get("")
def show(code: str, student_id: str, complaint: Refusal | str | None = None) -> str:
    with store().read() as db:
        assignment = homework.assignment_at(db, code)
        student, tasks = homework.student_called(db, code, student_id), tasks_of(db, assignment)
        claims = homework.students_of(db, code, name_key=student.name_key)
        others = [each for each in claims if each != student][:CLAIMS_SHOWN]
        progress = progress_by_student(db, code, [each.id for each in (student, *others)])
        return render_template(
            "courses/homework/student.html",
            assignment=assignment,
            student=student,
            tasks=tasks,
            progress=progress[student.id],
            tries={part.slug: tries_at(db, student, part) for task in tasks for part in task.parts},
            answers=homework.answers_of(db, student),
            claims=len(claims),
            first=claims[0],
            others=[(each, progress[each.id]) for each in others],
            complaint=complaint,
            longest=sheets.LONGEST_NAME,
        )


@blueprint.post("/<any(rename, extend, reset, merge):action>")
def change(code: str, student_id: str, action: str) -> ResponseReturnValue:
    form = request.form

    def job(db: Connection) -> None:
        student = homework.student_called(db, code, student_id)
        if action == "reset":
            sheets.reset_code(db, student)
        elif action == "merge":
            if other := homework.SHEETS.first(db, assignment=code, id=form.get("other", "")):
                sheets.merge(db, student, other)  # after a double click there is none left
        elif action == "rename":
            sheets.rename(db, student, form.get("name", ""))
        else:
            until = extension_in(form, homework.assignment_at(db, code), student)
            sheets.extend(db, student, until)

    try:
        store().write(job)
    except Refusal as refusal:
        return show(code, student_id, refusal), status_of(refusal)
    return see_other(".show", code=code, student_id=student_id)


def extension_in(
    form: MultiDict[str, str], assignment: Assignment, student: Student
) -> float | None:
    until = deadlines.from_field(form.get("deadline", ""), assignment.zone)
    if until == student.extension:
        return until
    now = deadlines.as_field(student.extension, assignment.zone)
    if form.get("was-deadline", now) != now:
        raise Stale(
            "Not saved: the extension was changed after you opened this page. "
            f"It is now {settings.in_words('deadline', now)}. Press Extend again to replace it."
        )
    deadlines.require_later(assignment, until)
    deadlines.confirm_if_passed(until, form.get("passed"))
    return until


@blueprint.post("/delete")
def delete(code: str, student_id: str) -> ResponseReturnValue:
    if "sure" not in request.form:
        return show(code, student_id, "Tick the box to confirm the deletion."), 422

    def job(db: Connection) -> None:
        if student := homework.SHEETS.first(db, assignment=code, id=student_id):
            homework.delete_student(db, student)

    store().erase(job)
    return to_assignment(code)
