"""The chart of a game's running totals."""

import math

from markupsafe import Markup

from webapp.boards.base import Presenter
from webapp.boards.units import Units
from webapp.drawing import charts
from webapp.drawing.numbers import counted
from webapp.storage.games import Point


def totals_chart(
    presenter: Presenter, curve: list[Point], fog: bool = False, guaranteed: bool = True
) -> Markup:
    """Draw the totals. In fog it has only the player's line, and its axis gives nothing away."""
    referee, setup, units, now = presenter.referee, presenter.setup, presenter.units, curve[-1]
    lines = [total_line(presenter.who, "learner", [(p.number, p.cost) for p in curve], units)]
    if not fog:
        lines = [*benchmarks(presenter, curve), *lines]
    ends = {line.label: units.write(line.points[-1][1]) for line in lines[::-1]}
    if not fog:
        ends["Regret"] = units.regret(now.cost, now.best, now.number)
    summary = " ".join(f"{label}: {end}." for label, end in ends.items())
    last = min(setup.rounds, max(20 if setup.rounds <= 20 else 10, math.ceil(now.number * 1.2)))
    axis = charts.covering(lines)
    headroom = 0 if units.tabular or units.minutes else min(last / 2, 4)
    axis = axis._replace(high=max(axis.high * 1.1, headroom))
    capped = curve if guaranteed and referee.board.seat == "adversary" else []
    bounds = [(p.number, referee.bound_at(p.number, p.best, p.switching)) for p in capped]
    cap = [(number, bound) for number, bound in bounds if bound is not None]
    # A guarantee is drawn only once it is near enough not to flatten the rest.
    if cap and cap[-1][1] <= 2 * axis.high:
        lines.insert(0, charts.Line("Guarantee", "muted", cap, dashed=True))
        axis = axis._replace(high=max(axis.high, cap[-1][1]))
    summary = f"Running totals after round {now.number}. {summary}"
    return charts.line_chart(lines, charts.rounds_axis(last), axis, summary)


def total_line(
    label: str, colour: str, totals: list[tuple[int, float]], units: Units
) -> charts.Line:
    return charts.Line(label, colour, [(at, units.value(total, at)) for at, total in totals])


def benchmarks(presenter: Presenter, curve: list[Point]) -> list[charts.Line]:
    setup, units = presenter.setup, presenter.units
    regrets = [(p.number, units.value(p.cost - p.best)) for p in curve]
    best = [(p.number, p.best) for p in curve]
    lines = [
        charts.Line("Regret", "adversary", regrets),
        total_line(f"Best {presenter.noun}", "best", best, units),
    ]
    if switching := [(p.number, p.switching) for p in curve if p.switching is not None]:
        label = f"≤ {counted(setup.switches, 'switch')}"
        lines.insert(0, charts.Line(label, "best", switching, dashed=True))
    return lines
