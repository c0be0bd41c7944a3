"""The drawing of regret against ε, for the lab, a lesson's slide and the exercise."""

import math
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from game.experiments import Sweep
from webapp.drawing import charts
from webapp.drawing.charts import Axis, Line
from webapp.drawing.numbers import amount

Marker = tuple[float, str, str]  # an ε, its label and its colour


def laid_out(
    lines: Sequence[Line], up: Axis, markers: Iterable[Marker] = ()
) -> tuple[list[Line], tuple[Axis, Axis]]:
    """These lines of regret against log₁₀ ε, with an upright at each marker, and their two axes."""
    label_height, uprights = (up.high - up.low) / 12, []
    # Labels stand above the curves, the left one higher so that it clears the other.
    for epsilon, label, colour in sorted(markers, reverse=True):
        up = up._replace(high=up.high + label_height)
        at = math.log10(epsilon)
        uprights.append(Line(label, colour, [(at, up.low), (at, up.high)], dashed=True))
    lines = [*uprights, *lines]
    lowest = min(at for line in lines for at, _ in line.points)
    ticks = range(math.ceil(lowest), 1)
    return lines, (Axis(lowest, 0, "ε, on a log scale", ticks, lambda log: f"{10**log:g}"), up)


def on_log_scale(points: Iterable[tuple[float, float]]) -> charts.Points:
    return [(math.log10(epsilon), float(regret)) for epsilon, regret in points]


def sweep_chart(found: Sweep, formula: float, dots: Sequence[Line] = ()) -> Markup:
    """The whole curve, marked at its lowest point and at the ε that a formula gives."""
    curve = Line("", "learner", on_log_scale(zip(found.epsilons, found.regrets, strict=True)))
    markers = (formula, "formula", "gold"), (found.best_epsilon, "best", "best")
    lines, axes = laid_out([curve, *dots], charts.covering([curve], "final regret"), markers)
    least = amount(found.regrets.min())
    summary = f"Regret against ε. It is least, {least}, at ε = {found.best_epsilon}."
    return charts.line_chart(lines, *axes, summary, height=220)
