"""The students are the traffic: see game.boards.congestion.

Each has a bot twin, which drives in a copy of the town on exactly the days that they do. So the
two towns always have the same number of cars, however people come and go.
"""

from pydantic import BaseModel
from sqlalchemy import Connection

from game.boards import congestion
from game.boards.congestion import ROADS, DriverTotals, Town, drive, moves_of, roads_drawn
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.vocabulary import DECIMALS
from webapp.play import actions
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.rounds import CrowdGame, RoundResults, RoundsState

TWINS = "twins"  # the entrant of their game


class Days(RoundsState):
    worst: float = 0  # the total of each day's slowest road


class Commuter(BaseModel):
    own: DriverTotals = DriverTotals()
    twin: DriverTotals = DriverTotals()
    saved: float = 0  # against the slowest road, on the days driven
    latest: dict[int, int] = {}  # the last road driven, by its round


class Congestion(CrowdGame[Days, Commuter]):
    kind = "congestion"
    state_shape, standing_shape = Days, Commuter
    own_level = congestion.LEVEL
    asks = own_level.settings

    @property
    def town(self) -> Town:
        return ROADS[: self.plan.setup.experts]

    @property
    def learner(self) -> RandomizedWeightedMajority:
        return RandomizedWeightedMajority(self.plan.setup.epsilon)

    def begin(self, db: Connection, entrant: str = "") -> None:
        for each in (entrant, TWINS):
            super().begin(db, each)

    def advance(self, db: Connection, hands: int | None = None) -> None:
        game, town, new = self.game(db), self.town, Commuter()
        number, before = game.played + 1, self.standings(db)
        chosen = self.chosen(db)
        drivers, roads = [before.get(student, new) for student in chosen], list(chosen.values())
        counts, totals = drive(town, [each.own for each in drivers], roads)
        twins = [each.twin for each in drivers]
        bots, twins = drive(town, twins, roads_drawn(town, self.learner, twins, actions.chance))
        costs = self.play(db, game, moves_of(counts)).costs
        self.play(db, self.game(db, TWINS), moves_of(bots))
        after = [
            Commuter(
                own=own,
                twin=twin,
                saved=was.saved + max(costs) - costs[road],
                latest={number: road},
            )
            for was, own, twin, road in zip(drivers, totals, twins, roads, strict=True)
        ]
        self.save_standings(db, dict(zip(chosen, after, strict=True)))
        self.state = Days(played=number, worst=self.state.worst + max(costs))

    def score(self, mine: Commuter) -> float:
        """The total in which a missed day costs that day's slowest road."""
        return round(self.state.worst - mine.saved, DECIMALS)


class CongestionResults(RoundResults[Congestion, Commuter]):
    def outcome(self, mine: Commuter) -> Outcome:
        own, score, units = mine.own, self.activity.score(mine), self.activity.presenter.units
        paid = round(own.paid, DECIMALS)
        return Outcome(own.days, paid, own.regret, score, minutes=units.minutes)
