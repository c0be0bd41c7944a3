"""Finds the sheet that a student's request is for. A page may be left open for the next one."""

from flask import Blueprint, request
from sqlalchemy import Connection
from werkzeug.exceptions import Forbidden

from webapp.courses.deadlines import Terms, time_entered
from webapp.people.browser import current_device
from webapp.storage import homework
from webapp.storage.people import DEVICES
from webapp.web.lanes import in_lane
from webapp.web.size_limit import for_a_class, saves
from webapp.web.submissions import current_arrival

blueprint = Blueprint("homework", __name__, url_prefix="/homework/<code:code>")
saves(for_a_class)(blueprint)
in_lane("study")(blueprint)


class SignedOut(Forbidden):
    description = "Not saved: you are no longer signed in to this homework on this browser."


def owner_of(db: Connection, sheet: homework.Sheet) -> str:
    """What a page calls this sheet, in its forms and its queue. A merge leaves it the same."""
    found = DEVICES.first(db, device=current_device(), person=sheet.member)
    return f"{found.signed_in_as if found else sheet.id}.{sheet.assignment}"


def signed_in(db: Connection, code: str) -> Terms:
    assignment = homework.assignment_at(db, code)
    if not (sheet := homework.sheet_on(db, code, current_device())):
        raise SignedOut
    drawn_for = request.form.get("sheet", "").partition(".")[0]
    if drawn_for not in ("", sheet.id, sheet.member, owner_of(db, sheet).partition(".")[0]):
        raise SignedOut
    if not (terms := Terms(assignment, sheet)).has_opened:
        raise Forbidden("This homework has not opened yet.")
    return terms


def at_work(db: Connection, code: str) -> homework.Sheet:
    terms = signed_in(db, code)
    terms.require_open(time_entered(current_arrival()))
    return terms.sheet
