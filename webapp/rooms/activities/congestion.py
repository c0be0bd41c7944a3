"""The activity in which the students are the traffic: see game.boards.congestion.

Each has a bot twin, which drives in a copy of the town on exactly the days that they do. So the
two towns always have the same number of cars, however people come and go.
"""

import random
from functools import partial
from statistics import fmean

from markupsafe import Markup
from pydantic import BaseModel

from game.boards import congestion
from game.boards.congestion import Counts, DriverTotals, Town, drive, equilibrium, moves_of
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.records import Round
from game.vocabulary import DECIMALS
from webapp.drawing import charts
from webapp.drawing.numbers import percent
from webapp.play import actions
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.rounds import CHART_ROUNDS, RoundByRound, RoundsState
from webapp.rooms.activities.screens import Screens
from webapp.storage import games
from webapp.storage.schema import Student

TWINS = "twins"  # the entrant of their game
ROAD_COLOURS = ("violet", "gold", "rose", "ink")
ONE_CAR = 0.1  # the lightest traffic that the map draws, so that no used road looks empty

Cars = dict[int, Counts]  # on each road, for the charted days on which anybody drove


class Days(RoundsState):
    worst: float = 0  # the total of each day's slowest road


class Commuter(BaseModel, frozen=True):
    own: DriverTotals = DriverTotals()
    twin: DriverTotals = DriverTotals()
    saved: float = 0  # against the slowest road, on the days driven


class Congestion(RoundByRound[Commuter]):
    state: Days
    kind = "congestion"
    offer = congestion.LEVEL.title, "A road slows as the class crowds onto it"
    nobody = Commuter()
    own_level = congestion.LEVEL

    @property
    def town(self) -> Town:
        return congestion.ROADS[: self.plan.setup.experts]

    def begin(self, entrant: str = "") -> None:
        super().begin()
        super().begin(TWINS)

    def settle(self, chosen: dict[str, int], hands: int | None) -> dict[str, Commuter]:
        town, drivers, roads = self.town, [*map(self.mine, chosen)], list(chosen.values())
        counts, totals = drive(town, [each.own for each in drivers], roads)
        twins = [each.twin for each in drivers]
        learner = RandomizedWeightedMajority(self.plan.setup.epsilon)
        bots, twins = drive(
            town, twins, congestion.roads_drawn(town, learner, twins, actions.chance)
        )
        costs = self.play(self.game, **moves_of(counts)).costs
        self.play(self.game_of(TWINS), **moves_of(bots))
        self.state.worst += max(costs)
        return {
            who: Commuter(own=own, twin=twin, saved=self.mine(who).saved + max(costs) - costs[road])
            for who, own, twin, road in zip(chosen, totals, twins, roads, strict=True)
        }

    def outcome(self, mine: Commuter) -> Outcome:
        """A driver's totals. In the score, a missed day costs that day's slowest road."""
        own, score = mine.own, round(self.state.worst - mine.saved, DECIMALS)
        paid, minutes = round(own.paid, DECIMALS), self.presenter.units.minutes
        return Outcome(own.days, paid, own.regret, score, merit=score, minutes=minutes)

    def cars_of(self, entrant: str) -> Cars:
        days = (
            day for day, _ in games.thinned(self.db, self.game_of(entrant), CHART_ROUNDS) if day
        )
        return {day.number: cars for day in days if any(cars := day.detail)}

    def shown(self) -> Screens:
        town, people, bots = self.town, self.cars_of(""), self.cars_of(TWINS)
        # One scale for both towns, so that they can be compared by eye.
        days = [*people.values(), *bots.values(), *self.balanced(people).values()]
        top = max((max(cars) / sum(cars) for cars in days), default=1)
        upward = charts.Axis(0, top, write=percent, least_step=0.5)

        def traffic(days: Cars, regrets: list[float]) -> dict[str, object]:
            """One of the two towns, after the latest round."""
            counts = days.get(self.state.played, (0,) * len(town))
            crowding = [count and max(count / sum(counts), ONE_CAR) for count in counts]
            return {
                "counts": counts,
                "crowding": crowding if self.state.played else None,
                "costs": congestion.costs_of(town, counts),
                "faced": partial(congestion.costs_faced, town, counts),
                "equilibrium": equilibrium(town, sum(counts)),
                "settled": any(counts) and congestion.is_equilibrium(town, counts),
                "regret": regrets and fmean(regrets),
                "chart": days and partial(self.chart, days, upward),
            }

        return self.screens(
            roads=town,
            epsilon=self.plan.setup.epsilon,
            people=traffic(people, [each.own.regret for each in self.standings.values()]),
            bots=traffic(bots, [each.twin.regret for each in self.standings.values()]),
        )

    def balanced(self, days: Cars) -> Cars:
        return {day: equilibrium(self.town, sum(counts)) for day, counts in days.items()}

    def chart(self, days: Cars, upward: charts.Axis, height: int) -> Markup:
        """Each road's share of the cars, with its equilibrium share dashed."""
        balanced, lines, words = self.balanced(days), list[charts.Line](), []
        for road, (name, colour) in enumerate(zip(self.choices, ROAD_COLOURS, strict=False)):
            driven, level = (
                [(day, counts[road] / sum(counts)) for day, counts in cars.items()]
                for cars in (days, balanced)
            )
            label = f"{name} {percent(driven[-1][1])}"
            # Starting at the axis makes it a line even after a single day.
            lines.insert(0, charts.Line("", colour, [(0, level[0][1]), *level], dashed=True))
            lines.append(charts.Line(label, colour, driven))
            words.append(f"{label}, against {percent(level[-1][1])} at equilibrium.")
        return charts.line_chart(lines, self.across, upward, " ".join(words), height)

    def api_round(self, played: Round) -> dict[str, object]:
        return {"costs": played.costs, "shares": played.odds}

    def api_standing(self, student: Student) -> dict[str, object]:
        own = self.standing_of(student).own
        return {
            "experts": self.choices,
            "roads": [{"empty": road.cost(0, 1), "full": road.cost(1, 1)} for road in self.town],
            "totals": own.totals or (0,) * len(self.town),
            "regret": own.regret,
        }

    def bot_pick(self, bot: Student) -> float:
        """Pick as people do, unlike the twins: some chase yesterday's best road."""
        taken = self.latest_picks.get(bot.id)
        if taken is None:
            return random.choices(range(len(self.town)), [road.empty**-2 for road in self.town])[0]
        costs = congestion.costs_of(self.town, self.state.split)
        return costs.index(min(costs)) if random.random() < costs[taken] - min(costs) else taken
