"""The class's grades and attendance, and the files that take them elsewhere."""

from flask import Blueprint, Response, g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field

from game import Refusal
from webapp.courses import grade_tables
from webapp.courses.forms import TrimmedForm, allow_file, assignment_in
from webapp.courses.lms_files import MOODLE_OUT_OF, Export
from webapp.courses.matching import directory_of
from webapp.courses.people_pages import selection
from webapp.courses.roster_files import Listing
from webapp.courses.roster_pages import listing_sent
from webapp.people.staff import Rank
from webapp.storage import grades, schema
from webapp.web.database import store
from webapp.web.downloads import csv_download, xlsx_download
from webapp.web.parsing import parsed
from webapp.web.sign_in import open_to
from webapp.web.typed_numbers import TypedNumber

blueprint = Blueprint("grade_pages", __name__, url_prefix="/<course>")
blueprint.url_value_preprocessor(allow_file)

DOWNLOADS = {"csv": csv_download, "xlsx": xlsx_download}


class Scale(TrimmedForm):
    most: TypedNumber = Field(MOODLE_OUT_OF, gt=0, le=10_000, title="what the column is out of")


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


@blueprint.post("/grades")
@open_to(Rank.INSTRUCTOR)
def read_export(course: str) -> ResponseReturnValue:
    try:
        listing = listing_sent()
        with store().read() as db:
            export = Export(listing, directory_of(db, course, ~schema.people.c.dropped))
            assignments = grade_tables.graded_in(db, course)
            unmarked = {
                each.code: sum(
                    total - done
                    for task, (done, total) in grades.marking_counts(db, each.code).items()
                    if task in each.plans and each.plans[task].answer_points
                )
                for each in assignments
            }
    except Refusal as refusal:
        return show(course, str(refusal)), 422
    return render_template(
        "courses/confirm_grades.html", export=export, assignments=assignments, unmarked=unmarked
    )


@blueprint.post("/grades/filled")
@open_to(Rank.INSTRUCTOR)
def filled(course: str) -> Response:
    form = request.form
    listing = parsed(Listing, form.get("listing", "").encode())
    with store().read() as db:
        export = Export(listing, directory_of(db, course, ~schema.people.c.dropped))
        chosen = [
            export.choice(
                each,
                heading,
                parsed(Scale, {"most": form.get(f"most {each.code}", MOODLE_OUT_OF)}).most,
            )
            for each in grade_tables.graded_in(db, course)
            if (heading := form.get(f"column {each.code}"))
        ]
        if not chosen:
            raise Refusal("Go back, and choose a column for at least one assignment.")
        rows = export.filled(chosen, grades.points_in(db, course))
        return csv_download("grades-to-import.csv", rows)
