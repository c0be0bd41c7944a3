"""Finds the sheet that a request is for. A page may be left open for the next student."""

from typing import NamedTuple

from flask import request, url_for
from sqlalchemy import Connection
from werkzeug.exceptions import Forbidden

from webapp.courses import deadlines
from webapp.people.browser import current_device
from webapp.storage import homework
from webapp.storage.homework import Assignment, Sheet
from webapp.storage.people import DEVICES
from webapp.web.submissions import current_arrival


class SignedOut(Forbidden):
    description = "you are no longer signed in to this homework on this browser."


class Visit(NamedTuple):
    """What a write job needs to know of its request."""

    code: str
    device: str
    sheet: str | None  # the one for which the form was drawn
    entered: float

    def signed_in_as(self, db: Connection, sheet: Sheet) -> str:
        found = DEVICES.first(db, device=self.device, person=sheet.member)
        return found.signed_in_as if found else sheet.id

    def owner(self, db: Connection, sheet: Sheet) -> str:
        """What a page calls this sheet, in its forms and its queue. A merge leaves it the same."""
        return f"{self.signed_in_as(db, sheet)}.{self.code}"

    def signed_in(self, db: Connection) -> tuple[Assignment, Sheet]:
        assignment = homework.assignment_at(db, self.code)
        student = homework.sheet_on(db, self.code, self.device)
        if not student:
            raise SignedOut
        drawn_for = self.sheet.partition(".")[0] if self.sheet else student.id
        if drawn_for not in (student.id, student.member) and drawn_for != self.signed_in_as(
            db, student
        ):
            raise SignedOut
        if not deadlines.has_opened(assignment, student):
            raise Forbidden("This homework has not opened yet.")
        return assignment, student

    def at_work(self, db: Connection) -> Sheet:
        assignment, student = self.signed_in(db)
        deadlines.require_open(assignment, student, self.entered)
        return student


def current_visit(code: str) -> Visit:
    entered = deadlines.time_entered(current_arrival())
    return Visit(code, current_device(), request.form.get("sheet"), entered)


def entrance_to(code: str, page: str) -> str:
    """Where a student enters their personal code, and is then sent on to `page`."""
    return url_for("homework.entrance.show", code=code, next=page)
