"""Students' programs, each against hidden opponents of its own: see game.competition."""

import secrets
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field
from sqlalchemy import Connection, select

from game import Refusal
from game.competition import (
    FEWEST_ROADS,
    FEWEST_ROUNDS,
    MOST_ROADS,
    MOST_ROUNDS,
    Entry,
    Rules,
    Score,
    baselines,
    merit,
    targets,
)
from webapp.drawing.numbers import rounded
from webapp.people import members
from webapp.rooms.activities.flow import Activity, Progress
from webapp.rooms.activities.results import MoveRow, Outcome, Results
from webapp.rooms.distribution import Ranking
from webapp.rooms.pausing import require_running
from webapp.storage import picks, rooms, schema
from webapp.storage.errors import Stale
from webapp.storage.rooms import Room, Student
from webapp.web.parsing import parsed
from webapp.web.typed_numbers import TypedWholeNumber

Table = list[list[float]]
# New seats are free, so a guest could enter without limit and then sign in with the luckiest.
FOR_MEMBERS = "Only this course’s students can enter. Give your personal code, with --code."
known_baselines = lru_cache(maxsize=32)(baselines)


class Asked(BaseModel):
    seat: Literal["learner", "adversary"] = "learner"
    experts: TypedWholeNumber = Field(
        Rules.experts, ge=FEWEST_ROADS, le=MOST_ROADS, title="the number of roads"
    )
    rounds: TypedWholeNumber = Field(
        Rules.rounds, ge=FEWEST_ROUNDS, le=MOST_ROUNDS, title="the number of rounds"
    )
    entries: TypedWholeNumber = Field(10, ge=1, le=100, title="the number of entries")


class Terms(BaseModel):
    rules: Rules
    entries: int  # for each student
    baselines: dict[str, Score]


class Running(BaseModel):
    closed: bool = False


class Underway(BaseModel):
    """An `Entry`, as it is stored."""

    seed: int
    played: int
    totals: Table
    paid: list[float]
    costs: Table
    memories: list[Table]

    @classmethod
    def of(cls, entry: Entry) -> "Underway":
        arrays = {name: getattr(entry, name).tolist() for name in ("totals", "paid", "costs")}
        memories = [each.tolist() for each in entry.memories]
        return cls.model_construct(
            seed=entry.seed, played=entry.played, memories=memories, **arrays
        )

    def entry(self, rules: Rules) -> Entry:
        totals, paid, costs, *memories = map(
            np.array, (self.totals, self.paid, self.costs, *self.memories)
        )
        return Entry(rules, self.seed, totals, paid, costs, memories, self.played)


class Entrant(BaseModel):
    begun: int = 0  # one that was abandoned counts too, or a bad start could be thrown away
    scores: dict[int, Score] = {}  # by the entry's number
    underway: Underway | None = None

    @property
    def latest(self) -> Score | None:
        """The one that is ranked. The best would reward entering again until luck comes."""
        return self.scores[max(self.scores)] if self.scores else None


class Competition(Activity[Terms, Running]):
    kind = "competition"
    plan_shape, state_shape = Terms, Running
    asks = tuple(Asked.model_fields)

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> Terms:
        asked = parsed(
            Asked, {name: fields[name] for name in cls.asks if fields.get(name, "") != ""}
        )
        rules = Rules(asked.seat, asked.experts, asked.rounds)
        return Terms(rules=rules, entries=asked.entries, baselines=known_baselines(rules))

    @property
    def title(self) -> str:
        return (
            f"A competition of {'learners' if self.plan.rules.seat == 'learner' else 'adversaries'}"
        )

    @property
    def now(self) -> Progress:
        if self.state.closed:
            return Progress("Closed", back_step="Reopen the competition", awaits="entered")
        return Progress("Open", "Close the competition", awaits="entered")

    @property
    def targets(self) -> dict[str, Score]:
        return targets(self.plan.baselines.values(), self.plan.rules)

    def advance(self, db: Connection, hands: int | None = None) -> None:
        self.state.closed = True

    def go_back(self) -> None:
        self.state.closed = False

    def entrants(self, db: Connection, only: str | None = None) -> dict[str, Entrant]:
        stored = picks.standings_of(db, self.id, only)
        return {who: Entrant.model_validate_json(text) for who, text in stored.items()}

    def entrant(self, db: Connection, student: Student) -> Entrant:
        return self.entrants(db, student.id).get(student.id) or Entrant()

    def keep(self, db: Connection, student: Student, entrant: Entrant) -> Entrant:
        picks.save_standings(db, self.id, {student.id: entrant.model_dump_json()})
        return entrant

    def done(self, db: Connection) -> set[str]:
        return {who for who, each in self.entrants(db).items() if each.scores}

    def done_count(self, db: Connection) -> int:
        return len(self.done(db) & {student.id for student in rooms.present(db, self.row.room)})

    def require_open(self, room: Room) -> None:
        if self.state.closed:
            raise Stale("The competition has closed.")
        require_running(room)

    def enter(self, db: Connection, room: Room, student: Student) -> Entrant:
        """A write job. It abandons an entry that is under way, unless that has no move yet."""
        self.require_open(room)
        if room.course and not (student.member or student.bot):
            raise Refusal(FOR_MEMBERS)
        mine = self.entrant(db, student)
        if mine.underway and not mine.underway.played:
            return mine
        if mine.begun >= self.plan.entries:
            raise Refusal(f"You have used all your entries: each student has {self.plan.entries}.")
        rooms.change(db, room)
        fresh = Underway.of(Entry.begun(self.plan.rules, secrets.randbits(63)))
        return self.keep(
            db, student, Entrant(begun=mine.begun + 1, scores=mine.scores, underway=fresh)
        )

    def move(
        self,
        db: Connection,
        room: Room,
        student: Student,
        entry: int | None,
        number: int,
        move: Any,
    ) -> Entrant:
        """A write job. A copy of the latest move changes nothing, and gets the same answer."""
        mine = self.entrant(db, student)
        played = mine.underway.played if mine.underway else self.plan.rules.rounds
        if not mine.begun or entry not in (None, mine.begun):
            raise Stale("That entry is not under way. Another may have been begun in its place.")
        if number == played > 0:
            return mine
        self.require_open(room)
        if not mine.underway or number != played + 1:
            raise Stale("That round is not open, so your move did not count.")
        after = mine.underway.entry(self.plan.rules).after(move)
        if after.is_over:
            return self.finish(db, student, mine, after.score())
        mine.underway = Underway.of(after)
        return self.keep(db, student, mine)

    def finish(self, db: Connection, student: Student, mine: Entrant, score: Score) -> Entrant:
        rules, shown = self.plan.rules, score._replace(regret=rounded(score.regret))
        met = (n for n, each in self.targets.items() if merit(shown, rules) <= merit(each, rules))
        if student.member:
            members.reach(db, student.member, [f"{rules.seat}-{n}" for n in ("entered", *met)])
        rooms.change(db, rooms.situation(db, self.row.room).room)
        return self.keep(
            db, student, Entrant(begun=mine.begun, scores=mine.scores | {mine.begun: score})
        )


def open_competitions(db: Connection, course: str) -> list[Competition]:
    running = select(schema.rooms.c.activity_id).filter_by(course=course)
    rows = rooms.ACTIVITIES.all(db, schema.activities.c.id.in_(running), kind=Competition.kind)
    return [each for each in map(Competition, rows) if not each.state.closed]


def latest_scores(entrants: Mapping[str, Entrant], students: list[Student]) -> dict[Student, Score]:
    return {s: latest for s in students if s.id in entrants and (latest := entrants[s.id].latest)}


def written(score: Score) -> str:
    return f"{rounded(score.regret):z.2f} ± {rounded(score.margin):.2f}".replace("-", "−")


class CompetitionResults(Results[Competition]):
    def outcomes(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        entrants, rules = self.activity.entrants(db), self.activity.plan.rules
        scores = latest_scores(entrants, students)
        ranking = Ranking(merit(score, rules) for s, score in scores.items() if not s.removed)
        return {
            student.id: Outcome(
                rules.rounds,
                regret=round(score.regret, 6),
                score=round(score.regret, 6),
                place=None if student.removed else ranking.place(merit(score, rules)),
                sentence=f"Your latest entry’s mean regret was {written(score)}.",
            )
            for student, score in scores.items()
        }

    def moves(self, db: Connection, students: list[Student]) -> Iterator[tuple[Student, MoveRow]]:
        """A row for each finished entry."""
        entrants, rounds = self.activity.entrants(db), self.activity.plan.rules.rounds
        for student in students:
            for number, score in entrants.get(student.id, Entrant()).scores.items():
                yield student, MoveRow(rounds, written(score), round(score.regret, 6), game=number)
