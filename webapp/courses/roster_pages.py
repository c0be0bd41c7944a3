"""Bringing a roster in, with a screen that confirms it, and handing the personal codes out."""

from flask import Blueprint, Response, g, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp import jobs
from webapp.courses import roster_changes
from webapp.courses.forms import allow_file, go
from webapp.courses.roster_files import KINDS, Listing, kinds_in, people_in, read_listing
from webapp.people.staff import Rank
from webapp.storage import courses
from webapp.storage.people import Person
from webapp.web.addresses import students_site
from webapp.web.database import store
from webapp.web.downloads import csv_download
from webapp.web.pages import page_or_block
from webapp.web.parsing import parsed
from webapp.web.sign_in import open_to

blueprint = Blueprint("roster_pages", __name__, url_prefix="/<course>/roster")
blueprint.url_value_preprocessor(allow_file)

SHARED = {
    "name": "name",
    "number": "ID",
    "login": "user name",
    "email": "address or user name",
    "canvas_id": "Canvas ID",
    "lms_user": "account in the LMS",
}
COLUMNS_OFFERED = 8  # of those whose meaning is not known
READING = jobs.Queue("rosters", 20, places=4)


def listing_sent() -> Listing:
    """The list that the form sent.

    A worker reads it, since a small workbook may unpack to a huge one.
    """
    upload = request.files.get("file")
    data = (upload and upload.read()) or request.form.get("pasted", "").encode()
    too_large = "That list is too large to read. Save only the students, as CSV."
    return jobs.answer_of(jobs.start(READING, read_listing, data), too_large)


def listing_confirmed() -> tuple[Listing, list[str]]:
    listing = parsed(Listing, request.form.get("listing", "").encode())
    kinds = request.form.getlist("kind")
    if len(kinds) != len(listing.header) or not set(kinds) <= set(KINDS):
        raise Refusal("Say what each column holds.")
    return listing, kinds


def confirming(listing: Listing, kinds: list[str]) -> str:
    found = list(people_in(listing, kinds))
    people = [each.person for each in found]
    answers = request.form
    changes = store().fetch(
        roster_changes.changes_for,
        g.course.id,
        people,
        lambda doubt: answers.get("all") or answers.get(doubt.name, doubt.usual),
    )
    return page_or_block(
        "courses/confirm_roster.html",
        "reading",
        listing=listing,
        kinds=kinds,
        labels={kind: label for kind, (label, _) in KINDS.items()},
        changes=changes,
        answers=roster_changes.ANSWERS,
        shared=SHARED,
        found=len(people),
        sample=[each.row for each in found[:5]] or listing.rows[:5],
    )


@blueprint.get("")
@open_to(Rank.INSTRUCTOR)
def new(course: str, complaint: str | None = None) -> str:
    return render_template("courses/add_students.html", complaint=complaint)


@blueprint.post("")
@open_to(Rank.INSTRUCTOR)
def read(course: str) -> ResponseReturnValue:
    try:
        if "listing" in request.form:
            return confirming(*listing_confirmed())
        listing = listing_sent()
        kinds = kinds_in(listing)
        kept = [at for at, kind in enumerate(kinds) if kind or at < COLUMNS_OFFERED]
        return confirming(listing.only(kept), [kinds[at] for at in kept])
    except Refusal as refusal:
        if "listing" in request.form:
            raise
        return new(course, str(refusal)), 422


@blueprint.post("/confirm")
@open_to(Rank.INSTRUCTOR)
def confirm(course: str) -> Response:
    people = [each.person for each in people_in(*listing_confirmed())]
    if not people:
        raise Refusal("No column has a name, an ID or an email address. Say which one does.")
    form = request.form

    def answer_to(doubt: roster_changes.Doubt) -> str:
        """A doubt that the page did not show has no answer, and its row is left out."""
        return form.get("all") or form[doubt.name] if doubt.name in form else "skip"

    def job(db: Connection) -> None:
        changes = roster_changes.changes_for(db, course, people, answer_to)
        roster_changes.apply(db, course, changes, "drop" in form)

    store().write(job)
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
