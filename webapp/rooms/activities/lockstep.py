"""The whole class as learners on the same rounds, one reveal at a time.

The rounds live in an ordinary game whose learner is the class, with its split as the odds.
"""

import operator
import random
from collections.abc import Callable
from dataclasses import replace

from markupsafe import Markup
from pydantic import BaseModel, Field

from game.boards import BOARDS
from game.records import Move, Numbers, Round, outcomes_of
from game.seats import by_crowd
from game.vocabulary import DECIMALS
from webapp.boards import presenter_of
from webapp.boards.cast import STUDENT
from webapp.drawing import charts
from webapp.play import actions
from webapp.play.totals import totals_chart
from webapp.play.view import RECENT_ROUNDS, SeatView, replayed
from webapp.rooms.activities.base import PhoneDrawer
from webapp.rooms.activities.of_level import LevelAsked, levels_where
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.rounds import RoundByRound, RoundsState
from webapp.rooms.activities.screens import Screens
from webapp.rooms.distribution import histogram
from webapp.storage import games, picks
from webapp.storage.schema import Student

LONGEST_LABEL = 17  # on the chart, where a longer title gives only its first word
# An algorithm keeps its colour from one game of a lesson to the next.
RIVAL_COLOURS = {
    "randomized-weighted-majority": "violet",
    "follow-the-leader": "gold",
    "weighted-majority": "rose",
    "iterated-majority": "muted",
}


class LockStepAsked(LevelAsked):
    algorithms: str = Field("shown", title="Algorithms alongside")


class ClassTotals(RoundsState):
    worst: float = 0  # the total of each round's worst choice
    hands: int | None = None  # the latest round's choice, if it was made by a show of hands


class OwnTotals(BaseModel, frozen=True):
    """A student's totals over the rounds that they played, so a missed round needs no update."""

    played: int = 0
    cost: float = 0
    totals: Numbers = ()  # each expert's, over the same rounds
    saved: float = 0  # against making the worst choice in each of them

    @property
    def best(self) -> float:
        return min(self.totals, default=0)

    @property
    def regret(self) -> float:
        return round(self.cost - self.best, DECIMALS)

    def after(self, latest: Round, choice: int) -> "OwnTotals":
        prices, totals = latest.choice_costs, self.totals or (0,) * len(latest.costs)
        return OwnTotals(
            played=self.played + 1,
            cost=round(self.cost + prices[choice], DECIMALS),
            totals=tuple(map(operator.add, totals, latest.costs)),
            saved=self.saved + max(prices) - prices[choice],
        )


class LockStep(RoundByRound[OwnTotals]):
    state: ClassTotals
    kind = "lockstep"
    offer = "Lock-step", "The whole class on the same rounds"
    nobody = OwnTotals()
    replays = True
    form_shape = LockStepAsked
    # It needs a regret to rank by, and no fog, which would show each student something else.
    options = levels_where(
        lambda level: (
            level.seat == "learner" and BOARDS[level.setup.board].has_regret and not level.setup.fog
        )
    ) | {"algorithms": {"shown": ("Shown", ""), "hidden": ("Hidden", "")}}

    def settle(self, chosen: dict[str, int], hands: int | None) -> dict[str, OwnTotals]:
        move = by_crowd(self.state.split) if chosen else Move(hands)
        if not chosen and hands is None:  # the class missed the round, and pays as a student would
            deal = games.position_at(self.db, self.game, self.game.played).deal
            prices = self.presenter.board.choice_costs(deal)
            move = Move(prices.index(max(prices)))
        latest = self.play(self.game, learner=move)
        self.state.worst += max(latest.choice_costs)
        self.state.hands = hands
        return {who: self.mine(who).after(latest, choice) for who, choice in chosen.items()}

    @property
    def took_hands(self) -> bool:
        return self.state.hands is not None

    def outcome(self, mine: OwnTotals) -> Outcome:
        """A student's totals. In the score, a missed round costs that round's worst choice."""
        units = self.presenter.units
        score = units.exported(round(self.state.worst - mine.saved, DECIMALS), self.state.played)
        cost, regret = units.exported(mine.cost, mine.played), units.exported(mine.regret)
        return Outcome(mine.played, cost, regret, score, merit=score, minutes=units.minutes)

    def shown(self) -> Screens:
        view = replace(self.view, explained=self.plan.algorithms == "shown")
        rivals = actions.referee_of(self.game).algorithms if view.played and view.explained else {}
        regrets = (view.units.value(each.regret) for each in self.standings.values())
        return self.screens(
            view=view,
            seen_by=self.seen_by(view),
            class_moved=any(self.state.split) or self.took_hands,
            notes=view.latest and [note_on(view, price) for price in view.latest.choice_costs],
            spread=lambda: histogram([*regrets], "students, by regret in their rounds", 100),
            chart=self.race(
                *(self.rival(name, each.title, each.randomized) for name, each in rivals.items()),
                self.line(f"Best {view.noun}", "best", lambda at: at.best),
                self.line("Class average", "learner", lambda at: at.cost),
            ),
        )

    def rival(self, name: str, title: str, randomized: bool) -> charts.Line:
        label = title if len(title) <= LONGEST_LABEL else title.split()[0]
        label += ", expected" if randomized else ""
        colour = RIVAL_COLOURS.get(name, "ink")
        return self.line(label, colour, lambda at: at.algorithms[name].expected, dashed=True)

    def phones(self) -> PhoneDrawer:
        self.recent = {n: self.chosen(n) for n in range(self.state.played, 0, -1)[:RECENT_ROUNDS]}
        return super().phones()

    def holes(self, screens: Screens, who: str, mine: OwnTotals) -> list[Markup]:
        rows = (screens.history_row(n, chosen.get(who)) for n, chosen in self.recent.items())
        return [*super().holes(screens, who, mine), Markup("".join(rows))]

    def seen_by(self, view: SeatView) -> Callable[[int | None], SeatView]:
        """For each choice in the latest round, the view as it is for a student who made it."""
        position = games.position_at(self.db, self.game, view.played)
        presenter = presenter_of(actions.referee_of(self.game), view.player)

        def seen(choice: int | None) -> SeatView:
            if view.latest is None:
                return view
            if choice is None:
                missed = f"{view.player.name.capitalize()} missed round {view.played}."
                return replace(view, history=[], sentence=missed)
            price = view.latest.choice_costs[choice]
            mine = replace(view.latest, choice=choice, paid=price, expected=price)
            return replace(view, history=[mine], sentence=presenter.happened(mine, position))

        return seen

    def replay_length(self, student_id: str) -> int:
        return self.state.played

    def replay(self, student_id: str, at: int) -> SeatView:
        chosen = {n: int(c) for n, c in picks.of_student(self.db, self.id, student_id).items()}
        mine, curve = self.nobody, [games.Point(0, 0, 0)]
        for each in games.rounds_of(self.db, self.game, 1, at):
            if each.number in chosen:
                mine = mine.after(each, chosen[each.number])
            curve.append(games.Point(each.number, mine.cost, mine.best))
        view = self.seen_by(replayed(self.db, self.game, at, STUDENT))(chosen.get(at))
        chart = totals_chart(presenter_of(actions.referee_of(self.game), STUDENT), curve)
        return replace(view, cost=mine.cost, best=mine.best, chart=chart)

    def bot_pick(self, bot: Student) -> float:
        experts = self.view.experts
        caution = random.Random(bot.id).choice((0, 2, 8))  # from a coin-flipper to a follower
        (expert,) = random.choices(experts, [(each.size or 0.5) ** caution for each in experts])
        return expert.number if expert.says is None else expert.says


def note_on(view: SeatView, price: float) -> str:
    """What a choice cost in the latest round, as it stands beside the choice's count."""
    if outcomes_of(view.history[:1]):
        return "wrong" if price else "right"
    cost = view.units.total(price, 1)
    return f"{cost} min" if view.units.minutes else f"cost {cost}"
