"""What the phones and the projector show when the students are the experts."""

import math
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from sqlalchemy import Connection

from game import Learner
from game.adversaries.markets import MARKETS
from game.boards.panel import mistakes_allowed, share_of_weight
from game.learners import Multiplicative
from game.levels import Level
from game.records import Numbers, Round
from webapp.boards.cast import ADVISORS, face_of
from webapp.drawing import charts
from webapp.drawing.numbers import from_log
from webapp.rooms.activities.experts import Caller, Experts
from webapp.rooms.activities.round_charts import charted_positions, race_chart
from webapp.rooms.activities.rounds import RoundScreens
from webapp.rooms.activities.screens import PhoneDrawer
from webapp.rooms.distribution import Ranking
from webapp.storage import games
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student
from webapp.web.pages import macro


class Weight(NamedTuple):
    """A student on the seesaw, or a band of them. Faces go by seat, not by person."""

    number: int
    face: str
    says: int
    size: float
    breadth: float


class Seesaw(NamedTuple):
    """As much of a view as the advisors' balance draws."""

    experts: list[Weight]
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


def seesaw_of(activity: Experts, latest: Round) -> Seesaw:
    state, learner = activity.state, activity.learner
    heaviest = max(weight for side in state.seats for weight in side)
    weights: list[Weight] = []
    for says, side in enumerate(state.seats):
        for weight in side:
            number, size = len(weights), weight / heaviest
            face = ADVISORS[number % len(ADVISORS)].lower()
            weights.append(Weight(number, face, says, size, math.sqrt(size)))
    return Seesaw(weights, activity.choices, latest.odds, learner, face_of(learner, latest.paid))


def chart_of(
    activity: Experts, db: Connection, game: Game, best: int | None, height: int
) -> Markup:
    *earlier, now = charted_positions(db, game)
    positions = [*earlier, now if best is None else replace(now, best=best)]
    heads = [(p.played, p.totals[0]) for p in positions]
    lines = [
        charts.Line("Head count", "violet", heads, dashed=True),
        charts.Line("Weighted vote", "learner", [(p.played, p.cost) for p in positions]),
    ]
    if best is not None:
        lines.insert(
            1, charts.Line("Best student", "best", [(p.played, p.best) for p in positions])
        )
    return race_chart(lines, game, height)


def view_of(
    activity: Experts, db: Connection, panel: dict[str, Caller], chart_height: int
) -> PanelView:
    game, state, learner = activity.game(db), activity.state, activity.learner
    latest = games.latest_round(db, game)
    mistakes = list(map(activity.mistakes, panel.values()))
    best = min(mistakes, default=None)
    return PanelView(
        level=activity.level,
        status=activity.now.status,
        learner=activity.learner,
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
        chart=chart_of(activity, db, game, best, chart_height),
        secret=MARKETS[activity.market(game).kind].secret if game.over else None,
    )


class ExpertsScreens(RoundScreens[Experts]):
    offer = Experts.own_level.title, "Weighted Majority runs over the class"

    @classmethod
    def starter(cls, flow: type[Experts], given: Mapping[str, str]) -> Markup:
        markets = macro("rooms/activities/experts.html", "starter")(MARKETS, given)
        return markets + super().starter(flow, given)

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        activity = self.activity
        panel, nobody = activity.standings_present(db), Caller()
        view, market = view_of(activity, db, panel, 190), activity.market(activity.game(db))
        everyone = [activity.mistakes(each) for each in panel.values()]
        ranking = Ranking(everyone)
        board, sidebar = self.macro("board")(view), self.macro("sidebar")(view)
        screen = self.phone_stencils(room, view, board, self.macro("buttons")(), sidebar, holes=3)
        number = activity.now.open_round
        sentence = cache(partial(self.macro("sentence"), view))
        whisper = cache(self.macro("whisper"))

        @cache
        def standing(mistakes: int, has_called: bool) -> Markup:
            """Students with equal mistakes stand alike, so each standing is drawn once."""
            others = list(everyone)
            if has_called:
                others.remove(mistakes)
            log_keep, lead = math.log1p(-view.learner.epsilon), min([mistakes, *others])
            return self.macro("standing")(
                view,
                mistakes,
                weight=from_log(mistakes * log_keep),
                share=share_of_weight(activity.learner, mistakes, others) if view.played else None,
                breadth=math.exp((mistakes - lead) * log_keep / 2),
                place=ranking.place(mistakes) if has_called else None,
                among=len(panel),
            )

        def draw(student: Student, pick: float | None) -> Markup:
            mine = panel.get(student.id, nobody)
            tip = market.tip(student.id, number) if number else None
            return screen(pick)(
                standing(activity.mistakes(mine), student.id in panel),
                "" if tip is None else whisper(tip, mine.good_tips, mine.played),
                sentence(mine.latest.get(view.played)),
            )

        return draw

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        view = view_of(self.activity, db, self.activity.standings(db, students), chart_height=180)
        return self.macro("projector")(view)

    def api_round(self, played: Round) -> dict[str, object]:
        return {"outcome": played.label, "vote": played.choice}

    def api_standing(self, db: Connection, student: Student) -> dict[str, object]:
        activity, number = self.activity, self.activity.now.open_round
        mistakes = activity.mistakes(activity.standing_of(db, student))
        return {
            "tip": number and activity.market(activity.game(db)).tip(student.id, number),
            "mistakes": mistakes,
            "weight": (1 - activity.plan.setup.epsilon) ** mistakes,
        }

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        game = self.activity.game(db)
        market, number = self.activity.market(game), game.played + 1

        def pick(bot: Student) -> float:
            tip = market.tip(bot.id, number)
            return luck.randrange(2) if tip is None else tip

        return pick
