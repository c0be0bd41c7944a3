"""A course's front page, its rooms, and starting, copying and erasing it."""

import time

from flask import Response, g, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import archive, deadlines, removal
from webapp.courses.assignment_pages import copy_into, redraw_slides
from webapp.courses.pages import Line, Titled, assistants, blueprint, instructors, page
from webapp.people import persons, staff
from webapp.rooms import controls
from webapp.storage import attendance, grades
from webapp.storage.courses import COURSES, PLATFORMS, Course
from webapp.storage.homework import ASSIGNMENTS, assignments_in
from webapp.storage.keys import new_token
from webapp.storage.people import PEOPLE, Particulars, Person, doubles_in
from webapp.storage.rooms import SAVED_LESSONS
from webapp.web.database import store
from webapp.web.pages import see_other
from webapp.web.parsing import form_as
from webapp.web.sign_in import sign_in_staff
from webapp.web.submissions import submission_id

MOST_COURSES = 500


class CourseSettings(Titled):
    zone: deadlines.Zone = ""
    asks_for: Line = Field(
        "",
        max_length=80,
        title="what students are asked for",
        description="Anyone with an assignment’s link can join by typing this, such as “Your "
        "student ID”. Leave it empty to admit only your roster.",
    )


def add_course(db: Connection, course: Course) -> bool:
    """Adds the course, and says whether it is new. A form that is sent twice gives the same id."""
    if COURSES.count(db, id=course.id):
        return False
    if COURSES.count(db) >= MOST_COURSES:
        raise Refusal(f"A server keeps {MOST_COURSES} courses. Erase an old one first.")
    COURSES.insert(db, course)
    return True


@blueprint.post("", endpoint="start")
@instructors.post("/copy")
def copy(course: str = "") -> Response:
    """Starts a course, with the assignments and lessons of `course` if there is one."""
    new = Course(submission_id(), created=time.time(), **dict(form_as(CourseSettings)))
    own = (each for each in g.staff.members if each.role == "instructor")
    me = g.staff.member_in(course) or next(own, None)

    def job(db: Connection) -> Person | None:
        if add_course(db, new):
            for assignment in assignments_in(db, course):
                copy_into(db, assignment, new)
            for lesson in SAVED_LESSONS.all(db, course=course):
                SAVED_LESSONS.insert(db, lesson._replace(id=new_token(), course=new.id))
            if me:
                founder = Particulars(me.name, email=me.email)
                PEOPLE.insert(db, persons.new_person(new.id, "instructor", founder))
        return PEOPLE.first(db, course=new.id, role="instructor")

    if member := store().write(job):
        sign_in_staff(member)
    return see_other(".overview", course=new.id)


@assistants.get("")
def overview(db: Connection, course: str) -> str:
    return page(
        "course",
        assignments=assignments_in(db, course),
        summaries=grades.summaries_in(db, course),
        meetings=attendance.meetings_of(db, course),
        doubles=doubles_in(db, course),
        enrolled=PEOPLE.count(db, course=course, role="student", dropped=False),
    )


@assistants.post("/rooms")
def open_room(db: Connection, course: str) -> Response:
    name = controls.room_name(request.form.get("name", ""))
    room = controls.open_room(db, submission_id(), name, course)
    return see_other("console.show", code=room.code)


@instructors.get("/settings")
def settings(db: Connection) -> str:
    return page("settings", shape=CourseSettings, lms=PLATFORMS.first(db, id=g.course.platform))


@instructors.post("/settings")
def change_settings(db: Connection, course: str) -> Response:
    asked = form_as(CourseSettings)
    COURSES.change(db, dict(asked), id=course)
    ASSIGNMENTS.change(db, {"zone": asked.zone}, course=course)
    redraw_slides(db)
    return see_other(".overview")


@instructors.get("/export.zip")
def export() -> Response:
    return archive.download(store(), g.course)


@instructors.post("/delete")
def erase(course: str) -> Response:
    if request.form.get("title", "").strip().casefold() != g.course.title.casefold():
        raise Refusal("Type the course’s title to confirm that it is to be erased.")
    removal.erase_course(store(), course)
    return see_other("console.index" if store().fetch(staff.current).highest else "home.index")
