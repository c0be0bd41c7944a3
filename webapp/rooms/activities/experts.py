"""The activity in which the students are the experts: see game.boards.panel."""

import math
import random
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from markupsafe import Markup
from pydantic import BaseModel
from werkzeug.utils import cached_property

from game.adversaries.markets import MARKETS, PanelMarket
from game.boards.panel import LEVEL, mistakes_allowed, share_of_weight, vote_of
from game.learners.weighted_majority import WeightedMajority
from game.records import Numbers, Round
from webapp.boards.cast import ADVISORS, face_of
from webapp.drawing.numbers import from_log
from webapp.rooms.activities.of_level import LevelPlan
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.rounds import RoundByRound, RoundsState
from webapp.rooms.activities.screens import Screens
from webapp.storage import games
from webapp.storage.schema import Student

SEATS = 7  # on each side of the seesaw
MARKET_MENU = {"market": {name: (each.title, "") for name, each in MARKETS.items()}}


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


class Experts(RoundByRound[Caller]):
    state: LatestCalls
    kind = "experts"
    offer = LEVEL.title, "Weighted Majority runs over the class"
    nobody = Caller()
    own_level = LEVEL
    form_shape, options = MarketAsked, MARKET_MENU

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> LevelPlan:
        plan = super().plan_in(fields)
        plan.setup = replace(plan.setup, script=str(fields.get("market") or "tips"))
        return plan

    @property
    def learner(self) -> WeightedMajority:
        return WeightedMajority(self.plan.setup.epsilon)

    @cached_property
    def market(self) -> PanelMarket:
        return PanelMarket(str(self.game.setup.script), self.game.seed)

    def tip(self, who: str) -> int | None:
        return None if self.game.over else self.market.tip(who, self.state.played + 1)

    def mistakes(self, mine: Caller) -> int:
        return self.state.played - mine.right

    def settle(self, chosen: dict[str, int], hands: int | None) -> dict[str, Caller]:
        number, after = self.state.played + 1, {}
        self.state.callers += len(chosen.keys() - self.standings.keys())
        mistakes = [self.mistakes(self.mine(who)) for who in chosen]
        vote = vote_of(self.learner, mistakes, list(chosen.values()))
        label = self.market.outcome(number, vote.call)
        for who, call in chosen.items():
            was = self.mine(who)
            after[who] = Caller(
                played=was.played + 1,
                right=was.right + (call == label),
                good_tips=was.good_tips + (self.tip(who) == label),
            )
        self.state.seats = tuple(map(seated, vote.sides))
        most_right = max((each.right for each in (self.standings | after).values()), default=0)
        self.play(self.game, **vote.moves(label, number - most_right))
        return after

    def outcome(self, mine: Caller) -> Outcome:
        mistakes = self.mistakes(mine)
        return Outcome(mine.played, mistakes, score=mistakes, merit=mistakes)

    def shown(self) -> Screens:
        game, learner = self.game, self.learner
        everyone = [*map(self.mistakes, self.standings.values())]
        best = min(everyone, default=0)
        latest = games.rounds_of(self.db, game, game.played)[0] if game.played else None
        lines = [
            self.line("Head count", "violet", lambda at: at.totals[0], dashed=True),
            self.line(
                "Best student", "best", lambda at: best if at.played == game.played else at.best
            ),
            self.line("Weighted vote", "learner", lambda at: at.cost),
        ]

        def weigh(mistakes: int, has_called: bool) -> tuple[str, float, float]:
            """A student's weight, its share of all the weight, and the breadth of their picture."""
            others, log_keep = list(everyone), math.log1p(-learner.epsilon)
            if has_called:
                others.remove(mistakes)
            breadth = math.exp((mistakes - min([mistakes, *others])) * log_keep / 2)
            return (
                from_log(mistakes * log_keep),
                share_of_weight(learner, mistakes, others),
                breadth,
            )

        return self.screens(
            epsilon=learner.epsilon,
            latest=latest,
            seesaw=latest and any(self.state.split) and self.seesaw(latest),
            weigh=weigh,
            cost=game.cost,
            best=best if everyone else None,
            callers=self.state.callers,
            bound=everyone and mistakes_allowed(learner, self.state.callers, everyone),
            total_weight=everyone and from_log(learner.log_total(np.array(everyone, float))),
            chart=self.race(*lines if everyone else lines[::2]),
            secret=game.over and MARKETS[self.market.kind].secret,
        )

    def seesaw(self, latest: Round) -> dict[str, object]:
        """The part of a seat's view that the advisors' balance needs. Faces go by seat."""
        seats = [(says, weight) for says, side in enumerate(self.state.seats) for weight in side]
        heaviest = max(weight for _, weight in seats)
        experts = [
            {
                "number": number,
                "face": ADVISORS[number % len(ADVISORS)].lower(),
                "says": says,
                "size": weight / heaviest,
                "breadth": math.sqrt(weight / heaviest),
            }
            for number, (says, weight) in enumerate(seats)
        ]
        return {
            "experts": experts,
            "call": self.choices[latest.choice],
            "algorithm": self.learner,
            "face": face_of(self.learner, latest.paid),
        }

    def holes(self, screens: Screens, who: str, mine: Caller) -> list[Markup]:
        tip = self.tip(who)
        whisper = Markup() if tip is None else screens.whisper(tip, mine.good_tips, mine.played)
        return [screens.standing(self.place(who), self.mistakes(mine)), whisper]

    def api_round(self, played: Round) -> dict[str, object]:
        return {"outcome": played.label, "vote": played.choice}

    def api_standing(self, student: Student) -> dict[str, object]:
        mistakes = self.mistakes(self.standing_of(student))
        weight = (1 - self.plan.setup.epsilon) ** mistakes
        return {"tip": self.tip(student.id), "mistakes": mistakes, "weight": weight}

    def bot_pick(self, bot: Student) -> float:
        tip = self.tip(bot.id)
        return random.randrange(2) if tip is None else tip


def seated(weights: Numbers) -> Numbers:
    """The weight in each seat, where a large side shares the seats out evenly by rank."""
    return tuple(float(band.sum()) for band in np.array_split(weights, SEATS) if band.size)
