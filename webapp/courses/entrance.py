"""An assignment's link: saying who you are, and then your list of tasks."""

from flask import request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import enrolment
from webapp.courses.deadlines import ANYBODYS, Terms
from webapp.courses.grading import grades_of
from webapp.courses.pages import page
from webapp.courses.progress import work_on
from webapp.courses.visits import blueprint, owner_of
from webapp.people import persons, staff
from webapp.people.browser import current_device, is_exposed, origin
from webapp.storage import courses, homework
from webapp.storage.people import PEOPLE, Person
from webapp.web.caller import sign_in_student, sign_out_students, use_course_of
from webapp.web.database import store
from webapp.web.pages import go_to, see_other
from webapp.web.submissions import submission_id
from webapp.web.views import complains_on


def sheet_page(name: str, db: Connection, terms: Terms, **context: object) -> str:
    """Draws a page of a student's own work. It has no points if they would cross a hall's Wi-Fi."""
    use_course_of(terms.sheet.member)
    work, owner = work_on(db, terms.assignment, terms.sheet), owner_of(db, terms.sheet)
    grades = None if is_exposed() else grades_of(work)
    return page(name, work=work, assignment=work.assignment, owner=owner, grades=grades, **context)


@blueprint.get("")
def entrance(
    db: Connection, code: str, onward: str | None, complaint: Refusal | None = None
) -> ResponseReturnValue:
    """Show the tasks, or else the way in. With a page to go on to, it always asks for a code."""
    assignment = homework.assignment_at(db, code)
    sheet = homework.sheet_on(db, code, current_device())
    course = courses.course_called(db, assignment.course)
    terms = Terms(assignment, sheet or ANYBODYS)
    member = PEOPLE.first(db, id=terms.sheet.member)
    if sheet and not (complaint or onward):
        if not terms.has_opened:
            return see_other("me.show")
        return sheet_page("task_list", db, terms, course=course, member=member)
    if not (course.asks_for and terms.has_opened):
        return see_other("me.show", next=onward or request.script_root + request.path)
    return page(
        "entrance",
        assignment=assignment,
        course=course,
        member=member,
        in_use=isinstance(complaint, enrolment.NameInUse),
        is_staff=staff.current(db).rank_in(course.id),
    )


@blueprint.post("")
@complains_on(entrance)
def enter(code: str, onward: str | None) -> ResponseReturnValue:
    form, assignment = request.form, store().fetch(homework.assignment_at, code)
    if "personal" in form:
        sign_in_student(lambda db: persons.holder_of(db, form["personal"], assignment.course))
    else:
        asked = Person(submission_id(), "", "student", "", form.get("name", ""), origin=origin())
        device, afresh = current_device(), "afresh" in form
        sign_in_student(lambda db: enrolment.join(db, assignment, asked, device, afresh))
    return go_to(onward) if onward else see_other(".entrance")


@blueprint.post("/leave")
def leave() -> ResponseReturnValue:
    sign_out_students()
    return see_other(".entrance")
