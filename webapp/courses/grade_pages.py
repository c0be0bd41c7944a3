"""The class's grades and attendance, and the files that take them elsewhere."""

from flask import Blueprint, Response, g, render_template
from sqlalchemy import Connection

from webapp.courses import grade_tables
from webapp.courses.forms import with_assignment
from webapp.courses.people_pages import selection
from webapp.people.staff import Rank
from webapp.storage import grades
from webapp.storage.homework import Assignment
from webapp.web.database import store
from webapp.web.downloads import csv_download, xlsx_download
from webapp.web.sign_in import open_to

blueprint = Blueprint("grade_pages", __name__, url_prefix="/<course>")

DOWNLOADS = {"csv": csv_download, "xlsx": xlsx_download}


@blueprint.get("/grades")
@open_to(Rank.ASSISTANT)
def show(course: str, complaint: str | None = None) -> str:
    with store().read() as db:
        chosen = selection(db, course)
        return render_template(
            "courses/grades.html",
            chosen=chosen,
            assignments=grade_tables.graded_in(db, course),
            points=grades.points_in(db, course, [each.id for each in chosen.shown]),
            totals_of=grade_tables.totals_of,
            complaint=complaint,
        )


@blueprint.get("/<any(grades, attendance):table>.<any(csv, xlsx):kind>")
@open_to(Rank.INSTRUCTOR)
def download(course: str, table: str, kind: str) -> Response:
    rows = grade_tables.grade_rows if table == "grades" else grade_tables.attendance_rows
    with store().read() as db:
        return DOWNLOADS[kind](f"{table}.{kind}", rows(db, g.course))


@blueprint.get("/assignments/<code:code>/<any(work, gradebook):table>.<any(csv, xlsx):kind>")
@open_to(Rank.INSTRUCTOR)
@with_assignment
def work(db: Connection, assignment: Assignment, table: str, kind: str) -> Response:
    rows = grade_tables.assignment_rows(db, assignment, is_short=table == "gradebook")
    return DOWNLOADS[kind](f"{table}-{assignment.code}.{kind}", rows)
