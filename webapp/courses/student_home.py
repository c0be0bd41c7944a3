"""Where a student signs in with their personal code, and sees their course."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from game import Refusal
from webapp.courses.pages import go, page
from webapp.people import persons
from webapp.people.browser import is_exposed
from webapp.rooms.kinds import open_coursework
from webapp.storage import attendance, courses, homework, people
from webapp.web.caller import current_person, sign_in_student, sign_out_students
from webapp.web.database import store
from webapp.web.lanes import in_lane
from webapp.web.pages import go_to, own_address
from webapp.web.size_limit import for_a_class, saves
from webapp.web.views import complains_on

blueprint = Blueprint("me", __name__, url_prefix="/me")
in_lane("study")(blueprint)
saves(for_a_class)(blueprint)


@blueprint.get("")
def show(complaint: Refusal | None = None) -> str:
    """Show the course, or else the way in. With a page to go on to, it always asks for a code."""
    person, onward = current_person(), own_address(request.values.get("next", ""))
    with store().read() as db:
        member, exposed = people.PEOPLE.first(db, id=person, dropped=False), is_exposed()
        if member is None or onward or complaint:
            return page("code", onward=onward, member=member, is_exposed=exposed)
        meetings = attendance.meetings_of(db, member.course, person)
        return page(
            "home",
            member=member,
            course=courses.course_called(db, member.course),
            assignments=homework.assignments_in(db, member.course),
            sheets={each.assignment: each for each in homework.SHEETS.all(db, member=person)},
            is_exposed=exposed,
            attended=[each for each in meetings if each.present],
            competitions=open_coursework(db, member.course),
        )


@blueprint.post("")
@complains_on(show)
def sign_in() -> ResponseReturnValue:
    typed, onward = request.form.get("key", ""), own_address(request.form.get("next", ""))
    sign_in_student(lambda db: persons.holder_of(db, typed))
    return go_to(onward) if onward else go(".show")


@blueprint.post("/leave")
def leave() -> ResponseReturnValue:
    sign_out_students()
    return go("home.index")
