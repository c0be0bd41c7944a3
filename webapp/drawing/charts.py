"""Charts as SVG. Colours are written out so that a chart stands alone; the page's CSS themes it."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import ArrayLike

from webapp.drawing.numbers import amount, formatted

WIDTH, TOP, BOTTOM, FONT = 360, 10, 34, 12
COLOURS = {
    "learner": "#0b66a8",
    "adversary": "#b8460a",
    "best": "#0a7558",
    "muted": "#6a6056",
    "violet": "#7a4bb0",
    "gold": "#8a6a00",
    "rose": "#b03a74",
    "ink": "#2b2622",
}

MOST_POINTS = 500  # on a line
NOISE = 1e-5  # of a step between ticks

Points = Sequence[tuple[float, float]]


def points_of(xs: ArrayLike, ys: ArrayLike) -> Points:
    """Each x with its y. A line with more points than can be seen is thinned evenly."""
    pairs = np.column_stack([xs, ys])
    kept = np.linspace(0, len(pairs) - 1, min(len(pairs), MOST_POINTS)).astype(int)
    return list(map(tuple, pairs[kept].tolist()))


def tick(value: float) -> str:
    return formatted(value, "z,.10g" if abs(value) <= 1e9 else ".3g")


class Line(NamedTuple):
    """A line, labelled at its end. A single point is drawn as a dot."""

    label: str
    colour: str  # a key of COLOURS
    points: Points
    dashed: bool = False
    faint: bool = False  # a thin trail behind the other lines
    aside: bool = False  # its label goes in the margin, because it ends among other lines


class Bar(NamedTuple):
    label: str
    height: float
    colour: str = "learner"


class Axis(NamedTuple):
    """An axis: its range and marks. For a log scale, plot logs and undo them in `write`."""

    low: float
    high: float
    title: str = ""
    ticks: Sequence[float] = ()
    write: Callable[[float], str] = tick
    least_step: float = 0

    def marks(self) -> Sequence[float]:
        """Its ticks, or else about five round numbers.

        >>> Axis(-1, 12).marks()
        [0, 5, 10]
        """
        return [each for each in self.widened().ticks if self.low <= each <= self.high]

    def widened(self, gaps: int = 5) -> "Axis":
        """With round ticks at both ends, so that nothing is drawn beyond the last one.

        >>> Axis(-1, 12).widened().ticks
        [-5, 0, 5, 10, 15]
        """
        step = round_step(max((self.high - self.low) / gaps, self.least_step))
        first, last = math.floor(self.low / step + NOISE), math.ceil(self.high / step - NOISE)
        ticks = self.ticks or [each * step for each in range(first, last + 1)]
        return self._replace(low=ticks[0], high=max(self.high, ticks[-1]), ticks=ticks)


def round_step(rough: float) -> float:
    """The least of …, 0.5, 1, 2, 5, 10, … that is no less than `rough`."""
    power: float = 10 ** math.floor(math.log10(rough or 1))
    return next(power * each for each in (1, 2, 5, 10) if power * each >= rough)


def rounds_axis(last: int) -> Axis:
    return Axis(0, last, "round", least_step=1)


def covering(lines: Sequence[Line], title: str = "") -> Axis:
    """A vertical axis that holds 0, 1 and all of these lines."""
    values = [0, 1, *(y for line in lines for _, y in line.points)]
    return Axis(min(values), max(values), title)


def over_rounds(lines: Sequence[Line], last: int, title: str = "") -> Markup:
    """A chart of totals or counts, round by round."""
    up = covering(lines, title)._replace(least_step=1)
    return line_chart(lines, rounds_axis(last), up)


def line_chart(
    lines: Sequence[Line],
    x: Axis,
    y: Axis,
    summary: str = "",
    height: int = 190,
    width: int = WIDTH,
) -> Markup:
    """Lines on two axes, cut off at the top. Screen readers get `summary`, or where each ends."""
    top, floor = TOP + (FONT + 4 if y.title else 0), height - BOTTOM
    y = y.widened(min(5, max(1, (floor - top) // FONT - 1)))  # which may add a gap
    marks = [(mark, y.write(mark)) for mark in y.ticks]
    left = 8 + widest(text for _, text in marks)
    right = width - 10 - widest(line.label for line in lines)

    def across(value: float) -> float:
        return left + (value - x.low) / (x.high - x.low or 1) * (right - left)

    def up(value: float) -> float:
        return floor - (value - y.low) / (y.high - y.low or 1) * (floor - top)

    parts = [text(0, FONT, y.title, "start")] if y.title else []
    for mark, label in marks:
        parts.append(rule(left, right, up(mark)) + text(left - 5, up(mark) + 4, label, "end"))
    parts += [text(across(mark), floor + 16, x.write(mark)) for mark in x.marks()]
    parts.append(text((left + right) / 2, floor + 30, x.title))
    ends = []
    for line in lines:
        if points := [(across(a), up(b)) for a, b in below(line.points, y.high)]:
            parts.append(stroke(line, points))
            if line.label:
                ends.append((points[-1][1], right if line.aside else points[-1][0], line))
    ends.sort(key=lambda end: end[0])
    heights = spread([end[0] for end in ends], top, floor - 6)  # clear of the axis
    for (_, across_at, line), at in zip(ends, heights, strict=True):
        parts.append(text(across_at + 7, at + 4, line.label, "start", line.colour))
    said = (f"{line.label}: {amount(line.points[-1][1])}." for line in lines if line.label)
    return svg(parts, width, height, summary or " ".join(said))


def bar_chart(
    bars: Sequence[Bar], title: str, height: int, width: int = WIDTH, zeros: bool = False
) -> Markup:
    """Columns with their counts on top. An empty one has no count, unless `zeros`."""
    floor, slot = height - BOTTOM, (width - 16) / max(len(bars), 1)
    tallest = max((bar.height for bar in bars), default=0) or 1
    every = math.ceil((widest(bar.label for bar in bars) + 4) / slot)
    parts = [rule(8, width - 8, floor), text(width / 2, floor + 30, title)]
    for index, bar in enumerate(bars):
        middle, tall = 8 + slot * (index + 0.5), bar.height / tallest * (floor - TOP - FONT)
        thick = min(slot * 0.8, 56)
        parts.append(
            f'<rect x="{middle - thick / 2:.1f}" y="{floor - tall:.1f}" width="{thick:.1f}" '
            f'height="{tall:.1f}" rx="2" {paint("fill", bar.colour)}/>'
        )
        if bar.height or zeros:
            parts.append(text(middle, floor - tall - 4, amount(bar.height), colour="ink"))
        if index % every == 0:
            parts.append(text(middle, floor + 16, bar.label))
    said = ", ".join(f"{amount(bar.height)} for {bar.label}" for bar in bars if bar.height or zeros)
    return svg(parts, width, height, f"{title}: {said or 'none yet'}.")


def below(points: Points, ceiling: float) -> Points:
    """The points up to where the line first crosses the ceiling."""
    for index, (x, y) in enumerate(points):
        if y > ceiling:
            if index == 0:
                return []
            x0, y0 = points[index - 1]
            return [*points[:index], (x0 + (x - x0) * (ceiling - y0) / (y - y0), ceiling)]
    return points


def spread(heights: list[float], top: float, floor: float) -> list[float]:
    """Sorted label heights, nudged apart so that none overlap."""
    placed: list[float] = []
    for height in heights:
        placed.append(max(height, placed[-1] + FONT + 1 if placed else top))
    return [min(at, floor - (len(placed) - 1 - i) * (FONT + 1)) for i, at in enumerate(placed)]


def stroke(line: Line, points: Points) -> str:
    path = " ".join([f"{x:.1f},{y:.1f}" for x, y in points])
    style = 'stroke-width="1.6" stroke-dasharray="5 4"' if line.dashed else 'stroke-width="2.4"'
    if line.faint:
        style = 'stroke-width="1" opacity="0.6"'
    drawn = f'<polyline points="{path}" fill="none" {paint("stroke", line.colour)} {style}/>'
    if (line.dashed or line.faint) and len(points) > 1:
        return drawn
    x, y = points[-1]
    return f'{drawn}<circle cx="{x:.1f}" cy="{y:.1f}" r="3.2" {paint("fill", line.colour)}/>'


def paint(part: str, colour: str) -> str:
    return f'class="{part} as-{colour}" {part}="{COLOURS[colour]}"'


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "muted") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f"<text {place} {paint('fill', colour)}>{escape(words)}</text>"


def rule(left: float, right: float, y: float) -> str:
    return f'<path d="M{left:.1f} {y:.1f}H{right:.1f}" class="rule" stroke="#e2d8c5"/>'


def widest(labels: Iterable[str]) -> float:
    return max(map(len, labels), default=0) * FONT * 0.56


def svg(parts: list[str], width: int, height: int, summary: str) -> Markup:
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="{FONT}" stroke-linejoin="round" role="img" '
        f'aria-label="{escape(summary)}">{"".join(parts)}</svg>'
    )
