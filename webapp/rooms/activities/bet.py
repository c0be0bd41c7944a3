"""A question for the room: a choice or a number. The split and the answer are separate steps."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from webapp.rooms.activities.flow import Activity, Progress
from webapp.rooms.activities.question import (
    ASKS,
    LARGEST_NUMBER,
    MOST_VOTES,
    Question,
    opening_option,
    question_in,
)
from webapp.rooms.activities.results import MoveRow, Outcome, Results
from webapp.rooms.distribution import written
from webapp.storage import picks
from webapp.storage.rooms import Student

Stage = Literal["open", "closed", "split", "answer"]


class Voting(BaseModel):
    vote: int = 1
    stage: Stage = "open"


class Marked(NamedTuple):
    """One student's bet."""

    words: str
    right: bool | None  # None until the answer is out, and in a poll


class Bet(Activity[Question, Voting]):
    kind = "bet"
    plan_shape, state_shape = Question, Voting
    asks = ASKS

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> BaseModel:
        return question_in(fields)

    @property
    def title(self) -> str:
        if self.row.ended or self.state.stage in ("split", "answer"):
            return "How the class bet"
        return "Place your bet" if self.now.open_round else "The bets are in"

    @property
    def export_title(self) -> str:
        return self.plan.question

    @property
    def now(self) -> Progress:
        vote, plan, can_repeat = self.state.vote, self.plan, self.state.vote < MOST_VOTES
        match self.state.stage:
            case "open":
                status = "Voting" if vote == 1 else f"Vote {vote}"
                return Progress(status, "Close the vote", open_round=vote, awaits="voted")
            case "closed":
                return Progress("Closed", "Show the split", can_repeat=can_repeat)
            case "split":
                answer = (
                    "Reveal the answer" if plan.has_answer and not plan.answered_later else None
                )
                onward = "Open the next vote" if vote < plan.votes else answer
                return Progress("The split", onward, can_repeat=can_repeat)
        return Progress("The answer")

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(self.plan.options)

    def advance(self, db: Connection, hands: int | None = None) -> None:
        following: dict[Stage, Stage] = {"open": "closed", "closed": "split", "split": "answer"}
        if self.state.stage == "split" and self.state.vote < self.plan.votes:
            self.repeat(db)
        else:
            self.state.stage = following[self.state.stage]

    def repeat(self, db: Connection) -> None:
        self.state = Voting(vote=self.state.vote + 1)

    def reveal(self, db: Connection) -> None:
        """Go to the answer from any stage. A second vote that nobody took part in is dropped."""
        while self.state.vote > 1 and not self.votes_in(db):
            self.state.vote -= 1
        self.state.stage = "answer"

    def votes_in(self, db: Connection) -> dict[str, float]:
        return picks.of_round(db, self.id, self.state.vote)

    def described(self, value: float) -> str:
        if self.choices:
            return super().described(value)
        if abs(value) > LARGEST_NUMBER:
            raise Refusal("Give a number no larger than a billion.")
        return written(value)

    @property
    def right(self) -> tuple[float, float] | None:
        """The lowest and highest right pick, once the answer is out."""
        if self.state.stage != "answer":
            return None
        opening = opening_option(self.plan.answer, self.plan.options)
        return self.plan.right or (None if opening is None else (opening, opening))

    @property
    def right_words(self) -> str | None:
        return self.right and " to ".join(dict.fromkeys(map(self.described, self.right)))

    @property
    def shown_answer(self) -> str | None:
        if self.state.stage != "answer":
            return None
        return self.plan.answer or self.right_words or ""

    def marked(self, pick: float) -> Marked:
        right = self.right
        return Marked(self.described(pick), right and right[0] <= pick <= right[1])


class BetResults(Results[Bet]):
    def outcomes(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        """Once the answer is out, a student's latest vote scores 1 if it is right, or else 0."""
        votes = Counter(student.id for student, row in self.moves(db, students) if not row.missed)
        cast = sorted(picks.of_activity(db, self.activity.id).items())
        right = {who: self.activity.marked(pick).right for (_, who), pick in cast}
        return {
            who: Outcome(count, score=None if (mark := right[who]) is None else int(mark))
            for who, count in votes.items()
        }

    def moves(self, db: Connection, students: list[Student]) -> Iterator[tuple[Student, MoveRow]]:
        cast = picks.of_activity(db, self.activity.id)
        for vote in range(
            1,
            self.activity.state.vote
            + (self.activity.row.ended is not None or not self.activity.now.open_round),
        ):
            for student in students:
                value = cast.get((vote, student.id))
                choice = (
                    self.activity.described(value)
                    if self.activity.choices and value is not None
                    else value
                )
                yield student, MoveRow(vote, choice, missed=value is None)
