"""A question for the room: a choice or a number. Its split and its answer are separate steps."""

import random
from collections import Counter
from typing import Literal, NamedTuple

from markupsafe import Markup
from pydantic import BaseModel, Field

from game import Refusal
from webapp.drawing.charts import tick
from webapp.rooms.activities.base import Activity, MovesOf, PhoneDrawer, Progress, Still
from webapp.rooms.activities.question import LARGEST_NUMBER, MOST_VOTES, BetFields, BetPlan, bet_in
from webapp.rooms.activities.results import MoveRow, Outcome, OwnResults
from webapp.rooms.activities.screens import Screens
from webapp.rooms.distribution import binned, histogram
from webapp.storage import picks
from webapp.storage.schema import Student


class Voting(BaseModel):
    vote: int = 1
    stage: Literal["open", "closed", "split", "answer"] = "open"


class Marked(NamedTuple):
    """One student's bet."""

    words: str
    right: bool | None  # None until the answer is out, and in a poll


class Bet(Activity):
    plan: BetPlan
    state: Voting
    kind = "bet"
    offer = "A bet", "Ask a question, show the split, then answer"
    form_shape, plan_in = BetFields, staticmethod(bet_in)

    @property
    def is_split(self) -> bool:
        return self.state.stage in ("split", "answer")

    @property
    def title(self) -> str:
        if self.row.ended or self.is_split:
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
            case "split" if vote < plan.votes:
                return Progress("The split", "Open the next vote", can_repeat=can_repeat)
            case "split":
                onward = (
                    "Reveal the answer" if plan.has_answer and not plan.answered_later else None
                )
                return Progress("The split", onward, can_repeat=can_repeat)
        return Progress("The answer")

    @property
    def choices(self) -> tuple[str, ...]:
        return self.plan.labels

    def advance(self, hands: int | None) -> None:
        if not self.is_split:
            self.state.stage = "closed" if self.now.open_round else "split"
        elif self.state.vote < self.plan.votes:
            self.repeat()
        else:
            self.state.stage = "answer"

    def repeat(self) -> None:
        self.state = Voting(vote=self.state.vote + 1)

    def votes(self) -> dict[str, float]:
        return picks.of_round(self.db, self.id, self.state.vote)

    def described(self, value: float) -> str:
        if self.choices:
            return super().described(value)
        if abs(value) > LARGEST_NUMBER:
            raise Refusal("Give a number no larger than a billion.")
        return tick(value)

    @property
    def right_words(self) -> str | None:
        """The right option or the range of right numbers, once the answer is out."""
        ends = (self.plan.between or ()) if self.plan.right is None else (self.plan.right,)
        words = " to ".join(dict.fromkeys(map(self.described, ends)))
        return words if self.state.stage == "answer" else None

    @property
    def answer(self) -> str | None:
        return (self.plan.solution or self.right_words) if self.state.stage == "answer" else None

    def marked(self, pick: float) -> Marked:
        return Marked(self.described(pick), self.plan.is_right(pick) if self.answer else None)

    def closed_votes(self) -> range:
        is_open = self.now.open_round and not self.row.ended
        return range(1, self.state.vote + (not is_open))

    def results(self) -> dict[str, Outcome]:
        """Once the answer is out, a right latest vote scores 1, and others 0."""
        cast, closed = sorted(picks.of_activity(self.db, self.id).items()), self.closed_votes()
        votes = Counter(who for (vote, who), _ in cast if vote in closed)
        right = {who: self.marked(pick).right for (_, who), pick in cast}
        return {
            who: Outcome(count, score=None if (mark := right[who]) is None else int(mark))
            for who, count in votes.items()
        }

    def moves(self) -> MovesOf:
        cast, closed = picks.of_activity(self.db, self.id), self.closed_votes()

        def row(vote: int, value: float | None) -> MoveRow:
            choice = self.described(value) if self.choices and value is not None else value
            return MoveRow(vote, choice, missed=int(value is None))

        return lambda who: (row(vote, cast.get((vote, who))) for vote in closed)

    def own_results(self, student: Student) -> OwnResults:
        bets = tuple(map(self.marked, picks.of_student(self.db, self.id, student.id).values()))
        return OwnResults(self.export_title, bets=bets, answer=self.answer)

    def shown(self) -> Screens:
        """Its screens, with the latest two votes once the instructor has chosen to show them."""
        latest = range(1, self.state.vote + 1)[-2:] if self.is_split else ()
        votes = {vote: list(picks.of_round(self.db, self.id, vote).values()) for vote in latest}
        every = [value for values in votes.values() for value in values]
        span = min(every, default=0), max(every, default=0)
        splits = [
            {
                "title": f"Vote {vote}",
                "voters": len(values),
                "counts": [*map(values.count, range(len(self.choices)))],
                "winners": self.answer and sum(bool(self.plan.is_right(each)) for each in values),
                "chart": self.choices
                or histogram(values, "students, by their bet", 170, span, places=6),
                "is_rounded": not self.choices and binned(values, span, places=6).rounded_to,
            }
            for vote, values in votes.items()
        ]
        return self.screens(
            question=self.plan.prompt, splits=splits, answer=self.answer, right=self.right_words
        )

    def own_parts(self) -> dict[str, Marked]:
        closed = {} if self.now.open_round else self.votes()
        return {who: self.marked(pick) for who, pick in closed.items()}

    def report(self) -> Markup:
        self.state.stage = "answer"  # on paper only: it is not saved
        return self.projector()

    def api_view(self, student: Student, since: int) -> dict[str, object]:
        return {
            "round": self.state.vote,
            "question": self.plan.prompt,
            "options": self.choices,
            "answer": self.answer,
        }

    def bot_pick(self, bot: Student) -> float:
        usual = self.plan.between[0] if self.plan.between else 5.5
        return (
            super().bot_pick(bot) if self.choices else round(usual * random.lognormvariate(0, 0.5))
        )


class BetNamed(BaseModel):
    bet: str = Field("", description="The title of an earlier step. If empty, the latest bet.")


class BetAnswer(Activity):
    """Returns to an earlier bet and marks it, after the game that answers it."""

    plan: BetPlan  # that bet's, which the lesson's reader finds
    state: Still
    kind, title, now = "answer", "Back to your bet", Progress("The answer")
    offer = "A bet’s answer", "Return to a bet after the game that settles it"
    form_shape = BetNamed
    scored = False

    def bets(self) -> list[Bet]:
        """The room's bets with this plan or, if the lesson has been edited, with its question."""
        asked = [each for each in self.earlier(Bet) if each.plan.prompt == self.plan.prompt]
        return [each for each in asked if each.plan == self.plan] or asked[:1]

    def begin(self) -> None:
        for bet in self.bets():
            while bet.state.vote > 1 and not bet.votes():  # nobody took part in the latest
                bet.state.vote -= 1
            bet.state.stage = "answer"
            bet.save()

    def bet(self) -> Bet:
        """The latest such bet with any votes. If the bet was skipped, one that nobody voted in."""
        skipped = Bet(self.db, self.room, self.row._replace(state='{"stage": "answer"}'))
        return next(filter(Bet.votes, self.bets()), skipped)

    def phones(self) -> PhoneDrawer:
        return self.bet().phones()

    def shown(self) -> Screens:
        return self.bet().shown()
