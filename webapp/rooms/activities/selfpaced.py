"""Any solo level, each student in a game of their own with its own seed."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from game.levels import LEVELS
from game.records import Round, Setup
from game.referee import Referee
from webapp.drawing import numbers
from webapp.play import actions, dealing
from webapp.play.fog import in_fog
from webapp.play.scoring import has_hidden_sequence, score_of
from webapp.play.venues import venue_of
from webapp.rooms.activities.flow import OfLevel, Progress
from webapp.rooms.activities.results import MoveRow, Outcome, Results
from webapp.rooms.distribution import Ranking
from webapp.storage import games, rooms
from webapp.storage.games import Game
from webapp.storage.rooms import Student
from webapp.web.submissions import Arrival

VENUE, MOST_TRIES = "room", 50


class Running(BaseModel):
    closed: bool = False
    closed_at: float = 0


@lru_cache(maxsize=64)
def has_chance(setup: Setup) -> bool:
    """Whether a score depends on anything but the player's moves."""
    referee = Referee(setup)
    drawn = setup.peek or referee.board.sealed or referee.board.has_chance or referee.learner.bandit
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

    @property
    def title(self) -> str:
        """A lesson may compare two lengths of one level."""
        rounds, usual = self.plan.setup.rounds, LEVELS.get(self.plan.level, self.level).setup.rounds
        return self.level.title + f", {numbers.counted(rounds, 'round')}" * (rounds != usual)

    @property
    def export_title(self) -> str:
        return self.level.title

    @property
    def now(self) -> Progress:
        if self.state.closed:
            return Progress("Ended", back_step="Reopen the games", awaits="finished")
        return Progress("At your own pace", "End the games", awaits="finished")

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
        venue_of(game).admit(db, game, Arrival(time.time()))
        return actions.begin(db, game)

    def done(self, db: Connection) -> set[str]:
        return games.entrants(db, venue=VENUE, venue_id=self.id, over=True)

    def done_count(self, db: Connection) -> int:
        return len(self.done(db) & {student.id for student in rooms.present(db, self.row.room)})

    def game_of(self, db: Connection, student_id: str) -> Game:
        return counted_games(self.tries(db, entrant=student_id))[student_id]


class SelfPacedResults(Results[SelfPaced]):
    replays = True

    def replay_length(self, db: Connection, student_id: str) -> int:
        return self.activity.game_of(db, student_id).played

    def outcomes(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        counted, gone = self.activity.counted(db, students), {s.id for s in students if s.removed}
        units = self.activity.presenter.units
        ranking = Ranking(rank_key(game) for who, game in counted.items() if who not in gone)
        return self.unfinished(db, students) | {
            who: Outcome(
                game.played,
                *self.cost_and_regret(game),
                units.exported(score.exported),
                ranking.place(rank_key(game))
                if is_ranked(game.setup) and who not in gone
                else None,
                f"{score.name} {score.text}",
            )
            for who, game in counted.items()
            for score in [score_of(game)]
        }

    def cost_and_regret(self, game: Game) -> tuple[float | None, float | None]:
        presenter = self.activity.presenter
        if not presenter.board.has_regret:
            return None, None
        regret = None if in_fog(game) else presenter.units.exported(game.regret)
        return presenter.units.exported(game.cost, game.played), regret

    def unfinished(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        """How far each student's longest unfinished game got. It has no score and no place."""
        wanted = {student.id for student in students}
        return {
            game.entrant: Outcome(game.played, *self.cost_and_regret(game), finished=False)
            for game in sorted(self.activity.tries(db, over=False), key=lambda game: game.played)
            if game.played and game.entrant in wanted
        }

    def moves(self, db: Connection, students: list[Student]) -> Iterator[tuple[Student, MoveRow]]:
        tries = defaultdict(list)
        for game in reversed(self.activity.tries(db)):
            tries[game.entrant].append(game)
        referee, units = (
            Referee(self.activity.plan.setup),
            self.activity.presenter.units,
        )
        for student in students:
            for number, game in enumerate(tries[student.id], 1):
                for each in games.rounds_of(db, game):
                    choice, cost = move_made(referee, each), units.exported(each.expected, 1)
                    yield student, MoveRow(each.number, choice, cost, game=number)


def move_made(referee: Referee, played: Round) -> int | str | None:
    """The part of a round that the student supplied."""
    if referee.board.seat == "learner":
        return played.choice
    if played.label is None:
        return str(referee.board.move_in(played).extra or played.costs)
    return played.label if referee.script else f"{played.advice} → {played.label}"
