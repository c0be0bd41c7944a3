"""The class's grades and attendance, and the files that take them elsewhere."""

from flask import Response, abort, g, request
from sqlalchemy import Connection

from webapp.courses import grade_tables
from webapp.courses.pages import (
    ASSIGNMENT,
    STUDENT,
    assistants,
    instructors,
    page,
    require_sure,
)
from webapp.courses.people_pages import search
from webapp.storage.attendance import correct, forget, meetings_of
from webapp.storage.grades import points_in
from webapp.storage.schema import Assignment, Person
from webapp.web.downloads import csv_download, xlsx_download
from webapp.web.pages import on_page, see_other

DOWNLOADS = {"csv": csv_download, "xlsx": xlsx_download}


@assistants.get("/grades")
def grades(db: Connection, course: str) -> str:
    chosen, assignments = search(db, course), grade_tables.graded_in(db, course)
    return page(
        "grades",
        assignments=assignments,
        worths=grade_tables.worths_of(assignments),
        points=points_in(db, member=[each.id for each in on_page(chosen["found"])]),
        totals_of=grade_tables.totals_of,
        **chosen,
    )


@assistants.get("/attendance")
def attendance(db: Connection, course: str) -> str:
    return page("attendance", meetings=meetings_of(db, course), **search(db, course))


@assistants.post(STUDENT + "/attendance/<code:room>")
def correct_attendance(db: Connection, course: str, student: Person, room: str) -> Response:
    meetings = {each.code: each for each in meetings_of(db, course)}
    meeting = meetings.get(room) or abort(404, "This course has no such class.")
    correct(db, meeting, student.id, came="absent" not in request.args)
    return see_other(".student", saved=1)


@instructors.post("/attendance/<code:room>/delete")
def delete_attendance(db: Connection, course: str, room: str) -> Response:
    require_sure()
    forget(db, course, room)
    return see_other(".attendance")


@instructors.get("/<any(grades, attendance):table>.<any(csv, xlsx):kind>")
def download(db: Connection, table: str, kind: str) -> Response:
    rows = grade_tables.grade_rows if table == "grades" else grade_tables.attendance_rows
    return DOWNLOADS[kind](f"{table}.{kind}", rows(db, g.course))


@instructors.get(ASSIGNMENT + "/<any(work, gradebook):table>.<any(csv, xlsx):kind>")
def download_work(db: Connection, assignment: Assignment, table: str, kind: str) -> Response:
    rows = grade_tables.assignment_rows(db, assignment, is_short=table == "gradebook")
    return DOWNLOADS[kind](f"{table}-{assignment.code}.{kind}", rows)
