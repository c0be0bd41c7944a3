"""Where a student signs in with their personal code, and sees their course."""

from flask import Blueprint, Response, request

from game import Refusal
from webapp.courses.pages import page
from webapp.people import persons
from webapp.rooms.kinds import open_coursework
from webapp.storage import attendance, courses, homework, people
from webapp.web.caller import current_person, sign_in_student, sign_out_students
from webapp.web.database import store
from webapp.web.lanes import in_lane
from webapp.web.pages import go_to, see_other
from webapp.web.size_limit import for_a_class, saves
from webapp.web.views import complains_on

blueprint = Blueprint("me", __name__, url_prefix="/me")
in_lane("study")(blueprint)
saves(for_a_class)(blueprint)


@blueprint.get("")
def show(onward: str | None, complaint: Refusal | None = None) -> str:
    """Show the course, or else the way in. With a page to go on to, it always asks for a code."""
    person = current_person()
    with store().read() as db:
        member = people.PEOPLE.first(db, id=person, dropped=False)
        if member is None or onward or complaint:
            return page("code", member=member)
        meetings = attendance.meetings_of(db, member.course, person)
        return page(
            "home",
            member=member,
            course=courses.course_called(db, member.course),
            assignments=homework.assignments_in(db, member.course),
            sheets={each.assignment: each for each in homework.SHEETS.all(db, member=person)},
            attended=[each for each in meetings if each.present],
            competitions=open_coursework(db, member.course),
        )


@blueprint.post("")
@complains_on(show)
def sign_in(onward: str | None) -> Response:
    typed = request.form.get("key", "")
    sign_in_student(lambda db: persons.holder_of(db, typed))
    return go_to(onward) if onward else see_other(".show")


@blueprint.post("/leave")
def leave() -> Response:
    sign_out_students()
    return see_other("home.index")
