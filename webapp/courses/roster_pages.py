"""Bringing a roster in, with a screen that confirms it, and handing the personal codes out."""

from flask import Response, g, request
from sqlalchemy import Connection

from game import Refusal
from webapp import jobs
from webapp.courses import student_lists
from webapp.courses.pages import instructors, page
from webapp.courses.roster_changes import ANSWERS, Doubt, changes_for
from webapp.courses.student_lists import ROLES
from webapp.spreadsheets.grid import column_key
from webapp.spreadsheets.lists import Spreadsheet
from webapp.storage import courses
from webapp.storage.people import Particulars, Person
from webapp.web.addresses import students_site
from webapp.web.confirming import Preview, confirmed, corrections_sent
from webapp.web.database import store
from webapp.web.downloads import csv_download
from webapp.web.pages import page_or_block, see_other
from webapp.web.parsing import parsed
from webapp.web.views import complains_on

READING = jobs.Queue("rosters", 20, places=4)


def list_sent() -> Spreadsheet:
    """The form's list. A worker reads a new one, since a small workbook can be huge."""
    if "spreadsheet" in request.form:
        sheet = parsed(Spreadsheet, request.form["spreadsheet"].encode())
        if (header := corrections_sent(ROLES).header) is not None:
            sheet.header = header
        return sheet
    if upload := request.files.get("file"):
        job = jobs.start(READING, student_lists.read_list, upload.read())
    else:
        job = jobs.start(READING, student_lists.read_pasted, request.form.get("pasted", ""))
    return jobs.answer_of(job, "That list is too large to read. Save only the students, as CSV.")


def students_in(sheet: Spreadsheet) -> tuple[dict[int, Particulars], Preview]:
    """The students in a list by row, as the form has corrected its columns and rows."""
    corrections, proposed = corrections_sent(ROLES), student_lists.roles_in(sheet)
    roles = [corrections.roles.get(column_key(at), role) for at, role in enumerate(proposed)]
    struck = student_lists.rows_to_strike(sheet, roles)
    rows, preview = confirmed(sheet, roles, struck, corrections)
    people = {number: student_lists.person_in(cells, roles) for number, cells in rows.items()}
    return {n: each for n, each in people.items() if student_lists.is_somebody(each)}, preview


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
        cells=sheet.model_dump_json(),
        preview=preview,
        roles=ROLES,
        changes=changes,
        answers=ANSWERS,
        found=len(people),
        rounded=next(filter(student_lists.ROUNDED_ID.fullmatch, cells), None),
    )


@instructors.get("/roster")
def add_students() -> str:
    return page("add_students")


@instructors.post("/roster")
@complains_on(add_students)
def read_roster() -> str:
    sheet, is_new = list_sent(), "spreadsheet" not in request.form
    return confirming(student_lists.without_grades(sheet) if is_new else sheet)


@instructors.post("/roster/confirm")
def save_roster(course: str) -> Response:
    (people, _), form = students_in(list_sent()), request.form
    if not people:
        raise Refusal("No row in use has a name, an ID or an email address.")

    def answer_to(doubt: Doubt) -> str:
        """A doubt that the page did not show has no answer, and its row is left out."""
        return (form.get("all") or form[doubt.name]) if doubt.name in form else "skip"

    store().write(
        lambda db: changes_for(db, course, people.values(), answer_to).save(
            db, course, "drop" in form
        )
    )
    return see_other(".students")


def personal_link(member: Person, site: str) -> str:
    """The link that signs them in. A browser never sends what follows the #, so no log has it."""
    return f"{site}/me#{member.code}"


def enrolled(db: Connection, course: str) -> list[Person]:
    return sorted(courses.students_of(db, course, dropped=False), key=lambda each: each.section)


@instructors.get("/roster/links.csv")
def download_links(db: Connection, course: str) -> Response:
    site = students_site()
    rows = (
        (s.name, s.label, s.email, s.section, s.code, personal_link(s, site), s.login)
        for s in enrolled(db, course)
    )
    header = "name", "id", "email", "section", "code", "link", "username"
    return csv_download("personal-links.csv", [header, *rows])


@instructors.get("/roster/slips")
def slips(db: Connection, course: str) -> str:
    return page("slips", students=enrolled(db, course), site=students_site())
