"""A course's front page, its rooms, and starting, copying and erasing it."""

import time

from flask import Blueprint, Response, g, render_template, request, url_for
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import archive, deadlines, removal
from webapp.courses.assignment_pages import copy_into, redraw_slides
from webapp.courses.forms import Line, TrimmedForm, form_as, go
from webapp.people import persons, staff
from webapp.people.staff import Rank
from webapp.rooms import controls
from webapp.storage import attendance, grades
from webapp.storage.courses import COURSES, PLATFORMS, Course
from webapp.storage.homework import ASSIGNMENTS
from webapp.storage.keys import new_token
from webapp.storage.people import PEOPLE, Particulars, Person, doubles_in
from webapp.storage.rooms import SAVED_LESSONS
from webapp.web.database import store
from webapp.web.pages import go_to
from webapp.web.sign_in import open_to, sign_in_staff
from webapp.web.submissions import submission_id

blueprint = Blueprint("pages", __name__)

MOST_COURSES = 500


class CourseSettings(TrimmedForm):
    title: Line = Field(min_length=1, max_length=80, title="the title")
    zone: str = ""
    asks_for: Line = Field("", max_length=80, title="what students are asked for")

    def checked(self) -> "CourseSettings":
        deadlines.from_field("", self.zone)
        return self


def add_course(db: Connection, course: Course) -> bool:
    """Adds the course, and says whether it is new. A form that is sent twice gives the same id."""
    if COURSES.count(db, id=course.id):
        return False
    if COURSES.count(db) >= MOST_COURSES:
        raise Refusal(f"A server keeps {MOST_COURSES} courses. Erase an old one first.")
    COURSES.insert(db, course)
    return True


@blueprint.post("")
@blueprint.post("/<course>/copy", endpoint="copy")
@open_to(Rank.INSTRUCTOR)
def create(course: str = "") -> Response:
    """Starts a course, with the assignments and lessons of `course` if there is one."""
    asked = form_as(CourseSettings).checked()
    new = Course(submission_id(), created=time.time(), **asked.model_dump())
    instructors = (each for each in g.staff.members if each.role == "instructor")
    me = g.staff.member_in(course) or next(instructors, None)

    def job(db: Connection) -> Person | None:
        if add_course(db, new):
            for assignment in ASSIGNMENTS.all(db, course=course)[::-1]:
                copy_into(db, assignment, new)
            for lesson in SAVED_LESSONS.all(db, course=course):
                SAVED_LESSONS.insert(db, lesson._replace(id=new_token(), course=new.id))
            if me:
                founder = Particulars(me.name, email=me.email)
                PEOPLE.insert(db, persons.new_person(new.id, "instructor", founder))
        return PEOPLE.first(db, course=new.id, role="instructor")

    if member := store().write(job):
        sign_in_staff(member)
    return go_to(url_for(".show", course=new.id))


@blueprint.get("/<course>")
@open_to(Rank.ASSISTANT)
def show(course: str) -> str:
    with store().read() as db:
        return render_template(
            "courses/course.html",
            assignments=ASSIGNMENTS.all(db, course=course)[::-1],
            summaries=grades.summaries_in(db, course),
            meetings=attendance.meetings_of(db, course),
            doubles=doubles_in(db, course),
            enrolled=PEOPLE.count(db, course=course, role="student", dropped=False),
        )


@blueprint.post("/<course>/rooms")
@open_to(Rank.ASSISTANT)
def open_room(course: str) -> Response:
    name = controls.room_name(request.form.get("name", ""))
    room = store().write(controls.open_room, submission_id(), name, course)
    return go_to(url_for("console.show", code=room.code))


@blueprint.get("/<course>/settings")
@open_to(Rank.INSTRUCTOR)
def settings(course: str) -> str:
    platform = store().fetch(PLATFORMS.first, id=g.course.platform)
    return render_template("courses/settings.html", platform=platform)


@blueprint.post("/<course>/settings")
@open_to(Rank.INSTRUCTOR)
def change(course: str) -> Response:
    asked = form_as(CourseSettings).checked()

    def job(db: Connection) -> None:
        COURSES.change(db, asked.model_dump(), id=course)
        ASSIGNMENTS.change(db, {"zone": asked.zone}, course=course)
        redraw_slides(db)

    store().write(job)
    return go(".show")


@blueprint.get("/<course>/export.zip")
@open_to(Rank.INSTRUCTOR)
def export(course: str) -> Response:
    return archive.download(store(), g.course)


@blueprint.post("/<course>/delete")
@open_to(Rank.INSTRUCTOR)
def delete(course: str) -> Response:
    if request.form.get("title", "").strip().casefold() != g.course.title.casefold():
        raise Refusal("Type the course’s title to confirm that it is to be erased.")
    removal.erase_course(store(), course)
    return go_to(url_for("console.index" if store().fetch(staff.current).highest else "home.index"))
