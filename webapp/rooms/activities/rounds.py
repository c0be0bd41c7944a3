"""What games have in common when the whole class picks, and then one reveal ends the round."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import ClassVar, Generic, TypeVar

from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game.levels import Level
from game.records import Move, Round
from webapp.play import actions
from webapp.play.view import view_of
from webapp.rooms.activities.base import MovesOf, Progress, Still
from webapp.rooms.activities.of_level import OfLevel
from webapp.rooms.activities.results import MoveRow, Outcome
from webapp.rooms.activities.screens import Screens
from webapp.storage import games, picks
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student
from webapp.web.pages import macro


class RoundsState(BaseModel):
    played: int = 0
    split: tuple[int, ...] = ()  # how many made each choice in the latest round


# Given a student's pick and what they share with some others, it gives their phone's stencil.
Stencils = Callable[..., Callable[..., Markup]]
State = TypeVar("State", bound=RoundsState)
Record = TypeVar("Record", bound=BaseModel)


class RoundByRound(OfLevel[State], Generic[State, Record]):
    """Everyone picks, and a reveal ends the round.

    The class's rounds live in one game of its own, and each student's standing in a `Record`.
    """

    standing_shape: type[Record]
    takes_hands: ClassVar[bool] = True

    @property
    def now(self) -> Progress:
        number, last = self.state.played + 1, self.plan.setup.rounds
        if number > last:
            return Progress("Finished")
        return Progress(
            f"Round {number}/{last}",
            f"Reveal round {number}",
            open_round=number,
            awaits="moved",
            takes_hands=self.takes_hands,
        )

    @property
    def choices(self) -> tuple[str, ...]:
        return self.presenter.choices

    def begin(self, db: Connection, entrant: str = "") -> None:
        # No browser has this name, so no page can open the game and read ahead.
        player = f"class:{self.id}"
        actions.begin(db, Game(player, self.plan.level, self.plan.setup, "class", self.id, entrant))

    def advance(self, db: Connection, hands: int | None = None) -> None:
        chosen, standings = self.chosen(db), self.standings(db, removed=False)
        self.state.split = self.split_of(chosen)
        before = defaultdict(self.standing_shape, standings)
        picks.save_standings(db, self.id, self.settle(db, chosen, before, hands))
        self.state.played += 1

    def settle(
        self, db: Connection, chosen: dict[str, int], before: dict[str, Record], hands: int | None
    ) -> dict[str, Record]:
        """Play the open round, and return the new standings of those who picked in it."""
        raise NotImplementedError

    def game(self, db: Connection, entrant: str = "") -> Game:
        return games.matching(db, venue="class", venue_id=self.id, entrant=entrant)[0]

    def play(self, db: Connection, game: Game, moves: Mapping[str, Move]) -> Round:
        """Play and store one round, with these moves by seat."""
        position = games.position_at(db, game, game.played)
        latest, after = actions.referee_of(game).play_round(position, actions.chance, (), **moves)
        games.append(db, game, (latest, after))
        return latest

    def chosen(self, db: Connection, number: int | None = None) -> dict[str, int]:
        """Each student's pick in that round, or else in the open one."""
        made = picks.of_round(db, self.id, self.state.played + 1 if number is None else number)
        return {student: int(choice) for student, choice in made.items()}

    def split_of(self, chosen: Mapping[str, int]) -> tuple[int, ...]:
        made = list(chosen.values())
        return tuple(map(made.count, range(len(self.choices))))

    def standings(self, db: Connection, **student: object) -> dict[str, Record]:
        """The standing of each student who has played a round."""
        return picks.standings_of(db, self.id, self.standing_shape, **student)

    def standing_of(self, db: Connection, student: Student) -> Record:
        return picks.standing_of(db, self.id, self.standing_shape, student.id)

    @abstractmethod
    def outcome(self, mine: Record) -> Outcome:
        """How a student has done, all but their place."""

    def outcomes(self, db: Connection) -> dict[str, Outcome]:
        outcomes = {who: self.outcome(mine) for who, mine in self.standings(db).items()}
        return self.placed(db, {who: each for who, each in outcomes.items() if each.played})

    def charge(self, played: Round, choice: int | None) -> float | None:
        """What a round costs a student. A missed one costs its worst choice."""
        return max(played.choice_costs) if choice is None else played.choice_costs[choice]

    def moves(self, db: Connection) -> MovesOf:
        history, units = games.rounds_of(db, self.game(db)), self.presenter.units
        made = picks.of_activity(db, self.id)

        @cache
        def row(number: int, pick: float | None) -> MoveRow:
            choice = None if pick is None else int(pick)
            cost = self.charge(history[number - 1], choice)
            cost = None if cost is None else units.exported(cost, 1)
            return MoveRow(number, choice, cost, missed=choice is None)

        return lambda who: (row(each.number, made.get((each.number, who))) for each in history)

    @abstractmethod
    def facts(self, db: Connection, standings: dict[str, Record]) -> dict[str, object]:
        """What the phones and the projector all show of a class with these standings."""

    def screens(self, **facts: object) -> Screens:
        return super().screens(played=self.state.played, split=self.state.split, **facts)

    def shown(self, db: Connection) -> Screens:
        return self.screens(**self.facts(db, self.standings(db, removed=False)))

    def phone_parts(
        self, db: Connection, room: Room
    ) -> tuple[dict[str, Record], Screens, Stencils]:
        """The class's standings, and what its phones are drawn with.

        The macro `phone` takes the sidebar, what some students share, the receipt, and then
        what is each student's own.
        """
        standings = self.standings(db, removed=False)
        screens = self.screens(room=room, ballot=self.ballot(room), **self.facts(db, standings))
        drawn = cache(partial(screens.stencil, screens.sidebar()))

        @cache
        def receipt(pick: float | None) -> Markup:
            ballot = self.ballot(room, pick)
            return macro("rooms/ballot.html", "receipt")(ballot) if ballot else Markup()

        return standings, screens, lambda pick, *shared: partial(drawn(*shared), receipt(pick))

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, object]:
        mine = {n: int(c) for n, c in picks.of_student(db, self.id, student.id, since).items()}
        history = [
            {"round": each.number, "choice": mine.get(each.number), **self.api_round(each)}
            for each in games.rounds_of(db, self.game(db), since)
        ]
        so_far = {"round": self.state.played + 1, "rounds": self.plan.setup.rounds}
        return {**so_far, "history": history, **self.api_standing(db, student)}

    def api_round(self, played: Round) -> dict[str, object]:
        """What the history says of a round, besides its number and the student's choice."""
        said = {"advice": played.advice, "outcome": played.label} if played.advice else {}
        return {"costs": played.costs, **said}

    def api_standing(self, db: Connection, student: Student) -> dict[str, object]:
        """The rest of the state: what a program needs for its next pick."""
        view = view_of(db, self.game(db))
        advice = [expert.says for expert in view.experts]
        return {
            "experts": [expert.name for expert in view.experts],
            "advice": None if view.ending or None in advice else advice,
            **({"odds": view.odds} if view.seat == "adversary" else {}),
        }


class CrowdGame(RoundByRound[State, Record]):
    """A game with no solo level, because it takes a crowd to make its rounds."""

    own_level: ClassVar[Level]
    form_shape: type[BaseModel] = Still
    takes_hands = False

    @classmethod
    def level_in(cls, fields: Mapping[str, object]) -> Level:
        return cls.own_level

    @property
    def level(self) -> Level:
        return self.own_level
