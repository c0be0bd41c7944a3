"""The instructor's assignments: setting one, following the class, and deleting it."""

import statistics
import time
from collections import Counter

from flask import Blueprint, current_app, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.homework import deadlines, settings, sheets
from webapp.courses.homework.progress import entries_of
from webapp.courses.homework.tasks import offered, tasks_of
from webapp.people.codes import new_code
from webapp.people.names import searchable
from webapp.storage import homework, rooms
from webapp.storage.homework import ASSIGNMENTS, Assignment
from webapp.web.addresses import homework_link, site_addresses
from webapp.web.database import store
from webapp.web.pages import PAGE, page_asked_for, see_other, status_of
from webapp.web.submissions import submission_id

blueprint = Blueprint("assignments", __name__)

MOST_ASSIGNMENTS, CODE_LENGTH = 500, 8


def to_assignment(code: str) -> ResponseReturnValue:
    return see_other("homework.teach.assignments.show", code=code)


def redraw_slides(db: Connection) -> None:
    """A lesson's last slide shows the newest homework."""
    rooms.change_all_showing(db, "slide")


@blueprint.get("")
def index() -> str:
    with store().read() as db:
        found, counts = ASSIGNMENTS.all(db, course=""), homework.head_counts(db)
    return render_template(
        "courses/homework/assignments.html", assignments=found, head_counts=counts
    )


@blueprint.get("/new")
def new(complaint: Refusal | None = None) -> str:
    previous = store().fetch(ASSIGNMENTS.first, course="")
    form = (
        request.form
        if complaint
        else settings.blank_form(previous, request.args.get("lecture", "1"))
    )
    return render_template(
        "courses/homework/new.html", form=form, tasks=store().fetch(offered), complaint=complaint
    )


@blueprint.post("/new")
def create() -> ResponseReturnValue:
    """The same form, sent again with the same values, gives the same code."""
    seed, confirmed = f"{submission_id()} {[*request.form.lists()]}", request.form.get("passed")
    try:
        assignment = Assignment(
            new_code(CODE_LENGTH, seed),
            tasks=settings.tasks_in(request.form, store().fetch(offered)),
            created=time.time(),
            **settings.settings_in(request.form),
        )
        store().write(add, assignment, confirmed)
    except Refusal as refusal:
        return new(refusal), 422
    return to_assignment(assignment.code)


def add(db: Connection, assignment: Assignment, confirmed: str | None) -> None:
    if ASSIGNMENTS.count(db, code=assignment.code):
        return
    deadlines.confirm_if_passed(assignment.deadline, confirmed)
    if ASSIGNMENTS.count(db, course="") >= MOST_ASSIGNMENTS:
        raise Refusal(f"A server keeps {MOST_ASSIGNMENTS} assignments. Delete an old one first.")
    ASSIGNMENTS.insert(db, assignment)
    redraw_slides(db)


@blueprint.get("/<code:code>")
def show(code: str) -> str:
    page, sought = page_asked_for(), request.args.get("name", "")
    with store().read() as db:
        assignment = homework.assignment_at(db, code)
        tasks = tasks_of(db, assignment)
        entries = entries_of(db, code, tasks)
        empty = len(homework.empty_sheets(db, code))
    key = searchable(sought)
    found = [entry for entry in entries if not key or key in searchable(entry.student.name)]
    return render_template(
        "courses/homework/assignment.html",
        assignment=assignment,
        link=homework_link(assignment.code),
        reach="public" if current_app.config["PUBLIC_URL"] else "lan" if site_addresses() else None,
        tasks=tasks,
        head_count=len(entries),
        mean=statistics.fmean(entry.points for entry in entries) if entries else 0,
        done=[sum(entry.credits[index] == 1 for entry in entries) for index in range(len(tasks))],
        written=Counter(task for entry in entries for task in entry.progress.answered),
        disputed=[entry for entry in entries if entry.claims > 1],
        entries=found[PAGE * (page - 1) : PAGE * page],
        empty=empty,
        sought=sought,
        page=page,
        total=len(found),
    )


@blueprint.get("/<code:code>/settings")
def edit(code: str, complaint: Refusal | None = None) -> str:
    assignment = store().fetch(homework.assignment_at, code)
    form = request.form if complaint else settings.form_of(assignment)
    return render_template(
        "courses/homework/settings.html",
        assignment=assignment,
        form=complaint.form if isinstance(complaint, settings.Outdated) else form,
        complaint=complaint,
    )


@blueprint.post("/<code:code>/settings")
def change(code: str) -> ResponseReturnValue:
    form = request.form

    def job(db: Connection) -> None:
        assignment, changes = homework.assignment_at(db, code), settings.settings_in(form)
        settings.check_fresh(form, assignment)
        if changes["deadline"] != assignment.deadline:
            deadlines.confirm_if_passed(changes["deadline"], form.get("passed"))
        ASSIGNMENTS.change(db, changes, code=code)
        redraw_slides(db)

    try:
        store().write(job)
    except Refusal as refusal:
        return edit(code, refusal), status_of(refusal)
    return to_assignment(code)


@blueprint.post("/<code:code>/empty-sheets/delete")
def delete_empty(code: str) -> ResponseReturnValue:
    if "sure" not in request.form:
        raise Refusal("Tick the box to confirm that the empty sheets are to be deleted.")
    store().erase(sheets.delete_all_empty, code)
    return to_assignment(code)


@blueprint.post("/<code:code>/delete")
def delete(code: str) -> ResponseReturnValue:
    if "sure" not in request.form:
        raise Refusal("Tick the box to confirm that everything is to be deleted.")
    store().erase(homework.delete_assignment, code)
    store().write(redraw_slides)
    return see_other(".index")
