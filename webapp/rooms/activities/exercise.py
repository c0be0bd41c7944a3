"""A proof puzzle or a drill for every student, and then where the class went wrong."""

import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from flask import url_for
from markupsafe import Markup
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from webapp.drawing.numbers import counted
from webapp.exercises import catalogue, work
from webapp.exercises.catalogue import Exercise, exercise_called
from webapp.exercises.dealing import impostors_in
from webapp.exercises.instances import failure_of
from webapp.exercises.lines import ProofLine, Refuting
from webapp.exercises.view import view_of
from webapp.rooms.activities.base import Activity, PhoneDrawer, Progress
from webapp.rooms.activities.results import MoveRow, Outcome, OwnResults
from webapp.storage import attempts
from webapp.storage.answers import Answer, Slip
from webapp.storage.attempts import ATTEMPTS, Attempt, Summary
from webapp.storage.keys import new_token
from webapp.storage.rooms import Room, Student
from webapp.web.database import store
from webapp.web.submissions import Arrival

VENUE = "room"
LINES_SHOWN, FALSE_SHOWN = 8, 6  # of a proof, at once
SLIPS_SHOWN = 4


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
    at_own_pace = True
    offer = "A puzzle or a drill", "Everyone works, and then sees the common slips"

    @classmethod
    def check(cls, db: Connection, plan: Any) -> None:
        exercise_called(db, plan.exercise)

    @property
    def title(self) -> str:
        return self.state.title

    @property
    def now(self) -> Progress:
        stage = self.state.stage
        if not stage:
            return Progress(
                "At your own pace", "Show where the class went wrong", awaits="finished"
            )
        first_of_proof = 2 + self.state.false_pages
        if stage > self.state.pages:
            onward = None
        elif stage + 1 == first_of_proof:
            onward = "Show the proof"
        else:
            onward = "Show the false lines" if stage == 1 else "Show the next lines"
        if stage == 1:
            return Progress("Where we went wrong", onward, "Reopen the exercise", awaits="finished")
        return Progress(
            "The false lines" if stage < first_of_proof else "The proof", onward, "Back"
        )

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
        if not self.state.stage:
            self.state.closed_at = time.time()
        self.state.stage += 1

    def go_back(self) -> None:
        self.state.stage -= 1

    def blank_attempt(self, student: Student, attempt_id: str) -> Attempt:
        return Attempt(attempt_id, student.player, self.plan.exercise, VENUE, self.id, student.id)

    def latest(self, db: Connection, student: Student) -> Attempt | None:
        return ATTEMPTS.first(db, student_id=student.id, venue_id=self.id)

    def tries(self, db: Connection, students: list[Student]) -> dict[str, list[Summary]]:
        """The tries of each student who has answered anything, the first try first."""
        wanted, found = {student.id for student in students}, defaultdict(list)
        for each in reversed(attempts.summaries(db, venue=VENUE, venue_id=self.id)):
            if each.answered and each.student_id in wanted:
                found[each.student_id].append(each)
        return found

    def done(self, db: Connection) -> set[str]:
        return attempts.students_done(db, VENUE, self.id)

    def outcomes(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        """How each student's first try went. Nobody is ranked."""
        return {
            who: Outcome(
                first.answered,
                first.misses,
                finished=first.over,
                sentence=how_it_went(first),
            )
            for who, (first, *_) in self.tries(db, students).items()
        }

    def own_results(self, db: Connection, student: Student, version: int) -> OwnResults:
        results, attempt = super().own_results(db, student, version), self.latest(db, student)
        return results._replace(attempt_id=attempt and attempt.id)

    def moves(self, db: Connection, students: list[Student]) -> Iterator[tuple[Student, MoveRow]]:
        tries = defaultdict(list)
        for each in reversed(ATTEMPTS.all(db, venue=VENUE, venue_id=self.id)):
            tries[each.student_id].append(each)
        for student in students:
            for number, attempt in enumerate(tries[student.id], 1):
                for answer in attempt.answers:
                    cost = 1 if answer.slip else 0
                    yield (
                        student,
                        MoveRow(answer.question + 1, verdict_on(answer), cost, game=number),
                    )

    @classmethod
    def starter(cls, given: Mapping[str, str]) -> Markup:
        topics = store().fetch(catalogue.offered)
        return cls.macro("starter")(topics, given)

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        exercise = self.exercise(db)
        if not self.state.stage:
            card = self.macro("phone")(self.id, exercise, url_for("phone.work", code=room.code))
            return lambda student, pick: card
        outcomes = self.outcomes(db, self.students(db))
        ended, lines = self.macro("ended"), self.lines(db)
        drawn = cache(lambda words: ended(exercise, words, lines))
        sentences = {who: outcome.sentence for who, outcome in outcomes.items()}
        return lambda student, pick: drawn(sentences.get(student.id, ""))

    def open_work(self, student: Student, again: bool) -> Markup:
        attempt = store().fetch(self.latest, student)
        attempt = attempt or work.start(self.blank_attempt(student, new_token()))
        return self.macro("own_work")(self.id, store().fetch(view_of, attempt, student.player))

    def move_bot(self, bot: Student, luck: random.Random) -> None:
        store().write(self.answer_as_bot, bot, luck)

    def answer_as_bot(self, db: Connection, bot: Student, luck: random.Random) -> None:
        now, skill = Arrival(time.time()), random.Random(bot.id).uniform(0.4, 1)
        attempt = self.latest(db, bot) or work.begin(
            db, work.dealt(db, self.blank_attempt(bot, new_token())), now, resume=True
        )
        question = work.question_in(attempt)
        if isinstance(question, Refuting):
            work.record(db, attempt, question.refuted(), now)
        else:
            given = question.key() if luck.random() < skill else question.guess(luck)
            work.store_answer(db, attempt, attempt.answered, work.marked(attempt, given), now)

    def resumed(self, db: Connection, student: Student) -> Markup | None:
        attempt = None if self.state.stage else self.latest(db, student)
        view = attempt and view_of(db, attempt, student.player)
        return view and self.macro("own_work")(self.id, view)

    def lines(self, db: Connection) -> list[tuple[int, str, str]]:
        """The lines of the proof that are showing, each with its number."""
        puzzle, state = self.exercise(db).puzzle, self.state
        page = state.stage - 2 - state.false_pages
        if puzzle is None or page < 0:
            return []
        numbered = [(n, line.says, line.claim) for n, line in enumerate(puzzle.proof, 1)]
        return numbered[LINES_SHOWN * page : LINES_SHOWN * (page + 1)]

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        exercise = self.exercise(db)
        if not self.state.stage:
            return self.macro("working")(exercise)
        if lines := self.lines(db):
            return self.macro("proof")(lines, exercise.puzzle and exercise.puzzle.given)
        if (page := self.state.stage - 2) >= 0 and (puzzle := exercise.puzzle):
            false = false_lines_of(exercise)[FALSE_SHOWN * page : FALSE_SHOWN * (page + 1)]
            failures = [failure_of(puzzle.setup, puzzle.claim_of(line)) for line in false]
            return self.macro("false_lines")(zip(false, failures, strict=True))
        return self.report(db, students)

    def report(self, db: Connection, students: list[Student]) -> Markup:
        exercise, tries = self.exercise(db), self.tries(db, students)
        firsts = [some[0] for some in tries.values()]
        return self.macro("slips")(
            commonest(tries)[:SLIPS_SHOWN],
            took_part=len(tries),
            clean=sum(each.over and not (each.misses or each.helped) for each in firsts),
            rule="" if exercise.puzzle else exercise.make(random.Random(0), None).reminder,
        )


def false_lines_of(exercise: Exercise) -> list[ProofLine]:
    """The false lines that “Break it” deals. All are shown, as neighbours had different ones."""
    is_breaking = exercise.slug.startswith("break-")
    return impostors_in(exercise.puzzle) if exercise.puzzle and is_breaking else []


def commonest(tries: Mapping[str, list[Summary]]) -> list[tuple[Slip, int]]:
    """Each slip, with the number of students who made it."""
    own = (dict.fromkeys(slip for each in some for slip in each.slips) for some in tries.values())
    return Counter(slip for slips in own for slip in slips).most_common()


def verdict_on(answer: Answer) -> str:
    if slip := answer.slip:
        return ": ".join(filter(None, (slip.what, slip.line)))
    if answer.right:
        return "right"
    return "shown" if answer.shown else "unfinished"


def how_it_went(first: Summary) -> str:
    if not first.over:
        return "You began this exercise, but did not finish it."
    if first.helped:
        return "You finished this exercise with some help."
    slips = "without a slip" if not first.misses else f"after {counted(first.misses, 'slip')}"
    return f"You solved this exercise {slips}."
