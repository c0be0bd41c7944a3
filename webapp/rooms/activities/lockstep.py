"""The whole class as learners on the same rounds, one reveal at a time.

The rounds live in an ordinary game whose learner is the class, with its split as the odds.
"""

import operator
import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from markupsafe import Markup
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game.boards import BOARDS
from game.learners.follow_the_leader import FollowTheLeader
from game.learners.iterated_majority import IteratedMajority
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.learners.weighted_majority import WeightedMajority
from game.levels import Level
from game.records import Move, Numbers, Round, outcomes_of
from game.seats import by_crowd
from game.vocabulary import DECIMALS
from webapp.boards import presenter_of
from webapp.boards.cast import STUDENT
from webapp.drawing import charts
from webapp.play import actions
from webapp.play.totals import totals_chart
from webapp.play.view import RECENT_ROUNDS, SeatView, replayed, view_of
from webapp.rooms.activities.base import MenuItem, PhoneDrawer
from webapp.rooms.activities.of_level import LevelAsked
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.round_charts import charted_positions, race_chart
from webapp.rooms.activities.rounds import RoundByRound, RoundsState
from webapp.rooms.distribution import Ranking, histogram
from webapp.storage import games, picks
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student


class LockStepAsked(LevelAsked):
    algorithms: Literal["shown", "hidden"] = Field("shown", title="Algorithms alongside")


class ClassTotals(RoundsState):
    worst: float = 0  # the total of each round's worst choice
    hands: int | None = None  # the latest round's choice, if it was made by a show of hands


class OwnTotals(BaseModel):
    """A student's totals over the rounds that they played, so a missed round needs no update."""

    played: int = 0
    cost: float = 0
    totals: Numbers = ()  # each expert's, over the same rounds
    saved: float = 0  # against making the worst choice in each of them
    recent: dict[int, int] = {}  # choices, by round

    @property
    def best(self) -> float:
        return min(self.totals, default=0)

    @property
    def regret(self) -> float:
        return round(self.cost - self.best, DECIMALS)

    def ranked(self, worst: float) -> float:
        """The total in which a missed round costs that round's worst choice."""
        return round(worst - self.saved, DECIMALS)

    def after(self, latest: Round, choice: int) -> "OwnTotals":
        prices, totals = latest.choice_costs, self.totals or (0,) * len(latest.costs)
        recent = {n: c for n, c in self.recent.items() if n > latest.number - RECENT_ROUNDS}
        return OwnTotals(
            played=self.played + 1,
            cost=round(self.cost + prices[choice], DECIMALS),
            totals=tuple(map(operator.add, totals, latest.costs)),
            saved=self.saved + max(prices) - prices[choice],
            recent=recent | {latest.number: choice},
        )


# An algorithm keeps its colour from one game of a lesson to the next.
RIVAL_COLOURS: dict[type, str] = {
    RandomizedWeightedMajority: "violet",
    FollowTheLeader: "gold",
    WeightedMajority: "rose",
    IteratedMajority: "muted",
}


class LockStep(RoundByRound[ClassTotals, OwnTotals]):
    kind = "lockstep"
    state_shape, standing_shape = ClassTotals, OwnTotals
    form_shape = LockStepAsked
    replays = True
    offer = "Lock-step", "The whole class on the same rounds"

    @classmethod
    def menus(cls) -> dict[str, list[MenuItem]]:
        choices = [MenuItem("shown", "Shown"), MenuItem("hidden", "Hidden")]
        return super().menus() | {"algorithms": choices}

    @classmethod
    def suits(cls, level: Level) -> bool:
        """Whether it is a learner's level with a regret, and no fog to show each something else."""
        is_ranked = BOARDS[level.setup.board].has_regret
        return level.seat == "learner" and is_ranked and not level.setup.fog

    def settle(
        self,
        db: Connection,
        chosen: dict[str, int],
        before: dict[str, OwnTotals],
        hands: int | None,
    ) -> dict[str, OwnTotals]:
        game = self.game(db)
        move = by_crowd(self.state.split) if chosen else Move(hands)
        if not chosen and hands is None:  # the class missed the round, and pays as a student would
            deal = games.position_at(db, game, game.played).deal
            prices = self.presenter.board.choice_costs(deal)
            move = Move(prices.index(max(prices)))
        latest = self.play(db, game, {"learner": move})
        self.state.worst += max(latest.choice_costs)
        self.state.hands = hands
        return {who: before[who].after(latest, choice) for who, choice in chosen.items()}

    @property
    def took_hands(self) -> bool:
        return self.state.hands is not None

    def replay_length(self, db: Connection, student_id: str) -> int:
        return self.state.played

    def outcome(self, mine: OwnTotals) -> Outcome:
        units, state = self.presenter.units, self.state
        score = units.exported(mine.ranked(state.worst), state.played)
        cost, regret = units.exported(mine.cost, mine.played), units.exported(mine.regret)
        return Outcome(mine.played, cost, regret, score, merit=score, minutes=units.minutes)

    def facts(self, db: Connection, standings: dict[str, OwnTotals]) -> dict[str, object]:
        game = self.game(db)
        view = replace(view_of(db, game), explained=self.plan.algorithms == "shown")
        regrets = (view.units.value(each.regret) for each in standings.values())
        return {
            "view": view,
            "seen_by": seen_by(db, game, view),
            "class_moved": any(self.state.split) or self.took_hands,
            "notes": view.latest and [note_on(view, price) for price in view.latest.choice_costs],
            "chart": partial(race_chart, class_lines(db, game, view), game),
            "spread": standings
            and (lambda: histogram([*regrets], "students, by their regret", 100)),
            "among": len(standings),
        }

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        standings, screens, phone = self.phone_parts(db, room)
        played, worst, nobody = self.state.played, self.state.worst, OwnTotals()
        ranking = Ranking(each.ranked(worst) for each in standings.values())
        recent, is_over = range(played, 0, -1)[:RECENT_ROUNDS], not self.now.open_round

        def draw(student: Student, pick: float | None) -> Markup:
            mine = standings.get(student.id, nobody)
            totals = mine.cost, mine.best, mine.regret, mine.played
            return phone(pick, mine.recent.get(played))(
                screens.standing(ranking.place(mine.ranked(worst)), *totals),
                screens.ending(*totals) if is_over else "",
                Markup("".join(map(screens.history_row, recent, map(mine.recent.get, recent)))),
            )

        return draw

    def replay(self, db: Connection, student_id: str, at: int) -> SeatView:
        game = self.game(db)
        chosen = picks.of_student(db, self.id, student_id)
        mine, curve = OwnTotals(), [games.Point(0, 0, 0)]
        for each in games.rounds_of(db, game, 1, at):
            if each.number in chosen:
                mine = mine.after(each, int(chosen[each.number]))
            curve.append(games.Point(each.number, mine.cost, mine.best))
        view = seen_by(db, game, replayed(db, game, at, STUDENT))(mine.recent.get(at))
        chart = totals_chart(presenter_of(actions.referee_of(game), STUDENT), curve)
        return replace(view, cost=mine.cost, best=mine.best, regret=mine.regret, chart=chart)

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        experts = view_of(db, self.game(db)).experts

        def pick(bot: Student) -> float:
            caution = random.Random(bot.id).choice((0, 2, 8))  # from a coin-flipper to a follower
            expert = luck.choices(experts, [(each.size or 0.5) ** caution for each in experts])[0]
            return expert.number if expert.says is None else expert.says

        return pick


def note_on(view: SeatView, price: float) -> str:
    """What a choice cost in the latest round, as it stands beside the choice's count."""
    if outcomes_of(view.history[:1]):
        return "wrong" if price else "right"
    cost = view.units.total(price, 1)
    return f"{cost} min" if view.units.minutes else f"cost {cost}"


def seen_by(db: Connection, game: Game, view: SeatView) -> Callable[[int | None], SeatView]:
    """For each choice in the latest round, the class's view as it is for a student who made it."""
    position = games.position_at(db, game, view.played)
    presenter = presenter_of(actions.referee_of(game), view.player)

    def seen(choice: int | None) -> SeatView:
        if view.latest is None:
            return view
        if choice is None:
            missed = f"{view.player.name.capitalize()} missed round {view.played}."
            return replace(view, history=[], sentence=missed)
        price = view.latest.choice_costs[choice]
        mine = replace(view.latest, choice=choice, paid=price, expected=price)
        return replace(view, history=[mine], sentence=presenter.happened(mine, position))

    return seen


def class_lines(db: Connection, game: Game, view: SeatView) -> list[charts.Line]:
    """The class's average against the best expert and each algorithm."""
    positions = charted_positions(db, game)
    algorithms = actions.referee_of(game).algorithms
    lines = [
        charts.Line(
            short_title(algorithm.title) + (", expected" if algorithm.randomized else ""),
            RIVAL_COLOURS.get(type(algorithm), "ink"),
            [(p.played, p.algorithms[name].expected) for p in positions],
            dashed=True,
        )
        for name, algorithm in algorithms.items()
        if game.played and view.explained
    ]
    lines.append(charts.Line(f"Best {view.noun}", "best", [(p.played, p.best) for p in positions]))
    lines.append(charts.Line("Class average", "learner", [(p.played, p.cost) for p in positions]))
    return [
        replace(line, points=[(at, view.units.value(total, int(at))) for at, total in line.points])
        for line in lines
    ]


def short_title(title: str) -> str:
    """The title, or its first word if it is too long for a chart.

    >>> short_title("Randomized Weighted Majority"), short_title("Follow the Leader")
    ('Randomized', 'Follow the Leader')
    """
    return title if len(title) <= 17 else title.split()[0]
