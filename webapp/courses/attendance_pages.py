"""Who came to class, and the staff's corrections."""

from flask import Blueprint, Response, abort, render_template, request
from sqlalchemy import Connection

from webapp.courses.forms import go, require_sure
from webapp.courses.people_pages import selection, student_called
from webapp.people.staff import Rank
from webapp.storage import attendance
from webapp.web.database import store
from webapp.web.sign_in import open_to

blueprint = Blueprint("attendance", __name__, url_prefix="/<course>")


@blueprint.get("/attendance")
@open_to(Rank.ASSISTANT)
def show(course: str) -> str:
    with store().read() as db:
        chosen, meetings = selection(db, course), attendance.meetings_of(db, course)
    return render_template("courses/attendance.html", chosen=chosen, meetings=meetings)


@blueprint.post("/students/<member_id>/attendance/<code:code>")
@open_to(Rank.ASSISTANT)
def correct(course: str, member_id: str, code: str) -> Response:
    came = "absent" not in request.args

    def job(db: Connection) -> None:
        member = student_called(db, course, member_id)
        meetings = {each.code: each for each in attendance.meetings_of(db, course)}
        meeting = meetings.get(code) or abort(404, "This course has no such class.")
        attendance.correct(db, meeting, member.id, came)

    store().write(job)
    return go("courses.people.student", saved=1)


@blueprint.post("/attendance/<code:code>/delete")
@open_to(Rank.INSTRUCTOR)
def delete(course: str, code: str) -> Response:
    require_sure()
    store().write(attendance.forget, course, code)
    return go(".show")
