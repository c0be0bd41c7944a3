"""A question for the room: a choice or a number. Its split and its answer are separate steps."""

import random
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from markupsafe import Markup
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game import Refusal
from webapp.rooms.activities.base import Activity, MovesOf, PhoneDrawer, Progress, Still, earlier
from webapp.rooms.activities.question import LARGEST_NUMBER, MOST_VOTES, BetFields, BetPlan, bet_in
from webapp.rooms.activities.results import MoveRow, Outcome, OwnResults
from webapp.rooms.activities.screens import Screens
from webapp.rooms.distribution import binned, histogram, written
from webapp.storage import picks
from webapp.storage.rooms import Room, Student

Stage = Literal["open", "closed", "split", "answer"]


class Voting(BaseModel):
    vote: int = 1
    stage: Stage = "open"


class Marked(NamedTuple):
    """One student's bet."""

    words: str
    right: bool | None  # None until the answer is out, and in a poll


class Split(NamedTuple):
    """One vote's result: counts for a choice, or a histogram for a number."""

    title: str
    voters: int
    counts: list[int]
    winners: int  # how many were right. It is shown only with the answer
    chart: Markup | None
    is_rounded: bool  # a bar of the chart holds other numbers than its label


class Bet(Activity[BetPlan, Voting]):
    kind = "bet"
    plan_shape, state_shape = BetPlan, Voting
    form_shape = BetFields
    offer = "A bet", "Ask a question, show the split, then answer"

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> BaseModel:
        return bet_in(fields)

    @property
    def title(self) -> str:
        if self.row.ended or self.state.stage in ("split", "answer"):
            return "How the class bet"
        return "Place your bet" if self.now.open_round else "The bets are in"

    @property
    def export_title(self) -> str:
        return self.plan.prompt

    @property
    def now(self) -> Progress:
        vote, plan = self.state.vote, self.plan
        can_repeat = vote < MOST_VOTES
        match self.state.stage:
            case "open":
                status = "Voting" if vote == 1 else f"Vote {vote}"
                return Progress(status, "Close the vote", open_round=vote, awaits="voted")
            case "closed":
                return Progress("Closed", "Show the split", can_repeat=can_repeat)
            case "split":
                onward = None
                if vote < plan.votes:
                    onward = "Open the next vote"
                elif plan.has_answer and not plan.answered_later:
                    onward = "Reveal the answer"
                return Progress("The split", onward, can_repeat=can_repeat)
        return Progress("The answer")

    @property
    def choices(self) -> tuple[str, ...]:
        return self.plan.labels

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
    def is_answered(self) -> bool:
        return self.state.stage == "answer"

    @property
    def right_words(self) -> str | None:
        """The right option or the range of right numbers, once the answer is out."""
        plan = self.plan
        ends = (plan.between or ()) if plan.right is None else (plan.right,)
        return " to ".join(dict.fromkeys(map(self.described, ends))) if self.is_answered else None

    @property
    def shown_answer(self) -> str | None:
        return (self.plan.solution or self.right_words) if self.is_answered else None

    def marked(self, pick: float) -> Marked:
        return Marked(self.described(pick), self.plan.is_right(pick) if self.is_answered else None)

    def closed_votes(self) -> range:
        is_open = self.now.open_round and not self.row.ended
        return range(1, self.state.vote + (not is_open))

    def outcomes(self, db: Connection) -> dict[str, Outcome]:
        """Each voter's outcome. Once the answer is out, a right latest vote scores 1, others 0."""
        cast, closed = sorted(picks.of_activity(db, self.id).items()), self.closed_votes()
        votes = Counter(who for (vote, who), _ in cast if vote in closed)
        right = {who: self.marked(pick).right for (_, who), pick in cast}
        return {
            who: Outcome(count, score=None if (mark := right[who]) is None else int(mark))
            for who, count in votes.items()
        }

    def moves(self, db: Connection) -> MovesOf:
        cast, closed = picks.of_activity(db, self.id), self.closed_votes()

        def row(vote: int, value: float | None) -> MoveRow:
            choice = self.described(value) if self.choices and value is not None else value
            return MoveRow(vote, choice, missed=value is None)

        return lambda who: (row(vote, cast.get((vote, who))) for vote in closed)

    def own_results(self, db: Connection, student: Student, version: int) -> OwnResults:
        bets = tuple(map(self.marked, picks.of_student(db, self.id, student.id).values()))
        return OwnResults(self.export_title, bets=bets, answer=self.shown_answer)

    def splits(self, db: Connection) -> list[Split]:
        """The latest two votes, once the instructor has chosen to show them."""
        if self.state.stage not in ("split", "answer"):
            return []
        latest, splits = range(1, self.state.vote + 1)[-2:], []
        votes = {vote: list(picks.of_round(db, self.id, vote).values()) for vote in latest}
        every = [value for values in votes.values() for value in values]
        span = min(every, default=0), max(every, default=0)
        for vote, values in votes.items():
            counts = Counter(values)
            title = "students, by their bet"
            chart = None if self.choices else histogram(values, title, 170, span, places=6)
            tally = [counts[i] for i in range(len(self.choices))]
            winners = sum(count for pick, count in counts.items() if self.plan.is_right(pick))
            is_rounded = bool(chart and binned(values, span, places=6).rounded_to)
            splits.append(Split(f"Vote {vote}", len(values), tally, winners, chart, is_rounded))
        return splits

    def shown(self, db: Connection) -> Screens:
        return self.screens(
            question=self.plan.prompt,
            is_open=self.now.open_round,
            splits=self.splits(db),
            answer=self.shown_answer,
            right=self.right_words,
        )

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        screens, closed = self.shown(db), {} if self.now.open_round else self.votes_in(db)
        bets = {who: self.marked(pick) for who, pick in closed.items()}
        return lambda student, pick: screens.phone(self.ballot(room, pick), bets.get(student.id))

    def report(self, db: Connection) -> Markup:
        self.state.stage = "answer"  # on paper only: it is not saved
        return self.projector(db)

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, object]:
        return {
            "round": self.state.vote,
            "question": self.plan.prompt,
            "options": self.choices,
            "answer": self.shown_answer,
        }

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        if self.choices:
            return super().bot_picker(db, luck)
        usual = self.plan.between[0] if self.plan.between else 5.5
        return lambda _: round(usual * luck.lognormvariate(0, 0.5))


class BetNamed(BaseModel):
    bet: str = Field("", description="The title of an earlier step. If empty, the latest bet.")


class BetAnswer(Activity[BetPlan, Still]):
    """Returns to an earlier bet and marks it, once the class has played the game that answers it.

    Its plan is that bet's, which the lesson's reader finds.
    """

    kind = "answer"
    plan_shape, state_shape = BetPlan, Still
    form_shape = BetNamed
    offer = "A bet’s answer", "Return to a bet after the game that settles it"
    scored = False
    title = "Back to your bet"
    now = Progress("The answer")

    def bets(self, db: Connection) -> list[Bet]:
        """The room's bets with this plan or, if the lesson has been edited, with its question."""
        asked = [
            each for each in earlier(db, self.row, Bet) if each.plan.prompt == self.plan.prompt
        ]
        return [each for each in asked if each.plan == self.plan] or asked[:1]

    def begin(self, db: Connection) -> None:
        for bet in self.bets(db):
            bet.reveal(db)
            bet.save(db)

    def bet(self, db: Connection) -> Bet:
        """The latest such bet with any votes. If the bet was skipped, one that nobody voted in."""
        skipped = Bet(self.row._replace(state='{"stage": "answer"}'))
        return next((each for each in self.bets(db) if each.votes_in(db)), skipped)

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        return self.bet(db).phones(db, room)

    def projector(self, db: Connection) -> Markup:
        return self.bet(db).projector(db)
