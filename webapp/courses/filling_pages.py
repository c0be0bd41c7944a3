"""The screen on which an LMS's gradebook is filled in. It lists every cell that would change."""

from flask import request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from webapp.courses import grade_pages
from webapp.courses.deadlines import Terms
from webapp.courses.grade_tables import graded_in
from webapp.courses.lms_files import ChangedCell, Gradebook
from webapp.courses.matching import directory_of
from webapp.courses.pages import instructors, version_of
from webapp.courses.roster_pages import list_sent, students_in
from webapp.courses.student_lists import ROLES, without_grades
from webapp.spreadsheets.cells import any_number
from webapp.storage import people, schema
from webapp.storage.grades import marking_counts
from webapp.storage.homework import SHEETS, Assignment
from webapp.web.database import store
from webapp.web.downloads import attachment
from webapp.web.pages import page_or_block
from webapp.web.views import complains_on

LARGEST_SCALE = 10_000


def is_too_soon(terms: Terms) -> bool:
    """Whether a grade must wait: for an extension, or for the deadline if it would be a 0."""
    has_time = terms.closing and not terms.is_closed
    return terms.is_extended or bool(has_time and not (terms.sheet.points or terms.sheet.excused))


class Filling:
    """What the form asks for one assignment."""

    changes: list[ChangedCell] | None = None  # none until the column's worth is known

    def __init__(self, db: Connection, book: Gradebook, assignment: Assignment) -> None:
        self.assignment, code, students = assignment, assignment.code, book.matched.values()
        self.choice = choice = request.form.get(f"column {code}", book.proposed_for(assignment))
        self.column = book.add_column(assignment) if choice == "new" else book.columns.get(choice)
        self.most_field = f"most {code} {choice}"
        if not self.column:
            return
        most = self.column.most or any_number(request.form.get(self.most_field, ""))
        if most and 0 < most <= LARGEST_SCALE:
            sheets = {each.member: each for each in SHEETS.all(db, assignment=code)}
            due = {
                who: own for who, own in sheets.items() if not is_too_soon(Terms(assignment, own))
            }
            self.waiting = [each for each in students if each.id not in due]
            self.excused = [each for each in students if sheets[each.id].excused]
            self.unmarked = sum(left for left, _ in marking_counts(db, assignment).values())
            self.changes = [*book.changes(self.column.at, most / (assignment.out_of or 1), due)]


def obstacle_in(chosen: list[Filling]) -> str:
    columns = {each.column.at for each in chosen if each.column}
    if not chosen:
        return "Choose a column for at least one assignment."
    if len(columns) < len(chosen):
        return "Two assignments would go in the same column. Choose one column for each."
    if any(each.changes is None for each in chosen):
        return f"Type what each column is out of, as a number up to {LARGEST_SCALE:,}."
    return ""


@instructors.post("/grades")
@complains_on(grade_pages.grades)
def fill(course: str) -> ResponseReturnValue:
    """Shows the changes, or gives the file if those that the form showed are still the ones."""
    form = request.form
    book = Gradebook(list_sent())
    cells = book.sheet.model_dump_json()
    students, preview = students_in(without_grades(book.sheet))
    with store().read() as db, store().backend.bulk_work(db):
        book.match(students, directory_of(db, course, ~schema.people.c.dropped))
        doubles = people.doubles_in(db, course)
        fillings = [Filling(db, book, each) for each in graded_in(db, course)]
    chosen = [each for each in fillings if each.column]
    changes = [change for each in chosen for change in each.changes or ()]
    obstacle, ticked = obstacle_in(chosen), set(form.getlist("replace"))
    if "download" in form and not obstacle:
        if form.get("seen") == version_of(changes):
            wanted = (c for c in changes if not c.old or ticked & {c.key, str(c.at)})
            kind = "txt" if book.sheet.separator == "\t" else "csv"
            return attachment(f"grades-to-import.{kind}", [book.filled(wanted)], "text/csv")
        obstacle = "The list of changes is new. Check it, and press Download again."
    return page_or_block(
        "courses/confirm_grades.html",
        "reading",
        book=book,
        cells=cells,
        preview=preview,
        roles=ROLES,
        doubles=doubles,
        fillings=fillings,
        changes=changes,
        ticked=ticked,
        obstacle=obstacle,
    )
