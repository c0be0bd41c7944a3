"""Any solo level, each student in a game of their own with its own seed."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from statistics import fmean
from typing import Any

from flask import url_for
from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from game.records import Round, Setup
from game.referee import Referee
from webapp.data import credit_for
from webapp.play import actions, dealing
from webapp.play.cast import STUDENT, expert_noun, learner_label
from webapp.play.fog import in_fog
from webapp.play.scoring import has_hidden_sequence, score_of
from webapp.play.screen import screen_of
from webapp.play.stories import Score, story_of
from webapp.play.units import Units, units_of
from webapp.play.venues import VENUES
from webapp.rooms.activities.base import MoveRow, Outcome, PhoneDrawer, count_placed
from webapp.rooms.activities.levelled import OfLevel
from webapp.rooms.spread import Ladder, histogram
from webapp.solo.replays import replayed
from webapp.storage import games, rooms
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student

VENUE, MOST_TRIES = "room", 50


class Running(BaseModel):
    closed: bool = False
    closed_at: float = 0


@lru_cache(maxsize=64)
def has_chance(setup: Setup) -> bool:
    """Whether a score depends on anything but the player's moves."""
    referee = Referee(setup)
    drawn = setup.peek or referee.board.sealed or referee.learner.bandit
    return drawn or has_hidden_sequence(setup)


def is_ranked(setup: Setup) -> bool:
    """Recorded rounds are the same for all, so whoever finishes first could tell the rest."""
    return setup.source is None


def rank_key(game: Game) -> float:
    """Lower is better."""
    score = score_of(game)
    return round(-score.value if score.higher_is_better else score.value, 6)


def counted_games(tries: list[Game]) -> dict[str, Game]:
    """The finished game that each student is ranked on, from all the class's, newest first.

    With chance in a level, trying again would be fishing for luck, so the first game counts.
    With none there is nothing to have seen, and the best game counts.
    """
    counted: dict[str, Game] = {}
    for game in reversed(tries):
        if game.over:
            earlier = counted.setdefault(game.entrant, game)
            if not has_chance(game.setup) and rank_key(game) < rank_key(earlier):
                counted[game.entrant] = game
    return counted


class SelfPaced(OfLevel[Running]):
    kind = "selfpaced"
    state_shape = Running
    offer = "Self-paced", "Everyone in a game of their own"
    replays = True

    @property
    def status(self) -> str:
        return "Ended" if self.state.closed else "At your own pace"

    @property
    def next_step(self) -> str | None:
        return None if self.state.closed else "End the games"

    @property
    def back_step(self) -> str | None:
        return "Reopen the games" if self.state.closed else None

    @property
    def ended_at(self) -> float | None:
        return self.state.closed_at if self.state.closed else self.row.ended

    def begin(self, db: Connection) -> None:
        if self.plan.setup.source:
            dealing.reserved(db, self.row, self.plan.setup)

    def advance(self, db: Connection, hands: int | None = None) -> None:
        self.state = Running(closed=True, closed_at=time.time())

    def go_back(self) -> None:
        self.state.closed = False

    def tries(self, db: Connection, **columns: Any) -> list[Game]:
        return games.matching(db, venue=VENUE, venue_id=self.id, **columns)

    def counted(self, db: Connection, students: list[Student]) -> dict[str, Game]:
        wanted = {student.id for student in students}
        finished = self.tries(db, over=True)
        return counted_games([game for game in finished if game.entrant in wanted])

    def game_for(self, db: Connection, student: Student, again: bool = False) -> Game:
        """A write job: the student's latest game. `again` starts another once that is over."""
        tries = self.tries(db, entrant=student.id)
        if tries and not (again and tries[0].over):
            return tries[0]
        if len(tries) >= MOST_TRIES:
            raise Refusal(f"{MOST_TRIES} tries is the most in one activity.")
        level, setup = self.plan.level, self.plan.setup
        game = Game(student.player, level, setup, VENUE, self.id, student.id)
        VENUES[VENUE].admit(db, game, time.time())
        return actions.begin(db, game)

    @property
    def awaits(self) -> str | None:
        return "finished"

    def done(self, db: Connection) -> set[str]:
        return games.entrants(db, venue=VENUE, venue_id=self.id, over=True)

    def done_count(self, db: Connection) -> int:
        return len(self.done(db) & {student.id for student in rooms.present(db, self.row.room)})

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        level, card = self.level, self.macro("phone")
        address = url_for("phone.play", code=room.code)
        if not self.state.closed:
            return lambda student, pick: card(self.id, level, address)
        outcomes = self.outcomes(db, rooms.students_of(db, room.code, removed=False))
        ended, among = self.macro("ended"), count_placed(outcomes)
        return lambda student, pick: ended(level, outcomes.get(student.id), among)

    def resumed(self, db: Connection, student: Student) -> Markup | None:
        tries = [] if self.state.closed else self.tries(db, entrant=student.id, limit=1)
        return self.macro("own_game")(self.id, screen_of(db, tries[0])) if tries else None

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        finished = list(self.counted(db, students).values())
        referee = actions.referee_of(Game("", self.plan.level, self.plan.setup))
        scores = [score_of(game) for game in finished]
        averages = None
        if finished and not referee.board.sealed:
            averages = fmean(g.cost for g in finished), fmean(g.best for g in finished)
        rivals = []
        if finished and referee.board.seat == "learner":
            ends = games.latest_positions(db, venue=VENUE, venue_id=self.id, over=True)
            tallies = [ends[game.id].algorithms for game in finished]
            algorithms = referee.algorithms.items()
            rivals = [(a, fmean(t[name].expected for t in tallies)) for name, a in algorithms]
        return self.macro("projector")(
            self.level,
            goal=story_of(referee).goal(),
            noun=expert_noun(self.plan.setup),
            who="The class" if referee.board.seat == "learner" else learner_label(referee),
            credit=credit_for(self.plan.setup),
            units=units_of(self.plan.setup),
            rounds=self.plan.setup.rounds,
            averages=averages,
            rivals=rivals,
            spread=scores and spread_of(scores, units_of(self.plan.setup)),
        )

    def game_of(self, db: Connection, student_id: str) -> Game:
        return counted_games(self.tries(db, entrant=student_id))[student_id]

    def replay_length(self, db: Connection, student_id: str) -> int:
        return self.game_of(db, student_id).played

    def spotlight(self, db: Connection, student_id: str, at: int) -> Markup:
        return self.macro("spotlight")(replayed(db, self.game_of(db, student_id), at, STUDENT))

    def outcomes(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        counted, gone = self.counted(db, students), {s.id for s in students if s.removed}
        units = units_of(self.plan.setup)
        ladder = Ladder(rank_key(game) for who, game in counted.items() if who not in gone)
        return self.unfinished(db, students) | {
            who: Outcome(
                game.played,
                units.value(game.cost, game.played),
                units.value(game.regret),
                units.value(score.value),
                ladder.place(rank_key(game)) if is_ranked(game.setup) and who not in gone else None,
                f"{score.name} {score.text}",
            )
            for who, game in counted.items()
            for score in [score_of(game)]
        }

    def unfinished(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        """How far each student's longest unfinished game got. It has no score and no place."""
        wanted, units = {student.id for student in students}, units_of(self.plan.setup)
        return {
            game.entrant: Outcome(
                game.played,
                units.value(game.cost, game.played),
                None if in_fog(game) else units.value(game.regret),
                finished=False,
            )
            for game in sorted(self.tries(db, over=False), key=lambda game: game.played)
            if game.played and game.entrant in wanted
        }

    def moves(self, db: Connection, students: list[Student]) -> Iterator[tuple[Student, MoveRow]]:
        tries = defaultdict(list)
        for game in reversed(self.tries(db)):
            tries[game.entrant].append(game)
        referee, units = Referee(self.plan.setup), units_of(self.plan.setup)
        for student in students:
            for number, game in enumerate(tries[student.id], 1):
                for each in games.rounds_of(db, game):
                    choice, cost = move_made(referee, each), units.value(each.expected, 1)
                    yield student, MoveRow(each.number, choice, cost, game=number)


def move_made(referee: Referee, played: Round) -> int | str | None:
    """The part of a round that the student supplied."""
    if referee.board.seat == "learner":
        return played.choice
    if played.label is None:
        return str(played.costs)
    return played.label if referee.script else f"{played.advice} → {played.label}"


def spread_of(scores: list[Score], units: Units) -> Markup:
    shares = scores[0].text.endswith("%")
    values = [100 * score.value if shares else units.value(score.value) for score in scores]
    title = f"students, by {scores[0].name}{' (%)' * shares}"
    return histogram(values, title, 260, places=0 if shares else 2)
