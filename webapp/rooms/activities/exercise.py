"""A proof puzzle or a drill for every student, and then where the class went wrong."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from webapp.drawing.numbers import counted
from webapp.exercises.catalogue import Exercise, exercise_called
from webapp.exercises.dealing import impostors_in
from webapp.exercises.lines import Line
from webapp.rooms.activities.flow import Activity, Progress
from webapp.rooms.activities.results import MoveRow, Outcome, Results
from webapp.storage import attempts, rooms
from webapp.storage.answers import Slip
from webapp.storage.attempts import ATTEMPTS, Attempt, Summary
from webapp.storage.rooms import Student
from webapp.web.parsing import parsed

VENUE = "room"
LINES_SHOWN, FALSE_SHOWN = 8, 6  # of a proof, at once


class Chosen(BaseModel, str_strip_whitespace=True, str_to_lower=True):
    exercise: str = Field(max_length=100)


class Working(BaseModel):
    title: str = ""
    pages: int = 0  # of a puzzle's false lines, and then of its proof
    false_pages: int = 0
    stage: int = 0  # 0 while students work, 1 for their slips, and then each of those pages
    closed_at: float = 0


class InClass(Activity[Chosen, Working]):
    kind = "exercise"
    plan_shape, state_shape = Chosen, Working
    asks = ("exercise",)

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> BaseModel:
        return parsed(Chosen, fields)

    @classmethod
    def check(cls, db: Connection, plan: Any) -> None:
        exercise_called(db, plan.exercise)

    @property
    def title(self) -> str:
        return self.state.title

    @property
    def now(self) -> Progress:
        stage, more = self.state.stage, self.state.stage <= self.state.pages
        if not stage:
            return Progress(
                "At your own pace", "Show where the class went wrong", awaits="finished"
            )
        ahead = stage - self.state.false_pages  # the next page, counted from the proof's first
        first = "Show the proof" if ahead == 1 else "Show the false lines" if stage == 1 else None
        onward = (first or "Show the next lines") if more else None
        if stage == 1:
            return Progress("Where we went wrong", onward, "Reopen the exercise", awaits="finished")
        return Progress("The proof" if ahead > 1 else "The false lines", onward, "Back")

    @property
    def is_fresh(self) -> bool:
        return not self.state.stage

    @property
    def ended_at(self) -> float | None:
        return self.state.closed_at if self.state.stage else self.row.ended

    def exercise(self, db: Connection) -> Exercise:
        return exercise_called(db, self.plan.exercise)

    def begin(self, db: Connection) -> None:
        exercise = self.exercise(db)
        lines = len(exercise.puzzle.proof) if exercise.puzzle else 0
        false_pages = math.ceil(len(false_lines_of(exercise)) / FALSE_SHOWN)
        pages = false_pages + math.ceil(lines / LINES_SHOWN)
        self.state = Working(title=exercise.title, pages=pages, false_pages=false_pages)

    def advance(self, db: Connection, hands: int | None = None) -> None:
        self.state.closed_at = self.state.closed_at if self.state.stage else time.time()
        self.state.stage += 1

    def go_back(self) -> None:
        self.state.stage -= 1

    def blank_attempt(self, student: Student, attempt_id: str) -> Attempt:
        return Attempt(attempt_id, student.player, self.plan.exercise, VENUE, self.id, student.id)

    def latest(self, db: Connection, student: Student) -> Attempt | None:
        return ATTEMPTS.first(db, student_id=student.id, venue_id=self.id)

    def tries(self, db: Connection, students: list[Student]) -> dict[str, list[Summary]]:
        """By student, for those who have answered anything. The first try comes first."""
        wanted, found = {student.id for student in students}, defaultdict(list)
        for each in reversed(attempts.summaries(db, venue=VENUE, venue_id=self.id)):
            if each.answered and each.student_id in wanted:
                found[each.student_id].append(each)
        return found

    def done(self, db: Connection) -> set[str]:
        return attempts.students_done(db, VENUE, self.id)

    def done_count(self, db: Connection) -> int:
        return len(self.done(db) & {student.id for student in rooms.present(db, self.row.room)})


def false_lines_of(exercise: Exercise) -> list[Line]:
    """Those that “Break it” deals. Neighbours had different ones."""
    is_breaking = exercise.slug.startswith("break-")
    return impostors_in(exercise.puzzle) if exercise.puzzle and is_breaking else []


def commonest(tries: Mapping[str, list[Summary]]) -> list[tuple[Slip, int]]:
    """Each slip, with the number of students who made it."""
    own = (dict.fromkeys(slip for each in some for slip in each.slips) for some in tries.values())
    return Counter(slip for slips in own for slip in slips).most_common()


class InClassResults(Results[InClass]):
    def outcomes(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        """Nobody is ranked. The first try is the one that is reported."""
        return {
            who: Outcome(
                first.answered,
                first.misses,
                finished=first.over,
                sentence=how_it_went(first),
            )
            for who, (first, *_) in self.activity.tries(db, students).items()
        }

    def moves(self, db: Connection, students: list[Student]) -> Iterator[tuple[Student, MoveRow]]:
        tries = defaultdict(list)
        for each in reversed(ATTEMPTS.all(db, venue=VENUE, venue_id=self.activity.id)):
            tries[each.student_id].append(each)
        for student in students:
            for number, attempt in enumerate(tries[student.id], 1):
                for answer in attempt.answers:
                    slip = answer.slip
                    said = "right" if answer.right else "shown" if answer.shown else "unfinished"
                    said = ": ".join(filter(None, (slip.what, slip.line))) if slip else said
                    yield student, MoveRow(answer.question + 1, said, bool(slip) * 1, game=number)


def how_it_went(first: Summary) -> str:
    if not first.over:
        return "You began this exercise, but did not finish it."
    if first.helped:
        return "You finished this exercise with some help."
    slips = "without a slip" if not first.misses else f"after {counted(first.misses, 'slip')}"
    return f"You solved this exercise {slips}."
