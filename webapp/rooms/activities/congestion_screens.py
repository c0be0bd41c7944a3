"""What the phones and the projector show when the students are the traffic."""

import random
from collections.abc import Callable
from functools import cache, partial
from statistics import fmean
from typing import NamedTuple

from markupsafe import Markup
from sqlalchemy import Connection

from game.boards.congestion import (
    Counts,
    DriverTotals,
    Town,
    cars_in,
    costs_faced,
    costs_of,
    equilibrium,
    is_equilibrium,
)
from game.learners import Multiplicative
from game.levels import Level
from game.records import Numbers, Round
from webapp.boards.units import Units
from webapp.drawing import charts
from webapp.drawing.numbers import percent
from webapp.rooms.activities.congestion import TWINS, Commuter, Congestion
from webapp.rooms.activities.round_charts import CHART_ROUNDS, rounds_across
from webapp.rooms.activities.rounds import RoundScreens
from webapp.rooms.activities.screens import PhoneDrawer
from webapp.rooms.distribution import Ranking
from webapp.storage import games
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student

ROAD_COLOURS = ("violet", "gold", "rose", "ink")
ONE_CAR = 0.1  # the lightest traffic that the map draws


class Traffic(NamedTuple):
    """One of the two towns, after the latest round."""

    counts: Counts
    costs: Numbers | None
    settled: bool  # nobody could have gained by switching alone
    regret: float | None  # the drivers' average
    chart: Markup | None

    @property
    def crowding(self) -> Numbers | None:
        """Each road's share of the cars, for the map. A road with any driver is not drawn empty."""
        cars = sum(self.counts)
        return tuple(count and max(count / cars, ONE_CAR) for count in self.counts) or None


class TownsView(NamedTuple):
    level: Level
    status: str
    learner: Multiplicative
    units: Units
    played: int
    names: tuple[str, ...]
    ranges: list[tuple[float, float]]  # each road's cost, empty and full
    equilibrium: Counts  # for as many cars as drove in the latest round
    people: Traffic
    bots: Traffic


def cars_by_day(db: Connection, game: Game) -> dict[int, Counts]:
    """For the charted days on which anybody drove."""
    days = [each for each, _ in games.thinned(db, game, CHART_ROUNDS) if each]
    return {day.number: cars_in(day) for day in days if any(cars_in(day))}


def share_lines(
    town: Town, names: tuple[str, ...], days: dict[int, Counts]
) -> tuple[list[charts.Line], str]:
    """Each road's share of the cars, with its equilibrium share dashed; and the same in words."""
    balanced = {day: equilibrium(town, sum(counts)) for day, counts in days.items()}
    lines: list[charts.Line] = []
    words = []
    for road, (name, colour) in enumerate(zip(names, ROAD_COLOURS, strict=False)):
        driven, level = (
            [(day, counts[road] / sum(counts)) for day, counts in each.items()]
            for each in (days, balanced)
        )
        label = f"{name} {percent(driven[-1][1])}"
        # Starting at the axis makes it a line even after a single day.
        lines.insert(0, charts.Line("", colour, [(0, level[0][1]), *level], dashed=True))
        lines.append(charts.Line(label, colour, driven))
        words.append(f"{label}, against {percent(level[-1][1])} at equilibrium.")
    return lines, " ".join(words)


def view_of(
    activity: Congestion, db: Connection, commuters: dict[str, Commuter], chart_height: int
) -> TownsView:
    game, town = activity.game(db), activity.town
    cars = {who: cars_by_day(db, activity.game(db, who)) for who in ("", TWINS)}
    charted = {who: share_lines(town, activity.choices, cars[who]) for who in cars if cars[who]}
    # One scale for both towns, so that they can be compared by eye.
    shares = [share for lines, _ in charted.values() for line in lines for _, share in line.points]
    top = max([0.5, *shares])
    upward = charts.Axis(0, top, ticks=[tick for tick in (0, 0.5, 1) if tick <= top], write=percent)

    def traffic(whose: str, drivers: list[DriverTotals]) -> Traffic:
        counts, chart = cars[whose].get(game.played, (0,) * len(town) if game.played else ()), None
        if charted:
            lines, summary = charted[whose]
            chart = charts.line_chart(lines, rounds_across(game), upward, summary, chart_height)
        return Traffic(
            counts,
            costs=costs_of(town, counts) if counts else None,
            settled=any(counts) and is_equilibrium(town, counts),
            regret=fmean(each.regret for each in drivers) if drivers else None,
            chart=chart,
        )

    people = traffic("", [each.own for each in commuters.values()])
    return TownsView(
        level=activity.level,
        status=activity.now.status,
        learner=activity.learner,
        units=activity.presenter.units,
        played=game.played,
        names=activity.choices,
        ranges=[(road.cost(0, 1), road.cost(1, 1)) for road in town],
        equilibrium=equilibrium(town, sum(people.counts)),
        people=people,
        bots=traffic(TWINS, [each.twin for each in commuters.values()]),
    )


class CongestionScreens(RoundScreens[Congestion]):
    offer = Congestion.own_level.title, "A road slows as the class crowds onto it"

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        activity = self.activity
        commuters, nobody = activity.standings_present(db), Commuter()
        view = view_of(activity, db, commuters, 150)
        ranking = Ranking(map(activity.score, commuters.values()))
        buttons, sidebar = self.macro("buttons")(view), self.macro("sidebar")(view)
        screen = self.phone_stencils(room, view, buttons, sidebar, holes=4)
        board, is_over = cache(partial(self.macro("board"), view)), not activity.now.open_round
        standing, ending = self.macro("standing"), self.macro("ending")

        @cache
        def sentence(road: int | None) -> Markup:
            faced = None if road is None else costs_faced(activity.town, view.people.counts, road)
            return self.macro("sentence")(view, road, faced)

        def draw(student: Student, pick: float | None) -> Markup:
            mine = commuters.get(student.id, nobody)
            road = mine.latest.get(view.played)
            place = ranking.place(activity.score(mine)) if mine.own.days else None
            return screen(pick)(
                standing(view, mine.own, mine.twin, place, len(commuters)),
                board(road),
                sentence(road),
                ending(view, mine.own, mine.twin) if is_over else "",
            )

        return draw

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        view = view_of(self.activity, db, self.activity.standings(db, students), chart_height=118)
        return self.macro("projector")(view)

    def api_round(self, played: Round) -> dict[str, object]:
        return {"costs": played.costs, "shares": played.odds}

    def api_standing(self, db: Connection, student: Student) -> dict[str, object]:
        town, own = self.activity.town, self.activity.standing_of(db, student).own
        return {
            "experts": self.activity.choices,
            "roads": [{"empty": road.cost(0, 1), "full": road.cost(1, 1)} for road in town],
            "totals": own.totals or (0,) * len(town),
            "regret": own.regret,
        }

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        """Unlike the twins, rehearsal bots act as people do: some chase yesterday's best road."""
        game, roads = self.activity.game(db), range(len(self.activity.town))
        latest = games.latest_round(db, game)
        taken = self.activity.chosen(db, game.played)

        def pick(bot: Student) -> float:
            if latest is None or bot.id not in taken:
                return luck.choices(roads, [1 / road.empty**2 for road in self.activity.town])[0]
            envy = latest.costs[taken[bot.id]] - min(latest.costs)
            return latest.costs.index(min(latest.costs)) if luck.random() < envy else taken[bot.id]

        return pick
