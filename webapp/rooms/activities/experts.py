"""The activity in which the students are the experts: see game.boards.panel."""

import math
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game import Learner
from game.adversaries.markets import MARKETS, PanelMarket
from game.boards.panel import LEVEL, mistakes_allowed, share_of_weight, vote_of
from game.learners import Multiplicative
from game.learners.weighted_majority import WeightedMajority
from game.levels import Level
from game.records import Numbers, Round
from game.vocabulary import BadField
from webapp.boards.cast import ADVISORS, face_of
from webapp.drawing import charts
from webapp.drawing.numbers import from_log
from webapp.rooms.activities.base import PhoneDrawer
from webapp.rooms.activities.of_level import LevelPlan
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.round_charts import charted_positions, race_chart
from webapp.rooms.activities.rounds import CrowdGame, RoundsState
from webapp.rooms.distribution import Ranking
from webapp.storage import games
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student

SEATS = 7  # on each side of the seesaw


class LatestCalls(RoundsState):
    callers: int = 0  # the guarantee's n: all who have ever called, even if since deleted
    split: tuple[int, ...] = ()  # how many made each call in the latest round
    seats: tuple[Numbers, ...] = ()  # the weights behind each of those calls


class Caller(BaseModel):
    """A student's calls. It counts the right ones, so a missed round needs no update."""

    played: int = 0
    right: int = 0
    good_tips: int = 0  # in the rounds played
    latest: dict[int, int] = {}  # the last call that counted, by its round


class SeesawSeat(NamedTuple):
    """A student on the seesaw, or a band of them. Faces go by seat, not by person."""

    number: int
    face: str
    says: int
    size: float
    breadth: float


class Seesaw(NamedTuple):
    """The part of a seat's view that the advisors' balance needs."""

    experts: list[SeesawSeat]
    choices: tuple[str, ...]
    odds: Numbers
    algorithm: Learner
    face: str


class PanelView(NamedTuple):
    level: Level
    status: str
    learner: Multiplicative
    played: int
    choices: tuple[str, ...]
    latest: Round | None
    split: tuple[int, ...]
    seesaw: Seesaw | None
    mistakes: float
    best: int | None  # of the students still here
    callers: int
    bound: float | None
    weight: str  # of all the students still here
    chart: Markup
    secret: str | None  # how the market worked, once the game is over


class Experts(CrowdGame[LatestCalls, Caller]):
    kind = "experts"
    state_shape, standing_shape = LatestCalls, Caller
    own_level = LEVEL
    asks = (*own_level.settings, "market")
    offer = own_level.title, "Weighted Majority runs over the class"

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> LevelPlan:
        plan, market = super().plan_in(fields), str(fields.get("market") or "tips")
        if market not in MARKETS:
            raise BadField(f"The market must be one of {', '.join(MARKETS)}.", "market")
        return LevelPlan(level=plan.level, setup=replace(plan.setup, script=market))

    @property
    def learner(self) -> WeightedMajority:
        return WeightedMajority(self.plan.setup.epsilon)

    def market(self, game: Game) -> PanelMarket:
        return PanelMarket(str(game.setup.script), game.seed)

    def mistakes(self, mine: Caller) -> int:
        return self.state.played - mine.right

    def advance(self, db: Connection, hands: int | None = None) -> None:
        game, new = self.game(db), Caller()
        number, market = game.played + 1, self.market(game)
        calls = self.chosen(db)
        callers = self.standings(db, self.students(db))
        newcomers = len(calls.keys() - callers.keys())
        mistakes = [self.mistakes(callers.get(student, new)) for student in calls]
        vote = vote_of(self.learner, mistakes, list(calls.values()))
        label = market.outcome(number, vote.call)
        for student, call in calls.items():
            was = callers.get(student, new)
            callers[student] = Caller(
                played=was.played + 1,
                right=was.right + int(call == label),
                good_tips=was.good_tips + int(market.tip(student, number) == label),
                latest={number: call},
            )
        self.save_standings(db, {student: callers[student] for student in calls})
        self.state = LatestCalls(
            played=number,
            callers=self.state.callers + newcomers,
            split=self.split_of(calls),
            seats=tuple(map(seated, vote.sides)),
        )
        fewest = min(map(self.mistakes, callers.values()), default=number)
        self.play(db, game, vote.moves(label, fewest))

    def outcome(self, mine: Caller) -> Outcome:
        return Outcome(mine.played, cost=self.mistakes(mine), score=self.mistakes(mine))

    @classmethod
    def starter(cls, given: Mapping[str, str]) -> Markup:
        markets = cls.macro("starter")(MARKETS, given)
        return markets + super().starter(given)

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        panel, nobody = self.standings(db, self.students(db)), Caller()
        everyone = [self.mistakes(each) for each in panel.values()]
        view, market = view_of(self, db, everyone, 190), self.market(self.game(db))
        ranking = Ranking(everyone)
        board, sidebar = self.macro("board")(view), self.macro("sidebar")(view)
        screen = self.phone_stencils(room, view, board, self.macro("buttons")(), sidebar, holes=3)
        number = self.now.open_round
        sentence = cache(partial(self.macro("sentence"), view))
        whisper = cache(self.macro("whisper"))

        @cache
        def standing(mistakes: int, has_called: bool) -> Markup:
            # Students with equal mistakes stand alike, so each standing is drawn once.
            others = list(everyone)
            if has_called:
                others.remove(mistakes)
            log_keep, lead = math.log1p(-view.learner.epsilon), min([mistakes, *others])
            return self.macro("standing")(
                view,
                mistakes,
                weight=from_log(mistakes * log_keep),
                share=share_of_weight(self.learner, mistakes, others) if view.played else None,
                breadth=math.exp((mistakes - lead) * log_keep / 2),
                place=ranking.place(mistakes) if has_called else None,
                among=len(panel),
            )

        def draw(student: Student, pick: float | None) -> Markup:
            mine = panel.get(student.id, nobody)
            tip = market.tip(student.id, number) if number else None
            return screen(pick)(
                standing(self.mistakes(mine), student.id in panel),
                "" if tip is None else whisper(tip, mine.good_tips, mine.played),
                sentence(mine.latest.get(view.played)),
            )

        return draw

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        mistakes = [self.mistakes(each) for each in self.standings(db, students).values()]
        return self.macro("projector")(view_of(self, db, mistakes, chart_height=180))

    def api_round(self, played: Round) -> dict[str, object]:
        return {"outcome": played.label, "vote": played.choice}

    def api_standing(self, db: Connection, student: Student) -> dict[str, object]:
        number = self.now.open_round
        mistakes = self.mistakes(self.standing_of(db, student))
        return {
            "tip": number and self.market(self.game(db)).tip(student.id, number),
            "mistakes": mistakes,
            "weight": (1 - self.plan.setup.epsilon) ** mistakes,
        }

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        game = self.game(db)
        market, number = self.market(game), game.played + 1

        def pick(bot: Student) -> float:
            tip = market.tip(bot.id, number)
            return luck.randrange(2) if tip is None else tip

        return pick


def seated(weights: Numbers) -> Numbers:
    """The weight in each seat, where a large side shares the seats out evenly by rank."""
    return tuple(float(band.sum()) for band in np.array_split(weights, SEATS) if band.size)


def seesaw_of(activity: Experts, latest: Round) -> Seesaw:
    state, learner = activity.state, activity.learner
    heaviest = max(weight for side in state.seats for weight in side)
    weights: list[SeesawSeat] = []
    for says, side in enumerate(state.seats):
        for weight in side:
            number, size = len(weights), weight / heaviest
            face = ADVISORS[number % len(ADVISORS)].lower()
            weights.append(SeesawSeat(number, face, says, size, math.sqrt(size)))
    return Seesaw(weights, activity.choices, latest.odds, learner, face_of(learner, latest.paid))


def chart_of(db: Connection, game: Game, best: int | None, height: int) -> Markup:
    """The mistakes of the two votes, and of the best student, who now has made `best`."""
    positions = charted_positions(db, game)
    lines = [
        charts.Line(
            "Head count", "violet", [(p.played, p.totals[0]) for p in positions], dashed=True
        )
    ]
    if best is not None:
        points = [(p.played, p.best) for p in positions[:-1]]
        lines.append(charts.Line("Best student", "best", [*points, (game.played, best)]))
    lines.append(charts.Line("Weighted vote", "learner", [(p.played, p.cost) for p in positions]))
    return race_chart(lines, game, height)


def view_of(activity: Experts, db: Connection, mistakes: list[int], chart_height: int) -> PanelView:
    """The game, for a panel whose members have made these numbers of mistakes."""
    game, state, learner = activity.game(db), activity.state, activity.learner
    latest = games.latest_round(db, game)
    best = min(mistakes, default=None)
    return PanelView(
        level=activity.level,
        status=activity.now.status,
        learner=learner,
        played=state.played,
        choices=activity.choices,
        latest=latest,
        split=state.split,
        seesaw=seesaw_of(activity, latest) if latest and any(state.split) else None,
        mistakes=game.cost,
        best=best,
        callers=state.callers,
        bound=mistakes_allowed(learner, state.callers, mistakes) if mistakes else None,
        weight=from_log(learner.log_total(np.array(mistakes, dtype=float))) if mistakes else "",
        chart=chart_of(db, game, best, chart_height),
        secret=MARKETS[activity.market(game).kind].secret if game.over else None,
    )
