"""The house rules for a student's exercise in a room."""

from flask import url_for
from sqlalchemy import Connection

from webapp.exercises.venues import Link, Practice, Surroundings
from webapp.rooms.activities.exercise import VENUE, InClass
from webapp.rooms.activities.selfpaced import MOST_TRIES
from webapp.rooms.venue import admit_to
from webapp.storage import rooms
from webapp.storage.attempts import Attempt


class InRoom(Practice):
    name = VENUE
    most_tries = MOST_TRIES

    def is_player(self, db: Connection, attempt: Attempt, player: str) -> bool:
        student = rooms.situation_around(db, attempt.venue_id, player).student
        return student is not None and student.id == attempt.student_id

    def entrance(self, db: Connection, attempt: Attempt) -> str:
        code = rooms.situation_around(db, attempt.venue_id).room.code
        return url_for("phone.join_page", code=code, personal=1)

    def admit(self, db: Connection, attempt: Attempt, arrived: float) -> None:
        student = rooms.STUDENTS.first(db, id=attempt.student_id)
        admit_to(db, InClass, attempt.venue_id, student.player if student else "", arrived)

    def finished(self, db: Connection, attempt: Attempt) -> None:
        rooms.pulse(db, rooms.situation_around(db, attempt.venue_id).room.code)

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        if self.running_in(db, attempt):
            return Surroundings(note="Read it through, or try another while the others finish.")
        code = rooms.situation_around(db, attempt.venue_id).room.code
        back = Link("Back to the class", url_for("phone.show", code=code))
        return Surroundings(back, closed="The class has finished this exercise.")

    def address(self, db: Connection, attempt: Attempt) -> str:
        code = self.running_in(db, attempt)
        return url_for("phone.show", code=code) if code else super().address(db, attempt)

    def running_in(self, db: Connection, attempt: Attempt) -> str | None:
        """The room's code, until the exercise is closed."""
        room, row, _ = rooms.situation_around(db, attempt.venue_id)
        is_running = row and row.id == attempt.venue_id and not InClass(row).state.stage
        return room.code if is_running else None
