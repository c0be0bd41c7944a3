"""Students' programs, each against hidden opponents of its own: see game.competition."""

import random
import secrets
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from markupsafe import Markup
from pydantic import BaseModel, Field, FiniteFloat
from sqlalchemy import Connection

from game import Refusal
from game.competition import (
    FEWEST_ROADS,
    FEWEST_ROUNDS,
    GAMES,
    MOST_ROADS,
    MOST_ROUNDS,
    CompetitionEntry,
    MeanRegret,
    Rules,
    baselines,
    built_in_players,
    merit,
    played_by,
    targets,
)
from webapp.drawing.numbers import amount, rounded
from webapp.people.progress import reach
from webapp.rooms.activities.base import (
    FOR_MEMBERS,
    NOT_OPEN,
    NOT_RUNNING,
    Activity,
    MenuItem,
    MovesOf,
    PhoneDrawer,
    Progress,
    filled,
)
from webapp.rooms.activities.results import MoveRow, Outcome
from webapp.rooms.activities.screens import Screens
from webapp.rooms.competition.entries import Entrant, Underway
from webapp.rooms.distribution import Ranking
from webapp.rooms.pausing import require_running
from webapp.storage import picks, rooms
from webapp.storage.errors import Stale
from webapp.storage.rooms import Room, Student
from webapp.web.addresses import site_of
from webapp.web.database import store
from webapp.web.parsing import parsed
from webapp.web.typed_numbers import TypedWholeNumber

ROWS = 13  # that the projector holds
PLURALS = {"learner": "learners", "adversary": "adversaries"}
known_baselines = lru_cache(maxsize=32)(baselines)


class TermsAsked(BaseModel):
    seat: Literal["learner", "adversary"] = Field(
        "learner",
        title="what students write",
        description="It stays open until you close it or start another activity, so give a long "
        "one a room of its own.",
    )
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
    baselines: dict[str, MeanRegret]


class EntriesClosed(BaseModel):
    closed: bool = False


class EntryMove(BaseModel, strict=True):
    """A program's move in all the games of its entry."""

    round: int
    entry: int | None = None
    odds: list[list[FiniteFloat]] | None = None
    costs: list[list[FiniteFloat]] | None = None


class BoardLine(NamedTuple):
    name: str
    score: MeanRegret
    text: str
    place: int | None = None  # among the students


class Competition(Activity[Terms, EntriesClosed]):
    kind = "competition"
    plan_shape, state_shape = Terms, EntriesClosed
    form_shape = TermsAsked
    offer = "Competition", "Students enter programs that they have written"
    at_own_pace = True
    # New seats are free, so a guest could enter without limit and then sign in with the luckiest.
    is_coursework = True
    bots_at_once = 3

    @classmethod
    def menus(cls) -> dict[str, list[MenuItem]]:
        return {"seat": [MenuItem(*each) for each in PLURALS.items()]}

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> Terms:
        asked = parsed(TermsAsked, filled(fields))
        rules = Rules(asked.seat, asked.experts, asked.rounds)
        return Terms(rules=rules, entries=asked.entries, baselines=known_baselines(rules))

    @property
    def title(self) -> str:
        return f"A competition of {PLURALS[self.plan.rules.seat]}"

    @property
    def now(self) -> Progress:
        if self.state.closed:
            return Progress("Closed", back_step="Reopen the competition", awaits="entered")
        return Progress("Open", "Close the competition", awaits="entered")

    @property
    def targets(self) -> dict[str, MeanRegret]:
        return targets(self.plan.baselines.values(), self.plan.rules)

    def score_needed(self, milestone: str) -> str | None:
        seat, _, step = milestone.partition("-")
        if seat != self.plan.rules.seat or step not in self.targets:
            return None
        return f"{amount(self.targets[step].regret)} or {'less' if seat == 'learner' else 'more'}"

    def advance(self, db: Connection, hands: int | None = None) -> None:
        self.state.closed = True

    def go_back(self) -> None:
        self.state.closed = False

    def entrants(self, db: Connection) -> dict[str, Entrant]:
        return picks.standings_of(db, self.id, Entrant)

    def entrant(self, db: Connection, student: Student) -> Entrant:
        return picks.standing_of(db, self.id, Entrant, student.id)

    def keep(self, db: Connection, student: Student, entrant: Entrant) -> Entrant:
        picks.save_standings(db, self.id, {student.id: entrant})
        return entrant

    def done(self, db: Connection) -> set[str]:
        return {who for who, each in self.entrants(db).items() if each.scores}

    def require_open(self, room: Room) -> None:
        if self.state.closed:
            raise Stale("The competition has closed.")
        require_running(room)

    def api_start(self, db: Connection, room: Room, student: Student, again: bool) -> None:
        """Begin an entry. It abandons one that is under way, unless that has no move yet."""
        self.require_open(room)
        if room.course and not (student.member or student.bot):
            raise Refusal(FOR_MEMBERS)
        mine = self.entrant(db, student)
        if mine.underway and not mine.underway.played:
            return
        if mine.begun >= self.plan.entries:
            raise Refusal(f"You have used all your entries: each student has {self.plan.entries}.")
        rooms.change(db, room)
        mine.begun += 1
        mine.underway = Underway.of(CompetitionEntry.begun(self.plan.rules, secrets.randbits(63)))
        self.keep(db, student, mine)

    def api_move(self, student: Student, sent: bytes) -> dict[str, object]:
        asked = parsed(EntryMove, sent)

        def job(db: Connection) -> Entrant:
            room, row, seated = rooms.situation(db, student.room, student.player)
            if not (row and row.id == self.id and seated):  # it has changed since it was read
                raise Stale(NOT_RUNNING)
            return Competition(row).move(db, room, seated, asked)

        return self.entry_view(store().write(job))

    def move(self, db: Connection, room: Room, student: Student, asked: EntryMove) -> Entrant:
        """Play a round of an entry. A copy of the latest move changes nothing."""
        mine = self.entrant(db, student)
        played = mine.underway.played if mine.underway else self.plan.rules.rounds
        if not mine.begun or asked.entry not in (None, mine.begun):
            raise Stale("That entry is not under way. Another may have been begun in its place.")
        if asked.round == played > 0:
            return mine
        self.require_open(room)
        if not mine.underway or asked.round != played + 1:
            raise Stale(NOT_OPEN)
        move = asked.odds if self.plan.rules.seat == "learner" else asked.costs
        after = mine.underway.entry(self.plan.rules).after(move or [])
        if after.is_over:
            return self.finish(db, student, mine, after.score())
        mine.underway = Underway.of(after)
        return self.keep(db, student, mine)

    def finish(self, db: Connection, student: Student, mine: Entrant, score: MeanRegret) -> Entrant:
        """Store the score of the entry under way, and give a course's student their credit."""
        rules, shown = self.plan.rules, score._replace(regret=rounded(score.regret))
        met = (n for n, each in self.targets.items() if merit(shown, rules) <= merit(each, rules))
        if student.member:
            steps = (f"{rules.seat}-{name}" for name in ("entered", *met))
            reach(db, student.member, dict.fromkeys(steps))
        rooms.change(db, rooms.situation(db, self.row.room).room)
        mine.scores[mine.begun] = score
        mine.underway = None
        return self.keep(db, student, mine)

    def move_bot(self, bot: Student, luck: random.Random) -> None:
        """Enter one of the built-in programs."""
        player = luck.choice(list(built_in_players(self.plan.rules, GAMES).values()))
        score = played_by(player, self.plan.rules, luck.getrandbits(63))
        store().write(self.finish, bot, Entrant(begun=1), score)

    def outcomes(self, db: Connection) -> dict[str, Outcome]:
        outcomes = {
            who: Outcome(
                self.plan.rules.rounds,
                regret=round(score.regret, 6),
                score=round(score.regret, 6),
                merit=merit(score, self.plan.rules),
                sentence=f"Your latest entry’s mean regret was {written(score)}.",
            )
            for who, entrant in self.entrants(db).items()
            if (score := entrant.latest)
        }
        return self.placed(db, outcomes)

    def moves(self, db: Connection) -> MovesOf:
        """A row for each finished entry."""
        entrants, rounds = self.entrants(db), self.plan.rules.rounds
        return lambda who: (
            MoveRow(rounds, written(score), round(score.regret, 6), game=number)
            for number, score in entrants.get(who, Entrant()).scores.items()
        )

    def board(
        self, db: Connection, entrants: Mapping[str, Entrant], room: Room, rows: int | None = ROWS
    ) -> tuple[Screens, dict[str, BoardLine]]:
        """Its screens, and each student's line of the board.

        The board has the leading students, among the built-in entrants and a course's targets.
        """
        rules, students = self.plan.rules, rooms.students_of(db, room.code, removed=False)
        scores = {s: last for s in students if s.id in entrants and (last := entrants[s.id].latest)}
        ranking = Ranking(merit(score, rules) for score in scores.values())
        lines = {
            s.id: BoardLine(
                s.shown_in(room), score, written(score), ranking.place(merit(score, rules))
            )
            for s, score in sorted(scores.items(), key=lambda each: merit(each[1], rules))
        }
        board = [BoardLine(name, each, written(each)) for name, each in self.plan.baselines.items()]
        if room.course:
            board += [
                BoardLine(f"Target: beat {name}", score, amount(score.regret))
                for name, score in self.targets.items()
            ]
        board = [*list(lines.values())[: rows and rows - len(board)], *board]
        # As a target is reached: by the score that is shown, and a tie is enough.
        board.sort(key=lambda line: rounded(merit(line.score, rules)))
        return self.screens(
            rules=rules,
            games=GAMES,
            room=room,
            closed=self.state.closed,
            among=len(lines),
            board=board,
            low=min(0, *(each.score.regret - each.score.margin for each in board)),
            high=max(0, *(each.score.regret + each.score.margin for each in board)),
        ), lines

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        entrants, nobody = self.entrants(db), Entrant()
        screens, lines = self.board(db, entrants, room)
        phone = screens.stencil(site_of(room))

        def draw(student: Student, pick: float | None) -> Markup:
            if room.course and not student.member:
                return screens.guest()
            mine = entrants.get(student.id, nobody)
            best = min(mine.scores.values(), key=lambda s: merit(s, self.plan.rules), default=None)
            earlier = written(best) if student.member and best and best != mine.latest else None
            left = self.plan.entries - mine.begun
            code = "YOUR-PERSONAL-CODE" if student.member else student.personal_code
            return phone(screens.own(lines.get(student.id), earlier, left), code)

        return draw

    def projector(self, db: Connection) -> Markup:
        room = rooms.situation(db, self.row.room).room
        return self.board(db, self.entrants(db), room)[0].projector()

    def report(self, db: Connection) -> Markup:
        unnamed = rooms.situation(db, self.row.room).room._replace(own_names=False)
        return self.board(db, self.entrants(db), unnamed, rows=None)[0].projector()

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, object]:
        return self.entry_view(self.entrant(db, student))

    def entry_view(self, mine: Entrant) -> dict[str, object]:
        """What a program may know of its latest entry, which is all but the seed."""
        terms, underway = self.plan, mine.underway
        rules, score = terms.rules, mine.scores.get(mine.begun)
        hidden = underway.entry(rules).odds().tolist() if underway and underway.memories else None
        baselines = {name: each._asdict() for name, each in terms.baselines.items()}
        return {
            "seat": rules.seat,
            "experts": [f"Road {each + 1}" for each in range(rules.experts)],
            "rounds": rules.rounds,
            "games": GAMES,
            "entry": mine.begun or None,
            "entries_left": terms.entries - mine.begun,
            "round": underway.played + 1 if underway else None,
            "costs": underway.costs if underway and underway.played else None,
            "odds": hidden,
            "score": score._asdict() if score else None,
            "baselines": None if underway else baselines,
        }


def written(score: MeanRegret) -> str:
    return f"{rounded(score.regret):z.2f} ± {rounded(score.margin):.2f}".replace("-", "−")
