"""Charts over the rounds of a class's game."""

from markupsafe import Markup
from sqlalchemy import Connection

from game.records import Position
from webapp.drawing import charts
from webapp.drawing.numbers import amount
from webapp.storage import games
from webapp.storage.games import Game

CHART_ROUNDS = 20
LEAST_TOP = 4  # for a count, so that a first mistake does not fill the chart


def charted_positions(db: Connection, game: Game) -> list[Position]:
    return [position for _, position in games.thinned(db, game, CHART_ROUNDS)]


def race_chart(lines: list[charts.Line], game: Game, height: int) -> Markup:
    """Running totals over the rounds of the class's game."""
    summary = " ".join(f"{line.label}: {amount(line.points[-1][1])}." for line in lines)
    upward = charts.covering(lines)
    whole = all(total == int(total) for line in lines for _, total in line.points)
    if whole:
        upward = upward._replace(high=max(upward.high, LEAST_TOP))
    line_of_text = upward.high * charts.FONT / (height - charts.TOP - charts.BOTTOM)
    least_step = max(line_of_text, 1 if whole else 0)
    upward = upward._replace(ticks=charts.round_ticks(upward.low, upward.high, least_step))
    return charts.line_chart(lines, rounds_across(game), upward, summary, height)


def rounds_across(game: Game) -> charts.Axis:
    return charts.rounds_axis(min(game.setup.rounds, max(20, game.played)))
