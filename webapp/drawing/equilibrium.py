"""Two learners' play, as charts."""

from functools import cache

import numpy as np
from markupsafe import Markup

from game.boards.penalties import GOALS
from game.vocabulary import Vector
from game.zero_sum import Play, Solution, equilibrium, solved
from webapp.drawing import charts
from webapp.drawing.charts import points_of
from webapp.drawing.numbers import in_units, percent


def share_axis(title: str, shares: Vector, centre: float) -> charts.Axis:
    low = max(0, min(shares.min(), centre) - 0.02)
    high = min(1, max(shares.max(), centre) + 0.02)
    return charts.Axis(low, high, title, write=percent, least_step=(high - low) / 4)


def orbit_chart(
    play: Play, exact: Solution, row: str, column: str, height: int = 250, which: int = 0
) -> Markup:
    """Chart the odds on the row player's first choice against those on the other's `which`."""
    now = points_of(play.column_odds[:, which], play.row_odds[:, 0])
    means = points_of(play.column_averages[:, which], play.row_averages[:, 0])
    lines = [
        charts.Line("", "adversary", now, faint=True),
        charts.Line("Now", "adversary", now[-1:], aside=True),
        charts.Line("Average", "learner", means, aside=True),
        charts.Line("Equilibrium", "best", [(exact.column[which], exact.row[0])], aside=True),
    ]
    summary = " ".join(
        f"{line.label}: {column} {percent(line.points[-1][0])}, {row} "
        f"{percent(line.points[-1][1])}."
        for line in lines[1:]
    )
    across = share_axis(column, play.column_odds[:, which], exact.column[which])
    up = share_axis(row, play.row_odds[:, 0], exact.row[0])
    return charts.line_chart(lines, across, up, summary, height)


def bounds_chart(play: Play, value: float, title: str, height: int = 250) -> Markup:
    last = int(play.checkpoints[-1])
    lines = [
        charts.Line("Value", "best", [(0, value), (last, value)], dashed=True),
        charts.Line("Upper", "adversary", points_of(play.checkpoints, play.upper_curve)),
        charts.Line("Lower", "learner", points_of(play.checkpoints, play.lower_curve)),
    ]
    low, high = float(play.lower_curve.min()), float(play.upper_curve.max())
    margin = 1 if high - low < 1e-6 * max(1, abs(value)) else 0
    summary = (
        f"The value is {in_units(value)}. After {last:,} rounds the bounds are "
        f"{in_units(play.lower)} and {in_units(play.upper)}."
    )
    up = charts.Axis(low - margin, high + margin, title)
    return charts.line_chart(lines, charts.rounds_axis(last), up, summary, height)


@cache
def penalty_charts(height: int) -> tuple[Markup, Markup]:
    """The orbit and the bounds for the real chances of a penalty kick."""
    table = 100 * np.transpose(GOALS)
    play, exact = equilibrium(table, 1000), solved(table)
    return (
        orbit_chart(play, exact, "dives to the natural side", "kicks to the natural side", height),
        bounds_chart(play, exact.value, "chance of a goal (%)", height),
    )
