"""The students call the market, and Weighted Majority runs over them: see game.boards.panel."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from pydantic import BaseModel
from sqlalchemy import Connection

from game.adversaries.markets import MARKETS, PanelMarket
from game.boards import panel
from game.boards.panel import vote_of
from game.learners.weighted_majority import WeightedMajority
from game.records import Numbers
from game.vocabulary import BadField
from webapp.rooms.activities.flow import LevelPlan
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.rounds import CrowdGame, RoundResults, RoundsState
from webapp.storage.games import Game

SEATS = 7  # on each side of the seesaw


class Calls(RoundsState):
    callers: int = 0  # the guarantee's n: all who have ever called, even if since deleted
    split: tuple[int, ...] = ()  # how many made each call in the latest round
    seats: tuple[Numbers, ...] = ()  # the weights behind each of those calls


class Caller(BaseModel):
    """It counts right calls rather than mistakes, so a missed round needs no update."""

    played: int = 0
    right: int = 0
    good_tips: int = 0  # in the rounds played
    latest: dict[int, int] = {}  # the last call that counted, by its round


class Experts(CrowdGame[Calls, Caller]):
    kind = "experts"
    state_shape, standing_shape = Calls, Caller
    own_level = panel.LEVEL
    asks = (*own_level.settings, "market")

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
        callers = self.standings_present(db)
        newcomers = len(calls.keys() - callers.keys())
        mistakes = [self.mistakes(callers.get(student, new)) for student in calls]
        vote = vote_of(self.learner, mistakes, list(calls.values()))
        label = market.outcome(number, vote.call)
        for student, call in calls.items():
            was = callers.get(student, new)
            callers[student] = Caller(
                played=was.played + 1,
                right=was.right + (call == label),
                good_tips=was.good_tips + (market.tip(student, number) == label),
                latest={number: call},
            )
        self.save_standings(db, {student: callers[student] for student in calls})
        self.state = Calls(
            played=number,
            callers=self.state.callers + newcomers,
            split=self.split_of(calls),
            seats=tuple(map(seated, vote.sides)),
        )
        fewest = min(map(self.mistakes, callers.values()), default=number)
        self.play(db, game, vote.moves(label, fewest))


def seated(weights: Numbers) -> Numbers:
    """The weight in each seat, where a large side shares the seats out evenly by rank."""
    return tuple(float(band.sum()) for band in np.array_split(weights, SEATS) if band.size)


class ExpertsResults(RoundResults[Experts, Caller]):
    def outcome(self, mine: Caller) -> Outcome:
        return Outcome(
            mine.played, cost=self.activity.mistakes(mine), score=self.activity.mistakes(mine)
        )
