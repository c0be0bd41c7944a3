"""The lab's charts: their colours, labels and axes, at a width for phones and one for the rest."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from webapp.drawing import charts
from webapp.drawing.charts import Axis, Line, points_of, tick
from webapp.drawing.words import clipped, shortened
from webapp.lab.settings import LINE_UP

# Green is the best expert's and orange the adversary's, here as everywhere.
PALETTE = ("learner", "gold", "violet", "rose", "ink", "muted")
# There and back, so that a colour is shared only by learners who are seldom compared.
COLOURS = {kind.name: colour for kind, colour in zip(LINE_UP, cycle(PALETTE + PALETTE[-2::-1]))}
INITIALS = {
    "Randomized Weighted Majority": "RWM",
    "Weighted Majority": "WM",
    "Iterated Majority": "IM",
    "Follow the Leader": "FTL",
}
WIDE, NARROW = (640, 290), (330, 250)
MARGIN = 14
POINTS = 333  # on a curve; a round number would always catch an alternation on the same foot
HEADROOM = 3  # a guarantee may stretch the axis to this many times what the results need


Row = Sequence[str | float | None]


class FinalScore(NamedTuple):
    learner: str
    colour: str
    cost: float
    regret: float
    guarantee: str = ""  # none for the best expert, or a game as it was played


class Section(NamedTuple):
    """One chart, or the tournament's table, with what is said of it."""

    title: str
    sentence: str
    wide: str = ""  # SVG, in which all text is already escaped
    narrow: str = ""
    notes: Sequence[str] = ()
    rows: Sequence[Row] = ()  # for CSV, under a header; none if that has a row for every round
    scores: Sequence[FinalScore] = ()
    findings: Sequence[str] = ()  # about a table
    accuracies: dict[str, list[float]] | None = None  # by forecast: total error, MAE and RMSE
    league: dict[str, list[Any]] | None = None  # each learner's cells, by its title


def curve(title: str, colour: str, rounds: ArrayLike, totals: ArrayLike) -> Line:
    """A line of running totals, which starts from 0."""
    return Line(INITIALS.get(title, title), colour, [(0, 0), *points_of(rounds, totals)])


def fitting(lines: Sequence[Line], title: str) -> Axis:
    """An axis that holds 0 and the solid lines, and dashed ones unless they would flatten those."""
    solid = [0, *(y for line in lines if not line.dashed for _, y in line.points)]
    low, high = min(solid), max(solid)
    span = high - low or 1
    peaks = [max(y for _, y in line.points) for line in lines if line.dashed]
    near = [peak for peak in peaks if peak <= low + HEADROOM * span]
    return Axis(low, max([low + span * (1 if near == peaks else 1.4), *near]), title).widened()


def rounds_axis(rounds: int) -> Axis:
    def write(value: float) -> str:
        return f"{value / 1000:,g}k" if value and rounds >= 5000 else tick(value)

    return charts.rounds_axis(rounds)._replace(write=write)


def line_section(
    title: str,
    sentence: str,
    lines: Sequence[Line],
    axes: tuple[Axis, Axis],
    notes: Sequence[str] = (),
    rows: Sequence[Row] = (),
) -> Section:
    """A line chart in both sizes. With no `rows`, its CSV has the numbers of every round."""

    def at_size(width: int, height: int) -> str:
        fitted = shortened([line.label for line in lines], width // 24)
        labelled = [line._replace(label=fitted[line.label]) for line in lines]
        return charts.line_chart(labelled, *axes, clipped(title, 200), height, width)

    return Section(title, sentence, at_size(*WIDE), at_size(*NARROW), notes, rows)


def as_file(drawn: Sequence[str], across: int = 1) -> str:
    """Wide charts in a grid on white, since a file has no page behind it."""
    width, height = (side + 2 * MARGIN for side in WIDE)
    placed = [
        f'<svg x="{index % across * width + MARGIN}" y="{index // across * height + MARGIN}" '
        f'width="{WIDE[0]}" height="{WIDE[1]}">{chart}</svg>'
        for index, chart in enumerate(drawn)
    ]
    width, height = width * across, height * math.ceil(len(drawn) / across)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(placed)}</svg>"
    )
