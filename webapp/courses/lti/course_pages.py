"""What an instructor can ask of the LMS that their course is connected to."""

from typing import TYPE_CHECKING

from flask import Response, g
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import roster_pages
from webapp.courses.lti import admission
from webapp.courses.lti.claims import person_in, role_among
from webapp.courses.pages import assignment_in, instructors
from webapp.courses.student_lists import as_table
from webapp.storage.courses import PLATFORMS
from webapp.storage.homework import SHEETS
from webapp.storage.people import IS_STAFF, PEOPLE
from webapp.web.database import store
from webapp.web.pages import see_other
from webapp.web.views import complains_on

if TYPE_CHECKING:
    from webapp.courses.lti.protocol import Client

MEMBERS_IDS = "lis_person_sourcedid", "ext_user_username"


def client_for(service: str) -> "Client":
    from webapp.courses.lti.protocol import Client

    if not service or not (platform := store().fetch(PLATFORMS.first, id=g.course.platform)):
        raise Refusal(
            "The LMS has not offered that service yet. Moodle offers it only when a link is "
            "opened, and not while you choose one. So save the link in your LMS, open it once, and "
            "try again. If that fails, ask the LMS’s administrator to turn the service on."
        )
    return Client(store(), platform)


@instructors.post("/lms/roster")
@complains_on(roster_pages.add_students)
def fetch_roster(course: str) -> str:
    # Moodle's roster calls a non-editing teacher a learner, and only their launch says otherwise.
    staff = store().fetch(PEOPLE.all, IS_STAFF, course=course, dropped=False)
    teaching = {each.lms_user for each in staff}
    found = [
        person_in(each, each["user_id"], *map(each.get, MEMBERS_IDS))
        for each in client_for(g.course.members_url).members(g.course.members_url)
        if each.get("status", "Active") == "Active"
        and str(each["user_id"]) not in teaching
        and role_among(each.get("roles", ())) == "student"
    ]
    return roster_pages.confirming(as_table(found))


@instructors.post("/lms/assignments/<code:code>")
def send_scores(course: str, code: str) -> Response:
    """Makes the assignment's column if it has none, and retries at once what has failed."""
    assignment, address = store().fetch(assignment_in, course, code), g.course.line_items_url
    if not assignment.line_item:
        if not assignment.out_of:
            raise Refusal("This assignment has no points yet.")
        found = client_for(address).line_item(address, assignment)
        store().write(admission.use_line_item, code, found)
    store().write(SHEETS.change, {"retry_at": 0}, assignment=code)
    return see_other(".assignment")


@instructors.post("/lms/disconnect")
def disconnect(db: Connection, course: str) -> Response:
    admission.disconnect(db, course)
    return see_other(".settings")
