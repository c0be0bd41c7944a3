"""What the phones and the projector show of a proof puzzle or a drill."""

import random
from collections.abc import Mapping

from flask import url_for
from markupsafe import Markup
from sqlalchemy import Connection

from webapp.exercises import catalogue
from webapp.exercises.instances import failure_of
from webapp.exercises.view import view_of
from webapp.rooms.activities.exercise import (
    FALSE_SHOWN,
    LINES_SHOWN,
    InClass,
    commonest,
    false_lines_of,
)
from webapp.rooms.activities.screens import PhoneDrawer, Screens
from webapp.storage import rooms
from webapp.storage.rooms import Room, Student
from webapp.web.database import store
from webapp.web.pages import macro

SLIPS_SHOWN = 4


class InClassScreens(Screens[InClass]):
    offer = "A puzzle or a drill", "Everyone works, and then sees the common slips"

    @classmethod
    def starter(cls, flow: type[InClass], given: Mapping[str, str]) -> Markup:
        topics = store().fetch(catalogue.offered)
        return macro("rooms/activities/exercise.html", "starter")(topics, given)

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        activity, exercise = self.activity, self.activity.exercise(db)
        if not activity.state.stage:
            card = self.macro("phone")(activity.id, exercise, url_for("phone.work", code=room.code))
            return lambda student, pick: card
        outcomes = self.results.outcomes(db, rooms.students_of(db, room.code, removed=False))
        ended, lines = self.macro("ended"), self.lines(db)
        drawn = {
            words: ended(exercise, words, lines)
            for words in {"", *(each.sentence for each in outcomes.values())}
        }
        return lambda student, pick: drawn[
            outcomes[student.id].sentence if student.id in outcomes else ""
        ]

    def resumed(self, db: Connection, student: Student) -> Markup | None:
        attempt = None if self.activity.state.stage else self.activity.latest(db, student)
        view = attempt and view_of(db, attempt, student.player)
        return view and self.macro("own_work")(self.activity.id, view)

    def lines(self, db: Connection) -> list[tuple[int, str, str]]:
        """Those that are showing, each with its number."""
        puzzle, state = self.activity.exercise(db).puzzle, self.activity.state
        page = state.stage - 2 - state.false_pages
        if puzzle is None or page < 0:
            return []
        numbered = [(n, line.says, line.claim) for n, line in enumerate(puzzle.proof, 1)]
        return numbered[LINES_SHOWN * page : LINES_SHOWN * (page + 1)]

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        exercise = self.activity.exercise(db)
        if not self.activity.state.stage:
            return self.macro("working")(exercise)
        if lines := self.lines(db):
            return self.macro("proof")(lines, exercise.puzzle and exercise.puzzle.given)
        if (page := self.activity.state.stage - 2) >= 0 and (puzzle := exercise.puzzle):
            false = false_lines_of(exercise)[FALSE_SHOWN * page : FALSE_SHOWN * (page + 1)]
            failures = [failure_of(puzzle.setup, puzzle.claim_of(line)) for line in false]
            return self.macro("false_lines")(zip(false, failures, strict=True))
        return self.report(db, students)

    def report(self, db: Connection, students: list[Student]) -> Markup:
        exercise, tries = self.activity.exercise(db), self.activity.tries(db, students)
        firsts = [some[0] for some in tries.values()]
        return self.macro("slips")(
            commonest(tries)[:SLIPS_SHOWN],
            took_part=len(tries),
            clean=sum(each.over and not (each.misses or each.helped) for each in firsts),
            rule="" if exercise.puzzle else exercise.make(random.Random(0), None).reminder,
        )
