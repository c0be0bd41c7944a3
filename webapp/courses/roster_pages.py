"""Bringing a roster in, with a screen that confirms it, and handing the personal codes out."""

from flask import Blueprint, Response, g, render_template, request
from flask.typing import ResponseReturnValue

from game import Refusal
from webapp import jobs
from webapp.courses.forms import allow_file, go
from webapp.courses.roster_changes import ANSWERS, Doubt, changes_for
from webapp.courses.student_lists import (
    ROLES,
    ROUNDED_ID,
    is_somebody,
    person_in,
    read_list,
    read_pasted,
    roles_in,
    rows_to_strike,
    without_grades,
)
from webapp.people.staff import Rank
from webapp.spreadsheets.grid import column_key
from webapp.spreadsheets.lists import Spreadsheet
from webapp.storage import courses
from webapp.storage.people import Particulars, Person
from webapp.web.addresses import students_site
from webapp.web.confirming import Preview, confirmed, corrections_sent, spreadsheet_sent
from webapp.web.database import store
from webapp.web.downloads import csv_download
from webapp.web.pages import page_or_block
from webapp.web.sign_in import open_to

blueprint = Blueprint("roster_pages", __name__, url_prefix="/<course>/roster")
blueprint.url_value_preprocessor(allow_file)

READING = jobs.Queue("rosters", 20, places=4)
TOO_LARGE = "That list is too large to read. Save only the students, as CSV."


def list_sent() -> Spreadsheet:
    """The form's file or pasted list. A worker reads it, since a small workbook can be huge."""
    if upload := request.files.get("file"):
        job = jobs.start(READING, read_list, upload.read())
    else:
        job = jobs.start(READING, read_pasted, request.form.get("pasted", ""))
    return jobs.answer_of(job, TOO_LARGE)


def students_in(sheet: Spreadsheet) -> tuple[dict[int, Particulars], Preview]:
    """The students in a list by row, as the form has corrected its columns and rows."""
    corrections = corrections_sent(ROLES)
    roles = [corrections.roles.get(column_key(at), role) for at, role in enumerate(roles_in(sheet))]
    _, rows, preview = confirmed(sheet, roles, rows_to_strike(sheet, roles), corrections)
    people = {number: person_in(cells, roles) for number, cells in rows.items()}
    return {number: each for number, each in people.items() if is_somebody(each)}, preview


def confirming(sheet: Spreadsheet) -> str:
    people, preview = students_in(sheet)
    changes = store().fetch(
        changes_for,
        g.course.id,
        people.values(),
        lambda doubt: request.form.get("all") or request.form.get(doubt.name, doubt.usual),
    )
    cells = (cell for row in sheet.rows.values() for cell in row)
    return page_or_block(
        "courses/confirm_roster.html",
        "reading",
        sheet=sheet,
        preview=preview,
        roles=ROLES,
        changes=changes,
        answers=ANSWERS,
        found=len(people),
        rounded=next(filter(ROUNDED_ID.fullmatch, cells), None),
    )


@blueprint.get("")
@open_to(Rank.INSTRUCTOR)
def new(course: str, complaint: str | None = None) -> str:
    return render_template("courses/add_students.html", complaint=complaint)


@blueprint.post("")
@open_to(Rank.INSTRUCTOR)
def read(course: str) -> ResponseReturnValue:
    if "spreadsheet" in request.form:
        return confirming(spreadsheet_sent(corrections_sent(ROLES)))
    try:
        return confirming(without_grades(list_sent()))
    except Refusal as refusal:
        return new(course, str(refusal)), 422


@blueprint.post("/confirm")
@open_to(Rank.INSTRUCTOR)
def confirm(course: str) -> Response:
    (people, _), form = students_in(spreadsheet_sent(corrections_sent(ROLES))), request.form
    if not people:
        raise Refusal("No row in use has a name, an ID or an email address.")

    def answer_to(doubt: Doubt) -> str:
        """A doubt that the page did not show has no answer, and its row is left out."""
        return (form.get("all") or form[doubt.name]) if doubt.name in form else "skip"

    store().write(
        lambda db: changes_for(db, course, people.values(), answer_to).save(db, "drop" in form)
    )
    return go("courses.people.students")


def personal_link(member: Person, site: str) -> str:
    """The link that signs them in. A browser never sends what follows the #, so no log has it."""
    return f"{site}/me#{member.code}"


def enrolled(course: str) -> list[Person]:
    students = store().fetch(courses.students_of, course, dropped=False)
    return sorted(students, key=lambda each: each.section)


@blueprint.get("/links.csv")
@open_to(Rank.INSTRUCTOR)
def links(course: str) -> Response:
    site = students_site()
    rows = (
        (s.name, s.label, s.email, s.section, s.code, personal_link(s, site), s.login)
        for s in enrolled(course)
    )
    header = "name", "id", "email", "section", "code", "link", "username"
    return csv_download("personal-links.csv", [header, *rows])


@blueprint.get("/slips")
@open_to(Rank.INSTRUCTOR)
def slips(course: str) -> str:
    return render_template("courses/slips.html", students=enrolled(course), site=students_site())
