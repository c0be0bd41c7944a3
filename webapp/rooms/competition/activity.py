"""Students' programs, each against hidden opponents of its own: see game.competition."""

import random
import secrets
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import numpy as np
from markupsafe import Markup
from pydantic import AfterValidator, BaseModel, Field, FiniteFloat, PlainSerializer
from werkzeug.utils import cached_property

from game import Refusal, competition
from game.competition import GAMES, CompetitionEntry, MeanRegret, Rules, merit
from webapp.drawing.numbers import amount, rounded
from webapp.people.progress import reach
from webapp.rooms.activities.base import (
    FOR_MEMBERS,
    NOT_OPEN,
    MovesOf,
    PhoneDrawer,
    Progress,
)
from webapp.rooms.activities.results import MoveRow, Outcome
from webapp.rooms.activities.screens import Screens
from webapp.rooms.activities.selfpaced import OpenUntilClosed
from webapp.storage import picks
from webapp.storage.errors import Stale
from webapp.storage.schema import Student
from webapp.web.addresses import site_of
from webapp.web.parsing import parsed
from webapp.web.typed_numbers import TypedWholeNumber

ROWS = 13  # that the projector holds
SEATS = {"learner": ("learners", ""), "adversary": ("adversaries", "")}
known_baselines = lru_cache(maxsize=32)(competition.baselines)

Array = Annotated[Any, AfterValidator(np.array), PlainSerializer(lambda array: array.tolist())]


class TermsAsked(BaseModel):
    seat: str = Field(
        "learner",
        title="what students write",
        description="It stays open until you close it or start another activity, so give a long "
        "one a room of its own.",
    )
    experts: TypedWholeNumber = Field(
        Rules.experts,
        ge=competition.FEWEST_ROADS,
        le=competition.MOST_ROADS,
        title="the number of roads",
    )
    rounds: TypedWholeNumber = Field(
        Rules.rounds,
        ge=competition.FEWEST_ROUNDS,
        le=competition.MOST_ROUNDS,
        title="the number of rounds",
    )
    entries: TypedWholeNumber = Field(10, ge=1, le=100, title="the number of entries")


class CompetitionPlan(BaseModel):
    rules: Rules
    entries: int  # for each student
    baselines: dict[str, MeanRegret]


class Underway(BaseModel):
    """A `CompetitionEntry`, without its rules."""

    seed: int
    played: int
    totals: Array
    paid: Array
    costs: Array
    memories: list[Array]


class Entrant(BaseModel):
    begun: int = 0  # one that was abandoned counts too, or a bad start could be thrown away
    scores: dict[int, MeanRegret] = {}  # by the entry's number
    underway: Underway | None = None

    @property
    def latest(self) -> MeanRegret | None:
        """The score that is ranked. The best would reward entering again until luck comes."""
        return self.scores[max(self.scores)] if self.scores else None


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


class Competition(OpenUntilClosed):
    plan: CompetitionPlan
    kind = "competition"
    offer = "Competition", "Students enter programs that they have written"
    form_shape, options = TermsAsked, {"seat": SEATS}
    stages = (
        Progress("Open", "Close the competition", awaits="entered"),
        Progress("Closed", back_step="Reopen the competition", awaits="entered"),
    )
    # New seats are free, so a guest could enter without limit and then sign in with the luckiest.
    is_coursework = True
    bots_at_once = 3

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> CompetitionPlan:
        asked = super().plan_in(fields)
        rules = Rules(asked.seat, asked.experts, asked.rounds)
        return CompetitionPlan(rules=rules, entries=asked.entries, baselines=known_baselines(rules))

    @property
    def rules(self) -> Rules:
        return self.plan.rules

    @property
    def title(self) -> str:
        return f"A competition of {SEATS[self.rules.seat][0]}"

    @property
    def targets(self) -> dict[str, MeanRegret]:
        return competition.targets(self.plan.baselines.values(), self.rules)

    def merit(self, score: MeanRegret) -> float:
        return merit(score, self.rules)

    def score_needed(self, milestone: str) -> str | None:
        seat, _, step = milestone.partition("-")
        if seat != self.rules.seat or step not in self.targets:
            return None
        return f"{amount(self.targets[step].regret)} or {'less' if seat == 'learner' else 'more'}"

    @cached_property
    def entrants(self) -> dict[str, Entrant]:
        return picks.standings_of(self.db, self.id, Entrant)

    def entrant(self, student: Student) -> Entrant:
        return picks.standing_of(self.db, self.id, Entrant, student.id)

    def entry(self, underway: Underway) -> CompetitionEntry:
        return CompetitionEntry(self.rules, **dict(underway))

    def keep(self, student: Student, mine: Entrant, entry: CompetitionEntry | None) -> Entrant:
        mine.underway = Underway.model_construct(**vars(entry)) if entry else None
        picks.save_standings(self.db, self.id, {student.id: mine})
        return mine

    def done(self) -> set[str]:
        return {who for who, each in self.entrants.items() if each.scores}

    def require_running(self) -> None:
        if self.state.closed:
            raise Stale("The competition has closed.")
        super().require_running()

    def api_start(self, student: Student, again: bool) -> None:
        """Begin an entry. It abandons one that is under way, unless that has no move yet."""
        self.require_running()
        if self.room.course and not (student.member or student.bot):
            raise Refusal(FOR_MEMBERS)
        mine = self.entrant(student)
        if mine.underway and not mine.underway.played:
            return
        if mine.begun >= self.plan.entries:
            raise Refusal(f"You have used all your entries: each student has {self.plan.entries}.")
        self.change_room()
        mine.begun += 1
        self.keep(student, mine, CompetitionEntry.begun(self.rules, secrets.randbits(63)))

    def api_move(self, student: Student, sent: bytes) -> dict[str, object]:
        return self.entry_view(self.write_for(student, Competition.move, parsed(EntryMove, sent)))

    def move(self, student: Student, asked: EntryMove) -> Entrant:
        """Play a round of an entry. A copy of the latest move changes nothing."""
        mine = self.entrant(student)
        played = mine.underway.played if mine.underway else self.rules.rounds
        if not mine.begun or asked.entry not in (None, mine.begun):
            raise Stale("That entry is not under way. Another may have been begun in its place.")
        if asked.round == played > 0:
            return mine
        self.require_running()
        if not mine.underway or asked.round != played + 1:
            raise Stale(NOT_OPEN)
        move = asked.odds if self.rules.seat == "learner" else asked.costs
        after = self.entry(mine.underway).after(move or [])
        if after.is_over:
            return self.finish(student, mine, after.score())
        return self.keep(student, mine, after)

    def finish(self, student: Student, mine: Entrant, score: MeanRegret) -> Entrant:
        """Store the score of the entry under way, and give a course's student their credit."""
        shown = self.merit(score._replace(regret=rounded(score.regret)))
        met = (name for name, each in self.targets.items() if shown <= self.merit(each))
        if student.member:
            steps = (f"{self.rules.seat}-{name}" for name in ("entered", *met))
            reach(self.db, student.member, dict.fromkeys(steps))
        self.change_room()
        mine.scores[mine.begun] = score
        return self.keep(student, mine, None)

    def move_bot(self, bot: Student) -> None:
        """Enter one of the built-in programs."""
        player = random.choice(list(competition.built_in_players(self.rules, GAMES).values()))
        score = competition.played_by(player, self.rules, random.getrandbits(63))
        self.write_for(bot, Competition.finish, Entrant(begun=1), score)

    def results(self) -> dict[str, Outcome]:
        return {
            who: Outcome(
                self.rules.rounds,
                regret=round(score.regret, 6),
                score=round(score.regret, 6),
                merit=self.merit(score),
                sentence=f"Your latest entry’s mean regret was {written(score)}.",
            )
            for who, entrant in self.entrants.items()
            if (score := entrant.latest)
        }

    def moves(self) -> MovesOf:
        """A row for each finished entry."""
        return lambda who: (
            MoveRow(self.rules.rounds, written(score), round(score.regret, 6), game=number)
            for number, score in self.entrants.get(who, Entrant()).scores.items()
        )

    @cached_property
    def lines(self) -> dict[str, BoardLine]:
        """The line on the board of each student who has a place."""
        return {
            each.id: BoardLine(each.shown_in(self.room), score, written(score), outcome.place)
            for each in self.students
            if (outcome := self.outcomes.get(each.id))
            and outcome.place
            and (score := self.entrants[each.id].latest)
        }

    def shown(self, rows: int | None = ROWS) -> Screens:
        """It lists the leading students, among the built-in entrants and a course's targets."""
        board = [BoardLine(name, each, written(each)) for name, each in self.plan.baselines.items()]
        if self.room.course:
            board += [
                BoardLine(f"Target: beat {name}", score, amount(score.regret))
                for name, score in self.targets.items()
            ]
        leaders = sorted(self.lines.values(), key=lambda line: self.merit(line.score))
        board = leaders[: rows and rows - len(board)] + board
        # As a target is reached: by the score that is shown, and a tie is enough.
        board.sort(key=lambda line: rounded(self.merit(line.score)))
        return self.screens(
            rules=self.rules,
            games=GAMES,
            among=len(leaders),
            board=board,
            low=min(0, *(each.score.regret - each.score.margin for each in board)),
            high=max(0, *(each.score.regret + each.score.margin for each in board)),
        )

    def phones(self) -> PhoneDrawer:
        screens, entrants, nobody = self.shown(), self.entrants, Entrant()
        phone = screens.stencil(site_of(self.room))

        def draw(student: Student) -> Markup:
            if self.room.course and not student.member:
                return screens.guest()
            mine = entrants.get(student.id, nobody)
            best = min(mine.scores.values(), key=self.merit, default=None)
            earlier = written(best) if student.member and best and best != mine.latest else None
            left = self.plan.entries - mine.begun
            code = "YOUR-PERSONAL-CODE" if student.member else student.personal_code
            return phone(screens.own(self.lines.get(student.id), earlier, left), code)

        return draw

    def report(self) -> Markup:
        self.room = self.room._replace(own_names=False)  # on paper only
        return self.shown(rows=None).projector()

    def api_view(self, student: Student, since: int) -> dict[str, object]:
        return self.entry_view(self.entrant(student))

    def entry_view(self, mine: Entrant) -> dict[str, object]:
        """What a program may know of its latest entry, which is all but the seed."""
        rules, underway, score = self.rules, mine.underway, mine.scores.get(mine.begun)
        hidden = self.entry(underway).odds().tolist() if underway and underway.memories else None
        baselines = {name: each._asdict() for name, each in self.plan.baselines.items()}
        return {
            "seat": rules.seat,
            "experts": [f"Road {each + 1}" for each in range(rules.experts)],
            "rounds": rules.rounds,
            "games": GAMES,
            "entry": mine.begun or None,
            "entries_left": self.plan.entries - mine.begun,
            "round": underway.played + 1 if underway else None,
            "costs": underway.costs.tolist() if underway and underway.played else None,
            "odds": hidden,
            "score": score._asdict() if score else None,
            "baselines": None if underway else baselines,
        }


def written(score: MeanRegret) -> str:
    return f"{rounded(score.regret):z.2f} ± {rounded(score.margin):.2f}".replace("-", "−")
