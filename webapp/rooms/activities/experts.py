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
from game.learners.weighted_majority import WeightedMajority
from game.records import Numbers, Round
from webapp.boards.cast import ADVISORS, face_of
from webapp.drawing import charts
from webapp.drawing.numbers import from_log
from webapp.rooms.activities.base import MenuItem, PhoneDrawer, one_of
from webapp.rooms.activities.of_level import LevelPlan
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.round_charts import charted_positions, race_chart
from webapp.rooms.activities.rounds import CrowdGame, RoundsState
from webapp.rooms.distribution import Ranking
from webapp.storage import games
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student

SEATS = 7  # on each side of the seesaw


class MarketAsked(BaseModel):
    market: str = "tips"


class LatestCalls(RoundsState):
    callers: int = 0  # the guarantee's n: all who have ever called, even if since deleted
    seats: tuple[Numbers, ...] = ()  # the weights behind each call in the latest round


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


class Experts(CrowdGame[LatestCalls, Caller]):
    kind = "experts"
    state_shape, standing_shape = LatestCalls, Caller
    own_level = LEVEL
    form_shape = MarketAsked
    offer = own_level.title, "Weighted Majority runs over the class"

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> LevelPlan:
        plan = super().plan_in(fields)
        market = one_of(MARKETS, "market", fields.get("market") or "tips")
        return LevelPlan(level=plan.level, setup=replace(plan.setup, script=market))

    @classmethod
    def menus(cls) -> dict[str, list[MenuItem]]:
        return {"market": [MenuItem(name, each.title) for name, each in MARKETS.items()]}

    @property
    def learner(self) -> WeightedMajority:
        return WeightedMajority(self.plan.setup.epsilon)

    def market(self, game: Game) -> PanelMarket:
        return PanelMarket(str(game.setup.script), game.seed)

    def mistakes(self, mine: Caller) -> int:
        return self.state.played - mine.right

    def settle(
        self, db: Connection, chosen: dict[str, int], before: dict[str, Caller], hands: int | None
    ) -> dict[str, Caller]:
        game, after = self.game(db), {}
        number, market = game.played + 1, self.market(game)
        self.state.callers += len(chosen.keys() - before.keys())
        mistakes = [self.mistakes(before[student]) for student in chosen]
        vote = vote_of(self.learner, mistakes, list(chosen.values()))
        label = market.outcome(number, vote.call)
        for student, call in chosen.items():
            was = before[student]
            after[student] = Caller(
                played=was.played + 1,
                right=was.right + int(call == label),
                good_tips=was.good_tips + int(market.tip(student, number) == label),
                latest={number: call},
            )
        self.state.seats = tuple(map(seated, vote.sides))
        most_right = max((each.right for each in (before | after).values()), default=0)
        self.play(db, game, vote.moves(label, number - most_right))
        return after

    def outcome(self, mine: Caller) -> Outcome:
        mistakes = self.mistakes(mine)
        return Outcome(mine.played, mistakes, score=mistakes, merit=mistakes)

    def facts(self, db: Connection, standings: dict[str, Caller]) -> dict[str, object]:
        game, state, learner = self.game(db), self.state, self.learner
        latest, mistakes = games.latest_round(db, game), [*map(self.mistakes, standings.values())]
        best = min(mistakes, default=None)
        return {
            "epsilon": learner.epsilon,
            "latest": latest,
            "seesaw": latest and any(state.split) and seesaw_of(self, latest),
            "cost": game.cost,
            "best": best,
            "among": len(standings),
            "callers": state.callers,
            "bound": mistakes and mistakes_allowed(learner, state.callers, mistakes),
            "total_weight": mistakes and from_log(learner.log_total(np.array(mistakes, float))),
            "chart": partial(race_chart, lines_of(db, game, best), game),
            "secret": game.over and MARKETS[self.market(game).kind].secret,
        }

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        panel, screens, phone = self.phone_parts(db, room)
        everyone, nobody = [self.mistakes(each) for each in panel.values()], Caller()
        ranking, market, number = Ranking(everyone), self.market(self.game(db)), self.now.open_round

        @cache
        def standing(mistakes: int, has_called: bool) -> Markup:
            others = list(everyone)
            if has_called:
                others.remove(mistakes)
            log_keep, lead = math.log1p(-self.learner.epsilon), min([mistakes, *others])
            return screens.standing(
                mistakes,
                weight=from_log(mistakes * log_keep),
                share=share_of_weight(self.learner, mistakes, others),
                breadth=math.exp((mistakes - lead) * log_keep / 2),
                number=has_called and ranking.place(mistakes),
            )

        def draw(student: Student, pick: float | None) -> Markup:
            mine = panel.get(student.id, nobody)
            tip = number and market.tip(student.id, number)
            return phone(pick, mine.latest.get(self.state.played))(
                standing(self.mistakes(mine), student.id in panel),
                "" if tip is None else screens.whisper(tip, mine.good_tips, mine.played),
            )

        return draw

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


def lines_of(db: Connection, game: Game, best: int | None) -> list[charts.Line]:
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
    return lines
