"""Where a student signs in with their personal code, and sees their course."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from game import Refusal
from webapp.people import persons
from webapp.people.browser import is_exposed
from webapp.rooms.kinds import open_coursework
from webapp.storage import attendance, courses, schema
from webapp.storage.grades import GRADES
from webapp.storage.homework import SHEETS, assignments_in
from webapp.storage.people import PEOPLE
from webapp.web.caller import current_person, sign_in_student, sign_out_students
from webapp.web.database import store
from webapp.web.pages import own_address, see_other
from webapp.web.size_limit import for_a_class, saves

blueprint = Blueprint("me", __name__, url_prefix="/me")
saves(for_a_class)(blueprint)


@blueprint.get("")
def show(complaint: str | None = None) -> str:
    """Show the course, or else the way in. With a page to go on to, it always asks for a code."""
    onward = own_address(request.values.get("next", ""))
    person = current_person()
    with store().read() as db:
        member = PEOPLE.first(db, id=person, dropped=False)
        if member is None or onward or complaint:
            return render_template(
                "courses/code.html",
                onward=onward or "",
                complaint=complaint,
                member=member,
                is_exposed=is_exposed(),
            )
        sheets = {each.assignment: each for each in SHEETS.all(db, member=member.id)}
        own = schema.grades.c.sheet.in_([each.id for each in sheets.values()])
        return render_template(
            "courses/home.html",
            member=member,
            course=courses.course_called(db, member.course),
            assignments=assignments_in(db, member.course),
            sheets=sheets,
            points=None
            if is_exposed()
            else {each.assignment: each.shown for each in GRADES.all(db, own)},
            meetings=attendance.meetings_of(db, member.course, member.id),
            competitions=open_coursework(db, member.course),
        )


@blueprint.post("")
def sign_in() -> ResponseReturnValue:
    typed = request.form.get("key", "")
    try:
        sign_in_student(lambda db: persons.holder_of(db, typed))
    except Refusal as refusal:
        return show(str(refusal)), 422
    return redirect(own_address(request.form.get("next", "")) or url_for(".show"), 303)


@blueprint.post("/leave")
def leave() -> ResponseReturnValue:
    sign_out_students()
    return see_other("home.index")
