"""The house rules for a puzzle or a drill that is part of a homework."""

from flask import url_for
from sqlalchemy import Connection

from webapp.exercises.venues import Link, Practice, Surroundings
from webapp.homework import deadlines, grading
from webapp.homework.tasks import task_with
from webapp.homework.visits import entrance_to
from webapp.homework.work import MOST_TRIES
from webapp.storage import homework
from webapp.storage.attempts import Attempt
from webapp.storage.homework import Assignment, Student


def setting_of(db: Connection, attempt: Attempt) -> tuple[Assignment, Student]:
    code = attempt.venue_id
    return homework.assignment_at(db, code), homework.student_called(
        db, code, attempt.sheet_id or ""
    )


class InHomework(Practice):
    name = homework.VENUE
    most_tries = MOST_TRIES

    def is_player(self, db: Connection, attempt: Attempt, player: str) -> bool:
        student = homework.student_on(db, attempt.venue_id, player)
        return student is not None and student.id == attempt.sheet_id

    def entrance(self, db: Connection, attempt: Attempt) -> str:
        return entrance_to(attempt.venue_id, self.address(db, attempt))

    def admit(self, db: Connection, attempt: Attempt, arrived: float) -> None:
        deadlines.require_open(*setting_of(db, attempt), arrived)

    def finished(self, db: Connection, attempt: Attempt) -> None:
        if not attempt.helped:
            grading.credit(db, *setting_of(db, attempt), attempt.exercise, deadlines.handed_in())

    def shows_solutions(self, db: Connection, attempt: Attempt) -> bool:
        return homework.assignment_at(db, attempt.venue_id).hints

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        assignment, student = setting_of(db, attempt)
        task = task_with(db, assignment, attempt.exercise)
        page = url_for("homework.task_pages.show", code=assignment.code, slug=task.slug)
        due, is_closed = (
            deadlines.due(assignment, student),
            deadlines.is_closed(assignment, student),
        )
        return Surroundings(
            Link("Back to the task", page),
            Link("Back to the task", page),
            "A try in which you pressed “Show me” earns no credit, so do it again."
            if attempt.helped
            else "✓ You have earned the credit for this part.",
            f"{due}. No more answers count." if is_closed else "",
            due if assignment.deadline and not is_closed else "",
        )
