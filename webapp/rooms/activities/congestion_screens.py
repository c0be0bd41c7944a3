"""What the phones and the projector show when the students are the traffic."""

from functools import cache, partial
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup
from sqlalchemy import Connection

from game.crowds.congestion import (
    Counts,
    Diary,
    Town,
    costs_faced,
    costs_of,
    equilibrium,
    is_equilibrium,
)
from game.records import Numbers, Position
from webapp import charts
from webapp.numbers import percent
from webapp.rooms.activities.base import PhoneDrawer
from webapp.rooms.activities.round_charts import charted_positions, rounds_across
from webapp.rooms.spread import Ladder
from webapp.storage.rooms import Room, Student

if TYPE_CHECKING:
    from webapp.rooms.activities.congestion import Commuter, Congestion

CLASS, BOTS = "class", "bots"  # whose cars a stored position counts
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
    title: str
    goal: str
    status: str
    epsilon: float
    played: int
    over: bool
    names: tuple[str, ...]
    ranges: list[tuple[float, float]]  # each road's cost, empty and full
    equilibrium: Counts  # for as many cars as drove in the latest round
    people: Traffic
    bots: Traffic


def cars_in(position: Position, whose: str) -> Counts:
    return tuple(map(int, position.algorithms[whose].memory)) if position.played else ()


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
    activity: "Congestion", db: Connection, commuters: dict[str, "Commuter"], chart_height: int
) -> TownsView:
    game, town = activity.game(db), activity.town
    positions = charted_positions(db, game)
    driven = [position for position in positions if any(cars_in(position, CLASS))]
    days = {who: {p.played: cars_in(p, who) for p in driven} for who in (CLASS, BOTS)}
    drawn = {who: share_lines(town, activity.choices, days[who]) for who in days if driven}
    # One scale for both towns, so that they can be compared by eye.
    shares = [share for lines, _ in drawn.values() for line in lines for _, share in line.points]
    top = max([0.5, *shares])
    upward = charts.Axis(0, top, ticks=[tick for tick in (0, 0.5, 1) if tick <= top], write=percent)

    def traffic(whose: str, diaries: list[Diary]) -> Traffic:
        counts, chart = cars_in(positions[-1], whose), None
        if driven:
            lines, summary = drawn[whose]
            chart = charts.line_chart(lines, rounds_across(game), upward, summary, chart_height)
        return Traffic(
            counts,
            costs=costs_of(town, counts) if counts else None,
            settled=any(counts) and is_equilibrium(town, counts),
            regret=fmean(each.regret for each in diaries) if diaries else None,
            chart=chart,
        )

    people = traffic(CLASS, [each.own for each in commuters.values()])
    return TownsView(
        title=activity.title,
        goal=activity.level.blurb,
        status=activity.status,
        epsilon=game.setup.epsilon,
        played=game.played,
        over=game.over,
        names=activity.choices,
        ranges=[(road.cost(0, 1), road.cost(1, 1)) for road in town],
        equilibrium=equilibrium(town, sum(people.counts)),
        people=people,
        bots=traffic(BOTS, [each.twin for each in commuters.values()]),
    )


def phones(activity: "Congestion", db: Connection, room: Room) -> PhoneDrawer:
    commuters, nobody = activity.standings_in(db, room), activity.standing_shape()
    view = view_of(activity, db, commuters, 150)
    ladder = Ladder(map(activity.score, commuters.values()))
    buttons, ledger = activity.macro("buttons")(view), activity.macro("ledger")(view)
    phone, board = activity.macro("phone"), cache(partial(activity.macro("board"), view))

    @cache
    def sentence(road: int | None) -> Markup:
        faced = None if road is None else costs_faced(activity.town, view.people.counts, road)
        return activity.macro("sentence")(view, road, faced)

    def draw(student: Student, pick: float | None) -> Markup:
        mine = commuters.get(student.id, nobody)
        road = mine.latest.get(view.played)
        return phone(
            view,
            activity.ballot(room, pick),
            mine.own,
            mine.twin,
            place=ladder.place(activity.score(mine)) if mine.own.days else None,
            among=len(commuters),
            board=board(road),
            sentence=sentence(road),
            buttons=buttons,
            ledger=ledger,
        )

    return draw
