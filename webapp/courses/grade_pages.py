"""The class's grades and attendance, and the files that take them elsewhere."""

from flask import Blueprint, Response, g, render_template

from webapp.courses import grade_tables
from webapp.courses.forms import assignment_in
from webapp.courses.people_pages import selection
from webapp.people.staff import Rank
from webapp.storage import grades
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


@blueprint.get("/assignments/<code:code>/work.<any(csv, xlsx):kind>")
@open_to(Rank.INSTRUCTOR)
def work(course: str, code: str, kind: str) -> Response:
    with store().read() as db:
        rows = grade_tables.assignment_rows(db, assignment_in(db, course, code))
        return DOWNLOADS[kind](f"work-{code}.{kind}", rows)


@blueprint.get("/assignments/<code:code>/gradebook.csv")
@open_to(Rank.INSTRUCTOR)
def gradebook(course: str, code: str) -> Response:
    with store().read() as db:
        rows = grade_tables.gradebook_rows(db, assignment_in(db, course, code))
        return csv_download(f"gradebook-{code}.csv", rows)
