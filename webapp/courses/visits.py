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


class Visit:
    """What a write job needs to know of the current request."""

    def __init__(self, code: str) -> None:
        self.code, self.device = code, current_device()
        self.drawn_for = request.form.get("sheet", "").partition(".")[0]
        self.entered = time_entered(current_arrival())

    def owner(self, db: Connection, sheet: homework.Sheet) -> str:
        """What a page calls this sheet, in its forms and its queue. A merge leaves it the same."""
        found = DEVICES.first(db, device=self.device, person=sheet.member)
        return f"{found.signed_in_as if found else sheet.id}.{self.code}"

    def signed_in(self, db: Connection) -> Terms:
        assignment = homework.assignment_at(db, self.code)
        if not (sheet := homework.sheet_on(db, self.code, self.device)):
            raise SignedOut
        owner = self.owner(db, sheet).partition(".")[0]
        if self.drawn_for not in ("", sheet.id, sheet.member, owner):
            raise SignedOut
        if not (terms := Terms(assignment, sheet)).has_opened:
            raise Forbidden("This homework has not opened yet.")
        return terms

    def at_work(self, db: Connection) -> homework.Sheet:
        terms = self.signed_in(db)
        terms.require_open(self.entered)
        return terms.sheet
