"""The activity in which the students are the traffic: see game.boards.congestion.

Each has a bot twin, which drives in a copy of the town on exactly the days that they do. So the
two towns always have the same number of cars, however people come and go.
"""

import random
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import NamedTuple

from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game.boards import congestion
from game.boards.congestion import (
    ROADS,
    Counts,
    DriverTotals,
    Town,
    cars_in,
    costs_faced,
    costs_of,
    drive,
    equilibrium,
    is_equilibrium,
    moves_of,
    roads_drawn,
)
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.records import Numbers, Round
from game.vocabulary import DECIMALS
from webapp.drawing import charts
from webapp.drawing.numbers import percent
from webapp.play import actions
from webapp.rooms.activities.base import PhoneDrawer
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.round_charts import CHART_ROUNDS, rounds_across
from webapp.rooms.activities.rounds import CrowdGame, RoundsState
from webapp.rooms.distribution import Ranking
from webapp.storage import games
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student

TWINS = "twins"  # the entrant of their game


class Days(RoundsState):
    worst: float = 0  # the total of each day's slowest road


class Commuter(BaseModel):
    own: DriverTotals = DriverTotals()
    twin: DriverTotals = DriverTotals()
    saved: float = 0  # against the slowest road, on the days driven
    latest: dict[int, int] = {}  # the last road driven, by its round


ROAD_COLOURS = ("violet", "gold", "rose", "ink")
ONE_CAR = 0.1  # the lightest traffic that the map draws


class TownTraffic(NamedTuple):
    """One of the two towns, after the latest round."""

    counts: Counts
    costs: Numbers | None
    settled: bool  # nobody could have gained by switching alone
    regret: float | None  # the drivers' average
    chart: Callable[[int], Markup] | None  # given its height

    @property
    def crowding(self) -> Numbers | None:
        """Each road's share of the cars, for the map. A road with any driver is not drawn empty."""
        cars = sum(self.counts)
        shares = tuple(max(count / cars, ONE_CAR) if count else 0 for count in self.counts)
        return shares or None


class Congestion(CrowdGame[Days, Commuter]):
    kind = "congestion"
    state_shape, standing_shape = Days, Commuter
    own_level = congestion.LEVEL
    offer = own_level.title, "A road slows as the class crowds onto it"

    @property
    def town(self) -> Town:
        return ROADS[: self.plan.setup.experts]

    def begin(self, db: Connection, entrant: str = "") -> None:
        for each in (entrant, TWINS):
            super().begin(db, each)

    def settle(
        self, db: Connection, chosen: dict[str, int], before: dict[str, Commuter], hands: int | None
    ) -> dict[str, Commuter]:
        game, town = self.game(db), self.town
        drivers, roads = [before[student] for student in chosen], list(chosen.values())
        counts, totals = drive(town, [each.own for each in drivers], roads)
        twins = [each.twin for each in drivers]
        learner = RandomizedWeightedMajority(self.plan.setup.epsilon)
        bots, twins = drive(town, twins, roads_drawn(town, learner, twins, actions.chance))
        costs = self.play(db, game, moves_of(counts)).costs
        self.play(db, self.game(db, TWINS), moves_of(bots))
        self.state.worst += max(costs)
        return {
            student: Commuter(
                own=own,
                twin=twin,
                saved=before[student].saved + max(costs) - costs[road],
                latest={game.played + 1: road},
            )
            for student, own, twin, road in zip(chosen, totals, twins, roads, strict=True)
        }

    def score(self, mine: Commuter) -> float:
        """The total in which a missed day costs that day's slowest road."""
        return round(self.state.worst - mine.saved, DECIMALS)

    def outcome(self, mine: Commuter) -> Outcome:
        own, score, units = mine.own, self.score(mine), self.presenter.units
        paid = round(own.paid, DECIMALS)
        return Outcome(own.days, paid, own.regret, score, merit=score, minutes=units.minutes)

    def facts(self, db: Connection, standings: dict[str, Commuter]) -> dict[str, object]:
        game, town = self.game(db), self.town
        cars = {"": cars_by_day(db, game), TWINS: cars_by_day(db, self.game(db, TWINS))}
        charted = {who: share_lines(town, self.choices, cars[who]) for who in cars if cars[who]}
        # One scale for both towns, so that they can be compared by eye.
        shares = [y for lines, _ in charted.values() for line in lines for _, y in line.points]
        top = max([0.5, *shares])
        ticks = [tick for tick in (0, 0.5, 1) if tick <= top]
        axes = rounds_across(game), charts.Axis(0, top, ticks=ticks, write=percent)

        def traffic(whose: str, drivers: list[DriverTotals]) -> TownTraffic:
            no_cars = (0,) * len(town) if game.played else ()
            counts, chart = cars[whose].get(game.played, no_cars), None
            if charted:
                lines, summary = charted[whose]
                chart = partial(charts.line_chart, lines, *axes, summary)
            return TownTraffic(
                counts,
                costs=costs_of(town, counts) if counts else None,
                settled=any(counts) and is_equilibrium(town, counts),
                regret=fmean(each.regret for each in drivers) if drivers else None,
                chart=chart,
            )

        people = traffic("", [each.own for each in standings.values()])
        return {
            "roads": town,
            "epsilon": self.plan.setup.epsilon,
            "people": people,
            "bots": traffic(TWINS, [each.twin for each in standings.values()]),
            "equilibrium": equilibrium(town, sum(people.counts)),
            "costs_faced": partial(costs_faced, town, people.counts),
            "among": len(standings),
        }

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        commuters, screens, phone = self.phone_parts(db, room)
        ranking = Ranking(map(self.score, commuters.values()))
        nobody, is_over = Commuter(), not self.now.open_round

        def draw(student: Student, pick: float | None) -> Markup:
            mine = commuters.get(student.id, nobody)
            return phone(pick, mine.latest.get(self.state.played))(
                screens.standing(ranking.place(self.score(mine)), mine.own, mine.twin),
                screens.ending(mine.own, mine.twin) if is_over else "",
            )

        return draw

    def api_round(self, played: Round) -> dict[str, object]:
        return {"costs": played.costs, "shares": played.odds}

    def api_standing(self, db: Connection, student: Student) -> dict[str, object]:
        town, own = self.town, self.standing_of(db, student).own
        return {
            "experts": self.choices,
            "roads": [{"empty": road.cost(0, 1), "full": road.cost(1, 1)} for road in town],
            "totals": own.totals or (0,) * len(town),
            "regret": own.regret,
        }

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        """Have bots pick as people do, unlike the twins: some chase yesterday's best road."""
        game, roads = self.game(db), range(len(self.town))
        latest = games.latest_round(db, game)
        taken = self.chosen(db, game.played)

        def pick(bot: Student) -> float:
            if latest is None or bot.id not in taken:
                return luck.choices(roads, [1 / road.empty**2 for road in self.town])[0]
            envy = latest.costs[taken[bot.id]] - min(latest.costs)
            return latest.costs.index(min(latest.costs)) if luck.random() < envy else taken[bot.id]

        return pick


def cars_by_day(db: Connection, game: Game) -> dict[int, Counts]:
    """The cars on each road, for the charted days on which anybody drove."""
    days = [each for each, _ in games.thinned(db, game, CHART_ROUNDS) if each]
    return {day.number: cars_in(day) for day in days if any(cars_in(day))}


def shares_of(road: int, days: dict[int, Counts]) -> list[tuple[int, float]]:
    return [(day, counts[road] / sum(counts)) for day, counts in days.items()]


def share_lines(
    town: Town, names: tuple[str, ...], days: dict[int, Counts]
) -> tuple[list[charts.Line], str]:
    """Each road's share of the cars, with its equilibrium share dashed; and the same in words."""
    balanced = {day: equilibrium(town, sum(counts)) for day, counts in days.items()}
    lines: list[charts.Line] = []
    words = []
    for road, (name, colour) in enumerate(zip(names, ROAD_COLOURS, strict=False)):
        driven, level = shares_of(road, days), shares_of(road, balanced)
        label = f"{name} {percent(driven[-1][1])}"
        # Starting at the axis makes it a line even after a single day.
        lines.insert(0, charts.Line("", colour, [(0, level[0][1]), *level], dashed=True))
        lines.append(charts.Line(label, colour, driven))
        words.append(f"{label}, against {percent(level[-1][1])} at equilibrium.")
    return lines, " ".join(words)
