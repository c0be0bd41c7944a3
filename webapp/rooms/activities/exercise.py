"""A proof puzzle or a drill for every student, and then where the class went wrong."""

import math
import random
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from markupsafe import Markup
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from webapp.drawing.numbers import counted
from webapp.exercises import catalogue, work
from webapp.exercises.catalogue import Exercise, exercise_called
from webapp.exercises.dealing import impostors_in
from webapp.exercises.instances import failure_of
from webapp.exercises.lines import ProofLine
from webapp.exercises.questions import OnBoard
from webapp.exercises.theorist.conjecture import StillSearching
from webapp.exercises.view import view_of
from webapp.rooms.activities.base import (
    Activity,
    MenuItem,
    MovesOf,
    PhoneDrawer,
    Progress,
    to_all,
)
from webapp.rooms.activities.falling_bounds import (
    ClassBound,
    bounds_in,
    reply_to,
    shared_conjecture,
)
from webapp.rooms.activities.results import MoveRow, Outcome, OwnResults, by_student
from webapp.rooms.activities.screens import Screens
from webapp.storage import attempts
from webapp.storage.answers import Answer, Slip
from webapp.storage.attempts import ATTEMPTS, Attempt, Summary
from webapp.storage.keys import new_token
from webapp.storage.rooms import Room, Student
from webapp.web.database import store
from webapp.web.pages import macro
from webapp.web.submissions import Arrival

VENUE = "room"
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
    bounds: list[ClassBound] = []  # after a conjecture, each has a page


class InClass(Activity[Chosen, Working]):
    kind = "exercise"
    plan_shape, state_shape = Chosen, Working
    form_shape = Chosen
    at_own_pace = True
    offer = "A puzzle or a drill", "Everyone works, and then sees the common slips"

    @classmethod
    def menus(cls) -> dict[str, list[MenuItem]]:
        offered = (each for topic in store().fetch(catalogue.offered) for each in topic.exercises)
        return {
            "exercise": [
                MenuItem(each.slug, each.title, "Proofs" if each.puzzle else "Other exercises")
                for each in offered
            ]
        }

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
        if self.state.bounds:
            onward = "Let the imp attack" if stage <= self.state.pages else None
            return Progress("Our bounds", onward, "Back" if stage > 1 else "Reopen the exercise")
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
            if question := shared_conjecture(self.exercise(db)):
                tries = ATTEMPTS.all(db, venue=VENUE, venue_id=self.id)
                self.state.bounds = bounds_in(tries, question)
                self.state.pages = len(self.state.bounds)
        self.state.stage += 1

    def go_back(self) -> None:
        self.state.stage -= 1

    def blank_attempt(self, student: Student) -> Attempt:
        return Attempt(new_token(), student.player, self.plan.exercise, VENUE, self.id, student.id)

    def latest(self, db: Connection, student: Student) -> Attempt | None:
        return ATTEMPTS.first(db, student_id=student.id, venue_id=self.id)

    def tries(self, db: Connection) -> dict[str, list[Summary]]:
        """The tries of each student who has answered anything, the first try first."""
        summaries = reversed(attempts.summaries(db, venue=VENUE, venue_id=self.id))
        return by_student((str(each.student_id), each) for each in summaries if each.answered)

    def done(self, db: Connection) -> set[str]:
        return attempts.students_done(db, VENUE, self.id)

    def outcomes(self, db: Connection) -> dict[str, Outcome]:
        """How each student's first try went. Nobody is ranked."""
        return {
            who: Outcome(
                first.answered, first.misses, finished=first.over, sentence=how_it_went(first)
            )
            for who, (first, *_) in self.tries(db).items()
        }

    def own_results(self, db: Connection, student: Student, version: int) -> OwnResults:
        results, attempt = super().own_results(db, student, version), self.latest(db, student)
        return results._replace(attempt_id=attempt and attempt.id)

    def moves(self, db: Connection) -> MovesOf:
        every = reversed(ATTEMPTS.all(db, venue=VENUE, venue_id=self.id))
        tries = by_student((str(each.student_id), each) for each in every)
        return lambda who: (
            MoveRow(answer.question + 1, verdict_on(answer), int(bool(answer.slip)), game=number)
            for number, attempt in enumerate(tries[who], 1)
            for answer in attempt.answers
        )

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        screens = self.shown(db)
        if not self.state.stage:
            return to_all(screens.phone(self.id, room.code))
        sentences = {who: outcome.sentence for who, outcome in self.outcomes(db).items()}
        return lambda student, pick: screens.ended(sentences.get(student.id))

    def drawn(self, db: Connection, attempt: Attempt) -> Markup:
        view = view_of(db, attempt, attempt.player)
        return macro("rooms/own_work.html", "own_exercise")(self.id, view)

    def resumed(self, db: Connection, student: Student) -> Markup | None:
        attempt = None if self.state.stage else self.latest(db, student)
        return attempt and self.drawn(db, attempt)

    def open_work(self, student: Student, again: bool) -> Markup:
        attempt = store().fetch(self.latest, student)
        return store().fetch(self.drawn, attempt or work.start(self.blank_attempt(student)))

    def move_bot(self, bot: Student, luck: random.Random) -> None:
        with suppress(StillSearching):
            store().write(self.answer_as_bot, bot, luck)

    def answer_as_bot(self, db: Connection, bot: Student, luck: random.Random) -> None:
        now, skill = Arrival(time.time()), random.Random(bot.id).uniform(0.4, 1)
        attempt = self.latest(db, bot) or work.begin(
            db, work.dealt(db, self.blank_attempt(bot)), now, resume=True
        )
        question = work.question_in(attempt)
        if isinstance(question, OnBoard):
            work.record(db, attempt, question.won(), now)
        else:
            given = question.key() if luck.random() < skill else question.guess(luck)
            work.store_answer(db, attempt, attempt.answered, work.marked(attempt, given), now)

    def shown(self, db: Connection) -> Screens:
        """Its screens, with the page of the proof that is showing, if one is."""
        exercise, page = self.exercise(db), self.state.stage - 2 - self.state.false_pages
        proof = list(enumerate(exercise.puzzle.proof, 1)) if exercise.puzzle and page >= 0 else []
        lines = proof[LINES_SHOWN * page :][:LINES_SHOWN]
        return self.screens(exercise=exercise, lines=lines)

    def projector(self, db: Connection) -> Markup:
        exercise, page = self.exercise(db), self.state.stage - 2
        if self.state.stage and (bounds := self.state.bounds):
            reply = reply_to(bounds, page, exercise)
            given = exercise.make(random.Random(), None).given
            return self.screens(bounds=bounds, at=page, reply=reply, given=given).falling()
        if self.state.stage == 1:
            return self.report(db)
        if (puzzle := exercise.puzzle) and page in range(self.state.false_pages):
            false = false_lines_of(exercise)[FALSE_SHOWN * page :][:FALSE_SHOWN]
            failures = [failure_of(puzzle.setup, puzzle.claim_of(line)) for line in false]
            return self.screens(failures=zip(false, failures, strict=True)).false_lines()
        return self.shown(db).projector()

    def report(self, db: Connection) -> Markup:
        exercise, removed = self.exercise(db), self.removed(db)
        tries = {who: some for who, some in self.tries(db).items() if who not in removed}
        firsts, common = [some[0] for some in tries.values()], commonest(tries)
        return self.screens(
            slips_made=[macro("exercises/parts.html", "slip")(slip) for slip in common],
            counts=list(common.values()),
            took_part=len(tries),
            clean=sum(each.over and not (each.misses or each.helped) for each in firsts),
            rule="" if exercise.puzzle else exercise.make(random.Random(0), None).reminder,
        ).slips()


def false_lines_of(exercise: Exercise) -> list[ProofLine]:
    """The false lines that “Break it” deals. All are shown, as neighbours had different ones."""
    is_breaking = exercise.slug.startswith("break-")
    return impostors_in(exercise.puzzle) if exercise.puzzle and is_breaking else []


def commonest(tries: Mapping[str, list[Summary]]) -> dict[Slip, int]:
    """The commonest slips, each with the number of students who made it."""
    own = (dict.fromkeys(slip for each in some for slip in each.slips) for some in tries.values())
    return dict(Counter(slip for slips in own for slip in slips).most_common(SLIPS_SHOWN))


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
