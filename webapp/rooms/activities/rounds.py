"""What games have in common when the whole class picks, and then one reveal ends the round."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Generic, TypeVar

from markupsafe import Markup
from pydantic import BaseModel
from werkzeug.utils import cached_property

from game.records import Move, Position, Round
from webapp.drawing import charts
from webapp.play import actions
from webapp.play.view import SeatView, view_of
from webapp.rooms.activities.base import MovesOf, PhoneDrawer, Progress
from webapp.rooms.activities.of_level import OfLevel
from webapp.rooms.activities.results import MoveRow, Outcome
from webapp.rooms.activities.screens import Screens
from webapp.storage import games, picks
from webapp.storage.games import Game
from webapp.storage.schema import Student

CHART_ROUNDS = 20
LEAST_TOP = 4  # for a count, so that a first mistake does not fill the chart

Record = TypeVar("Record", bound=BaseModel)


class RoundsState(BaseModel):
    played: int = 0
    split: tuple[int, ...] = ()  # how many made each choice in the latest round


class RoundByRound(OfLevel, Generic[Record]):
    """Everyone picks, and a reveal ends the round.

    The class's rounds live in one game of its own, and each student's standing in a `Record`.
    """

    state: RoundsState
    nobody: Record  # the standing before a student's first round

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
            takes_hands=not self.own_level,
        )

    @property
    def choices(self) -> tuple[str, ...]:
        return self.presenter.choices

    def begin(self, entrant: str = "") -> None:
        # No browser has this name, so no page can open the game and read ahead.
        player, plan = f"class:{self.id}", self.plan
        actions.begin(self.db, Game(player, plan.level, plan.setup, "class", self.id, entrant))

    def advance(self, hands: int | None) -> None:
        chosen = self.chosen(self.state.played + 1)
        self.state.split = self.split_of(chosen)
        picks.save_standings(self.db, self.id, self.settle(chosen, hands))
        self.state.played += 1

    def settle(self, chosen: dict[str, int], hands: int | None) -> dict[str, Record]:
        """Play the open round, and return the standings that it has changed."""
        raise NotImplementedError

    def game_of(self, entrant: str) -> Game:
        return games.matching(self.db, venue="class", venue_id=self.id, entrant=entrant)[0]

    @cached_property
    def game(self) -> Game:
        return self.game_of("")

    @cached_property
    def is_over(self) -> bool:
        return not self.now.open_round

    @cached_property
    def view(self) -> SeatView:
        return view_of(self.db, self.game)

    def play(self, game: Game, **moves: Move) -> Round:
        """Play and store one round, with these moves by seat."""
        position = games.position_at(self.db, game, game.played)
        latest, after = actions.referee_of(game).play_round(position, actions.chance, (), **moves)
        games.append(self.db, game, (latest, after))
        return latest

    def chosen(self, number: int) -> dict[str, int]:
        """Each student's pick in that round."""
        return {who: int(pick) for who, pick in picks.of_round(self.db, self.id, number).items()}

    @cached_property
    def latest_picks(self) -> dict[str, int]:
        return self.chosen(self.state.played)

    def split_of(self, chosen: Mapping[str, int]) -> tuple[int, ...]:
        return tuple(map(list(chosen.values()).count, range(len(self.choices))))

    @cached_property
    def every_standing(self) -> dict[str, Record]:
        return picks.standings_of(self.db, self.id, type(self.nobody))

    @cached_property
    def standings(self) -> dict[str, Record]:
        """The standing of each student who has played a round, and has not been removed."""
        return {who: each for who, each in self.every_standing.items() if who not in self.removed}

    def mine(self, student_id: str) -> Record:
        return self.standings.get(student_id, self.nobody)

    def standing_of(self, student: Student) -> Record:
        """One standing, without reading the whole class's."""
        return picks.standing_of(self.db, self.id, type(self.nobody), student.id)

    def outcome(self, mine: Record) -> Outcome:
        raise NotImplementedError

    def results(self) -> dict[str, Outcome]:
        results = {who: self.outcome(mine) for who, mine in self.every_standing.items()}
        return {who: each for who, each in results.items() if each.played}

    def place(self, who: str) -> int | None:
        return self.outcomes[who].place if who in self.outcomes else None

    def charge(self, played: Round, choice: int | None) -> float | None:
        """What a round costs a student. A missed one costs its worst choice."""
        cost = max(played.choice_costs) if choice is None else played.choice_costs[choice]
        return self.presenter.units.exported(cost, 1)

    def moves(self) -> MovesOf:
        history, made = games.rounds_of(self.db, self.game), picks.of_activity(self.db, self.id)

        @cache
        def row(number: int, pick: float | None) -> MoveRow:
            choice = None if pick is None else int(pick)
            return MoveRow(
                number, choice, self.charge(history[number - 1], choice), int(pick is None)
            )

        return lambda who: (row(each.number, made.get((each.number, who))) for each in history)

    def screens(self, **facts: object) -> Screens:
        played, split, among = self.state.played, self.state.split, len(self.standings)
        return super().screens(played=played, split=split, among=among, **facts)

    def phones(self) -> PhoneDrawer:
        """Those who made the same latest pick share a stencil, and each fills its holes."""
        screens, latest = self.shown(), self.latest_picks

        def draw(student: Student) -> Markup:
            holes = self.holes(screens, student.id, self.mine(student.id))
            return screens.stencil(latest.get(student.id))(*holes)

        return draw

    def holes(self, screens: Screens, who: str, mine: Record) -> list[Markup]:
        """What is one student's own on their phone."""
        ending = screens.ending(mine) if self.is_over else Markup()
        return [screens.standing(self.place(who), mine), ending]

    @cached_property
    def charted(self) -> list[Position]:
        return [position for _, position in games.thinned(self.db, self.game, CHART_ROUNDS)]

    def line(
        self, label: str, colour: str, total: Callable[[Position], float], dashed: bool = False
    ) -> charts.Line:
        """One running total of the class's game."""
        value = self.presenter.units.value
        points = [(each.played, value(total(each), each.played)) for each in self.charted]
        return charts.Line(label, colour, points, dashed=dashed)

    @property
    def across(self) -> charts.Axis:
        return charts.rounds_axis(min(self.plan.setup.rounds, max(20, self.state.played)))

    def race(self, *lines: charts.Line) -> Callable[[int], Markup]:
        """Draws these running totals at any height."""
        whole = all(total == int(total) for line in lines for _, total in line.points)
        low, high, *_ = charts.covering(lines)
        upward = charts.Axis(low, max(high, LEAST_TOP * whole), least_step=whole)
        return lambda height: charts.line_chart(lines, self.across, upward, height=height)

    def api_view(self, student: Student, since: int) -> dict[str, object]:
        so_far = {"round": self.state.played + 1, "rounds": self.plan.setup.rounds}
        return so_far | {"history": self.api_history(student, since)} | self.api_standing(student)

    def api_history(self, student: Student, since: int) -> list[dict[str, object]]:
        mine = {n: int(c) for n, c in picks.of_student(self.db, self.id, student.id, since).items()}
        return [
            {"round": each.number, "choice": mine.get(each.number), **self.api_round(each)}
            for each in games.rounds_of(self.db, self.game, since)
        ]

    def api_round(self, played: Round) -> dict[str, object]:
        """What the history says of a round, besides its number and the student's choice."""
        said = {"advice": played.advice, "outcome": played.label} if played.advice else {}
        return {"costs": played.costs, **said}

    def api_standing(self, student: Student) -> dict[str, object]:
        """The rest of the state: what a program needs for its next pick."""
        view = self.view
        advice = [expert.says for expert in view.experts]
        return {
            "experts": [expert.name for expert in view.experts],
            "advice": None if view.ending or None in advice else advice,
            **({"odds": view.odds} if view.seat == "adversary" else {}),
        }
