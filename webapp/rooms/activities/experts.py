"""The students call the market, and Weighted Majority runs over them: see game.crowds.panel."""

import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game import WeightedMajority
from game.crowds.markets import MARKETS, Market
from game.crowds.panel import vote_of
from game.levels import Level
from game.records import Numbers, Position, Round, Setup, Tally
from game.vocabulary import BadField
from webapp.rooms.activities import experts_screens as screens
from webapp.rooms.activities.base import Outcome, PhoneDrawer
from webapp.rooms.activities.levelled import LevelPlan
from webapp.rooms.activities.rounds import CrowdGame, Played
from webapp.storage import games, rooms
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student

SEATS = 7  # on each side of the seesaw


class Panel(Played):
    callers: int = 0  # the guarantee's n: all who have ever called, even if since deleted
    split: tuple[int, ...] = ()  # how many made each call in the latest round
    seats: tuple[Numbers, ...] = ()  # the weights behind each of those calls


class Caller(BaseModel):
    """It counts right calls rather than mistakes, so a missed round needs no update."""

    played: int = 0
    right: int = 0
    good_tips: int = 0  # in the rounds played
    latest: dict[int, int] = {}  # the last call that counted, by its round


class Experts(CrowdGame[Panel, Caller]):
    kind = "experts"
    state_shape, standing_shape = Panel, Caller
    offer = "You are the experts", "Weighted Majority runs over the class"
    own_level = Level(
        kind,
        "crowd",
        offer[0],
        "Call the market. Weighted Majority listens to you all, and remembers who was wrong.",
        Setup("market", WeightedMajority.name, experts=0, rounds=12, script="tips"),
        settings=("rounds", "epsilon"),
    )
    asks = (*own_level.settings, "market")

    @classmethod
    def plan_in(cls, fields: Mapping[str, Any]) -> LevelPlan:
        plan, market = super().plan_in(fields), str(fields.get("market") or "tips")
        if market not in MARKETS:
            raise BadField(f"The market must be one of {', '.join(MARKETS)}.", "market")
        return LevelPlan(level=plan.level, setup=replace(plan.setup, script=market))

    @classmethod
    def starter(cls, given: Mapping[str, Any]) -> Markup:
        return cls.macro("starter")(MARKETS, given) + super().starter(given)

    @property
    def learner(self) -> WeightedMajority:
        return WeightedMajority(self.plan.setup.epsilon)

    def market(self, game: Game) -> Market:
        return Market(str(game.setup.script), game.seed)

    def mistakes(self, mine: Caller) -> int:
        return self.state.played - mine.right

    def advance(self, db: Connection, hands: int | None = None) -> None:
        game, new = self.game(db), Caller()
        number, market = game.played + 1, self.market(game)
        calls = self.chosen(db, number)
        panel = self.standings(db, rooms.students_of(db, self.row.room, removed=False))
        newcomers = len(calls.keys() - panel.keys())
        mistakes = [self.mistakes(panel.get(student, new)) for student in calls]
        vote = vote_of(self.learner, mistakes, list(calls.values()))
        label = market.outcome(number, vote.call)
        for student, call in calls.items():
            was = panel.get(student, new)
            panel[student] = Caller(
                played=was.played + 1,
                right=was.right + (call == label),
                good_tips=was.good_tips + (market.tip(student, number) == label),
                latest={number: call},
            )
        self.save_standings(db, {student: panel[student] for student in calls})
        self.state = Panel(
            played=number,
            callers=self.state.callers + newcomers,
            split=self.split_of(calls),
            seats=tuple(map(seated, vote.sides)),
        )
        wrong, odds = float(vote.call != label), (1.0 - vote.call, float(vote.call))
        heads = screens.head_count_mistakes(games.position_at(db, game, game.played))
        after = Position(
            totals=(),
            algorithms={screens.HEAD_COUNT: Tally((), heads + (vote.head_count != label))},
            played=number,
            cost=game.cost + wrong,
            paid=game.cost + wrong,
            best=min(map(self.mistakes, panel.values()), default=number),
            over=self.open_round is None,
        )
        games.append(db, game, Round(number, None, label, (), odds, vote.call, wrong, wrong), after)

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        market, number = self.market(self.game(db)), self.state.played + 1

        def pick(bot: Student) -> float:
            tip = market.tip(bot.id, number)
            return luck.randrange(2) if tip is None else tip

        return pick

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        return screens.phones(self, db, room)

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        view = screens.view_of(self, db, self.standings(db, students), chart_height=180)
        return self.macro("projector")(view)

    def outcome(self, mine: Caller) -> Outcome:
        return Outcome(mine.played, cost=self.mistakes(mine), score=self.mistakes(mine))

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, Any]:
        def told(played: Round) -> dict[str, Any]:
            return {"outcome": played.label, "vote": played.choice}

        mistakes = self.mistakes(self.standings(db, [student]).get(student.id, Caller()))
        number = self.open_round
        return self.api_rounds(db, student, since, told) | {
            "tip": number and self.market(self.game(db)).tip(student.id, number),
            "mistakes": mistakes,
            "weight": (1 - self.plan.setup.epsilon) ** mistakes,
        }


def seated(weights: Numbers) -> Numbers:
    """The weight in each seat, where a large side shares the seats out evenly by rank."""
    return tuple(float(band.sum()) for band in np.array_split(weights, SEATS) if band.size)
