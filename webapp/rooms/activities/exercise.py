"""A proof puzzle or a drill for every student, and then where the class went wrong."""

import math
import random
import time
from collections import Counter
from contextlib import suppress
from typing import Any

from markupsafe import Markup
from pydantic import BaseModel, Field
from sqlalchemy import Connection
from werkzeug.utils import cached_property

from webapp.drawing.numbers import counted
from webapp.exercises import catalogue, work
from webapp.exercises.dealing import impostors_in
from webapp.exercises.instances import failure_of
from webapp.exercises.lines import ProofLine
from webapp.exercises.questions import OnBoard
from webapp.exercises.theorist.conjecture import StillSearching
from webapp.exercises.view import view_of
from webapp.rooms.activities import falling_bounds
from webapp.rooms.activities.base import Activity, Menu, MovesOf, Progress
from webapp.rooms.activities.results import MoveRow, Outcome, OwnResults, by_student
from webapp.rooms.activities.screens import Screens
from webapp.rooms.activities.selfpaced import VENUE
from webapp.storage import attempts
from webapp.storage.answers import Answer
from webapp.storage.attempts import ATTEMPTS, Attempt, Summary
from webapp.storage.keys import new_token
from webapp.storage.schema import Student
from webapp.web.database import store
from webapp.web.pages import macro
from webapp.web.submissions import Arrival

LINES_SHOWN, FALSE_SHOWN = 8, 6  # of a proof, at once
SLIPS_SHOWN = 4


class Chosen(BaseModel, str_strip_whitespace=True, str_to_lower=True):
    exercise: str = Field(
        max_length=100,
        description="You can try each one first, or write your own, under Puzzles and drills.",
    )


class Working(BaseModel):
    title: str = ""
    pages: int = 0  # of a puzzle's false lines, and then of its proof
    false_pages: int = 0
    stage: int = 0  # 0 while students work, 1 for their slips, and then each of those pages
    closed_at: float = 0
    bounds: list[falling_bounds.ClassBound] = []  # after a conjecture, each has a page


class InClass(Activity):
    plan: Chosen
    state: Working
    kind = "exercise"
    offer = "A puzzle or a drill", "Everyone works, and then sees the common slips"
    form_shape = Chosen
    at_own_pace = True

    @classmethod
    def menus(cls) -> dict[str, Menu]:
        menu = {
            each.slug: (each.title, "Proofs" if each.puzzle else "Other exercises")
            for topic in store().fetch(catalogue.offered)
            for each in topic.exercises
        }
        return {"exercise": menu}

    @classmethod
    def check(cls, db: Connection, plan: Any) -> None:
        catalogue.exercise_called(db, plan.exercise)

    @property
    def title(self) -> str:
        return self.state.title

    @property
    def now(self) -> Progress:
        stage, first_of_proof = self.state.stage, 2 + self.state.false_pages
        if not stage:
            return Progress(
                "At your own pace", "Show where the class went wrong", awaits="finished"
            )
        if self.state.bounds:
            status, onward = "Our bounds", "Let the imp attack"
        elif stage == 1:
            status, onward = "Where we went wrong", "Show the false lines"
        else:
            status = "The false lines" if stage < first_of_proof else "The proof"
            onward = "Show the next lines"
        if stage + 1 == first_of_proof and not self.state.bounds:
            onward = "Show the proof"
        return Progress(
            status,
            onward if stage <= self.state.pages else None,
            "Back" if stage > 1 else "Reopen the exercise",
            awaits=None if stage > 1 or self.state.bounds else "finished",
        )

    @property
    def is_fresh(self) -> bool:
        return not self.state.stage

    @property
    def ended_at(self) -> float | None:
        return self.state.closed_at if self.state.stage else self.row.ended

    @cached_property
    def exercise(self) -> catalogue.Exercise:
        return catalogue.exercise_called(self.db, self.plan.exercise)

    def false_lines(self) -> list[ProofLine]:
        """Those that “Break it” deals. All are shown, as neighbours had different ones."""
        puzzle = self.exercise.puzzle
        return impostors_in(puzzle) if puzzle and self.exercise.slug.startswith("break-") else []

    def begin(self) -> None:
        lines = len(self.exercise.puzzle.proof) if self.exercise.puzzle else 0
        false_pages = math.ceil(len(self.false_lines()) / FALSE_SHOWN)
        pages = false_pages + math.ceil(lines / LINES_SHOWN)
        self.state = Working(title=self.exercise.title, pages=pages, false_pages=false_pages)

    def advance(self, hands: int | None) -> None:
        if not self.state.stage:
            self.state.closed_at = time.time()
            if question := falling_bounds.shared_conjecture(self.exercise):
                self.state.bounds = falling_bounds.bounds_in(self.every_attempt(), question)
                self.state.pages = len(self.state.bounds)
        self.state.stage += 1

    def go_back(self) -> None:
        self.state.stage -= 1

    def every_attempt(self) -> list[Attempt]:
        return ATTEMPTS.all(self.db, venue=VENUE, venue_id=self.id)

    def blank_attempt(self, student: Student) -> Attempt:
        return Attempt(new_token(), student.player, self.plan.exercise, VENUE, self.id, student.id)

    def latest(self, student: Student) -> Attempt | None:
        return ATTEMPTS.first(self.db, student_id=student.id, venue_id=self.id)

    @cached_property
    def tries(self) -> dict[str, list[Summary]]:
        """The tries of each student who has answered anything, the first try first."""
        summaries = reversed(attempts.SUMMARIES.all(self.db, venue=VENUE, venue_id=self.id))
        return by_student((str(each.student_id), each) for each in summaries if each.answered)

    def done(self) -> set[str]:
        return attempts.students_done(self.db, VENUE, self.id)

    def results(self) -> dict[str, Outcome]:
        """How each student's first try went. Nobody is ranked."""
        return {
            who: Outcome(
                first.answered, first.misses, finished=first.over, sentence=how_it_went(first)
            )
            for who, (first, *_) in self.tries.items()
        }

    def own_results(self, student: Student) -> OwnResults:
        return super().own_results(student)._replace(attempt=self.latest(student))

    def moves(self) -> MovesOf:
        tries = by_student((str(each.student_id), each) for each in reversed(self.every_attempt()))
        return lambda who: (
            MoveRow(answer.question + 1, verdict_on(answer), int(bool(answer.slip)), game=number)
            for number, attempt in enumerate(tries[who], 1)
            for answer in attempt.answers
        )

    def open_work(self, student: Student, again: bool) -> None:
        if not store().fetch(ATTEMPTS.count, student_id=student.id, venue_id=self.id):
            work.start(self.blank_attempt(student))

    def own_work(self, student: Student) -> Markup | None:
        attempt = None if self.state.stage else self.latest(student)
        draw = macro("exercises/exercise.html", "exercise")
        return attempt and draw(view_of(self.db, attempt, attempt.player))

    def move_bot(self, bot: Student) -> None:
        with suppress(StillSearching):
            self.write_for(bot, InClass.answer_as_bot)

    def answer_as_bot(self, bot: Student) -> None:
        db, now, skill = self.db, Arrival(time.time()), random.Random(bot.id).uniform(0.4, 1)
        attempt = self.latest(bot) or work.begin(
            db, work.dealt(db, self.blank_attempt(bot)), now, resume=True
        )
        question = work.question_in(attempt)
        if isinstance(question, OnBoard):
            work.record(db, attempt, question.won(), now)
        else:
            given = question.key() if random.random() < skill else question.guess(random.Random())
            work.store_answer(db, attempt, attempt.answered, work.marked(attempt, given), now)

    def screens(self, **facts: object) -> Screens:
        """`problem` is one deal. Unless the exercise varies, every student has much the same."""
        exercise = self.exercise
        problem = None if exercise.puzzle else exercise.make(random.Random(0))
        return super().screens(exercise=exercise, problem=problem, **facts)

    def shown(self) -> Screens:
        """Its screens, with the page of the proof that is showing, if one is."""
        puzzle, page = self.exercise.puzzle, self.state.stage - 2 - self.state.false_pages
        proof = list(enumerate(puzzle.proof, 1)) if puzzle and page >= 0 else []
        lines = proof[LINES_SHOWN * page :][:LINES_SHOWN]
        return self.screens(lines=lines, closed=self.state.stage)

    def projector(self) -> Markup:
        exercise, page = self.exercise, self.state.stage - 2
        if self.state.stage and (bounds := self.state.bounds):
            reply = falling_bounds.reply_to(bounds, page, exercise)
            return self.screens(bounds=bounds, at=page, reply=reply).falling()
        if self.state.stage == 1:
            return self.report()
        if (puzzle := exercise.puzzle) and page in range(self.state.false_pages):
            false = self.false_lines()[FALSE_SHOWN * page :][:FALSE_SHOWN]
            failures = [(line, failure_of(puzzle.setup, puzzle.claim_of(line))) for line in false]
            return self.screens(failures=failures).false_lines()
        return super().projector()

    def report(self) -> Markup:
        """The commonest slips, each with the number of students who made it."""
        made = Counter[object]()
        tries = [some for who, some in self.tries.items() if who not in self.removed]
        for some in tries:
            made.update(dict.fromkeys((slip for each in some for slip in each.slips), 1))
        common = dict(made.most_common(SLIPS_SHOWN))
        return self.screens(
            slips_made=[*map(macro("exercises/parts.html", "slip"), common)],
            counts=list(common.values()),
            took_part=len(tries),
            clean=sum(first.over and not (first.misses or first.helped) for first, *_ in tries),
        ).slips()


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
