"""Whose request this is. One browser may serve several students, and keep an old page open."""

from typing import NamedTuple

from flask import request, url_for
from sqlalchemy import Connection
from werkzeug.exceptions import Forbidden

from webapp.courses.homework import deadlines
from webapp.people.browser import current_player
from webapp.storage import homework
from webapp.storage.homework import Assignment, Student
from webapp.web.submissions import current_arrival


class SignedOut(Forbidden):
    description = "you are no longer signed in to this homework on this browser."


class Visit(NamedTuple):
    """What a write job needs to know of its request."""

    code: str
    player: str
    sheet: str | None  # the one for which the form was drawn
    entered: float

    def owner(self, db: Connection) -> str | None:
        """The sheet that this browser signed in to. A merge leaves it the same."""
        return homework.sheet_on(db, self.code, self.player)

    def signed_in(self, db: Connection) -> tuple[Assignment, Student]:
        assignment = homework.assignment_at(db, self.code)
        student = homework.student_on(db, self.code, self.player)
        if not student or self.sheet not in (None, student.id, self.owner(db)):
            raise SignedOut
        if not deadlines.has_opened(assignment, student):
            raise Forbidden("This homework has not opened yet.")
        return assignment, student

    def at_work(self, db: Connection) -> Student:
        assignment, student = self.signed_in(db)
        deadlines.require_open(assignment, student, self.entered)
        return student


def current_visit(code: str) -> Visit:
    entered = deadlines.time_entered(current_arrival())
    return Visit(code, current_player(), request.form.get("sheet"), entered)


def entrance_to(code: str, page: str) -> str:
    """Where a student enters their personal code, and is then sent on to `page`."""
    return url_for("homework.entrance.show", code=code, next=page)
