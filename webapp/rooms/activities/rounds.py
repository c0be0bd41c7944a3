"""What games have in common when the whole class picks, and then one reveal ends the round."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar

from flask import get_template_attribute
from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game.levels import LIMITS, Level
from game.records import Position, Round
from game.vocabulary import BadField
from webapp.play import actions
from webapp.play.cast import choice_names
from webapp.play.settings import settings_in
from webapp.play.units import units_of
from webapp.rooms.activities.base import MoveRow, Outcome
from webapp.rooms.activities.levelled import LevelPlan, OfLevel
from webapp.rooms.spread import Ladder
from webapp.storage import games, picks, rooms
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student


class Played(BaseModel):
    played: int = 0


State = TypeVar("State", bound=Played)
Record = TypeVar("Record", bound=BaseModel)


class RoundByRound(OfLevel[State], Generic[State, Record]):
    """The class's rounds live in one game of its own, and each student's totals in a `Record`."""

    standing_shape: type[Record]

    @property
    def status(self) -> str:
        number = self.open_round
        return f"Round {number}/{self.plan.setup.rounds}" if number else "Finished"

    @property
    def open_round(self) -> int | None:
        return self.state.played + 1 if self.state.played < self.plan.setup.rounds else None

    @property
    def next_step(self) -> str | None:
        return f"Reveal round {self.open_round}" if self.open_round else None

    @property
    def choices(self) -> tuple[str, ...]:
        return choice_names(self.plan.setup)

    def new_game(self) -> Game:
        # No browser has this name, so no page can open the game and read ahead.
        return Game(f"class:{self.id}", self.plan.level, self.plan.setup, "class", self.id)

    def begin(self, db: Connection) -> None:
        actions.begin(db, self.new_game())

    def game(self, db: Connection) -> Game:
        return games.matching(db, venue="class", venue_id=self.id)[0]

    def chosen(self, db: Connection, number: int) -> dict[str, int]:
        return {s: int(choice) for s, choice in picks.of_round(db, self.id, number).items()}

    def split_of(self, chosen: Mapping[str, int]) -> tuple[int, ...]:
        made = list(chosen.values())
        return tuple(map(made.count, range(len(self.choices))))

    def standings(
        self, db: Connection, among: Iterable[Student] | None = None
    ) -> dict[str, Record]:
        """By student, for those who have played a round."""
        ids = None if among is None else [each.id for each in among]
        stored = picks.standings_of(db, self.id, ids[0] if ids and len(ids) == 1 else None)
        wanted = stored if ids is None else [each for each in ids if each in stored]
        return {each: self.standing_shape.model_validate_json(stored[each]) for each in wanted}

    def standings_in(self, db: Connection, room: Room) -> dict[str, Record]:
        return self.standings(db, rooms.students_of(db, room.code, removed=False))

    def save_standings(self, db: Connection, changed: Mapping[str, Record]) -> None:
        picks.save_standings(db, self.id, {s: new.model_dump_json() for s, new in changed.items()})

    @abstractmethod
    def outcome(self, mine: Record) -> Outcome:
        """How a student has done, all but their place."""

    def outcomes(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        outcomes = {s: self.outcome(mine) for s, mine in self.standings(db, students).items()}
        scores = {
            student.id: score
            for student in students
            if student.id in outcomes and not student.removed
            if (score := outcomes[student.id].score) is not None
        }
        ladder = Ladder(scores.values())
        return outcomes | {s: outcomes[s]._replace(place=ladder.place(scores[s])) for s in scores}

    def charge(self, played: Round, choice: int | None) -> float | None:
        """What a round costs a student. A missed one costs its worst choice."""
        return max(played.choice_costs) if choice is None else played.choice_costs[choice]

    def moves(self, db: Connection, students: list[Student]) -> Iterator[tuple[Student, MoveRow]]:
        history, units = games.rounds_of(db, self.game(db)), units_of(self.plan.setup)
        made = picks.of_activity(db, self.id)

        @cache
        def row(number: int, pick: float | None) -> MoveRow:
            choice = None if pick is None else int(pick)
            cost = self.charge(history[number - 1], choice)
            cost = None if cost is None else units.value(cost, 1)
            return MoveRow(number, choice, cost, missed=choice is None)

        for student in students:
            for each in history:
                yield student, row(each.number, made.get((each.number, student.id)))

    def api_rounds(
        self, db: Connection, student: Student, since: int, told: Callable[[Round], dict[str, Any]]
    ) -> dict[str, Any]:
        """Where the game is, and its rounds from `since` on, each with what `told` says of it."""
        mine = {n: int(c) for n, c in picks.of_student(db, self.id, student.id, since).items()}
        history = [
            {"round": each.number, "choice": mine.get(each.number), **told(each)}
            for each in games.rounds_of(db, self.game(db), since)
        ]
        return {
            "round": self.state.played + 1,
            "rounds": self.plan.setup.rounds,
            "history": history,
        }


class CrowdGame(RoundByRound[State, Record]):
    """A game with no solo level and no referee, because the students themselves make its rounds."""

    own_level: ClassVar[Level]
    limits: ClassVar = LIMITS

    @classmethod
    def plan_in(cls, fields: Mapping[str, Any]) -> LevelPlan:
        level = cls.own_level
        settings = settings_in(fields, level.settings)
        for name, value in settings.items():
            title, low, high = cls.limits[name]
            if not low <= value <= high:
                raise BadField(f"{title} must be from {low:,} to {high:,}.", name)
        return LevelPlan(level=level.slug, setup=level.customised(**settings))

    @classmethod
    def starter(cls, given: Mapping[str, Any]) -> Markup:
        inputs = get_template_attribute("solo/fields.html", "fields")
        drawn: Markup = inputs(cls.own_level, cls.limits, given)
        return drawn

    @property
    def level(self) -> Level:
        return self.own_level

    def begin(self, db: Connection) -> None:
        games.insert(db, self.new_game(), Position(totals=(), algorithms={}))
