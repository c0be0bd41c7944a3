"""The chart of regret against ε."""

import math

from markupsafe import Markup

from game.experiments import Sweep
from webapp.drawing import charts
from webapp.drawing.numbers import amount


def sweep_chart(found: Sweep, marked: float | None = None) -> Markup:
    """The formula that is marked is the one with hindsight, unless another's ε is given."""
    points = [(math.log10(e), float(r)) for e, r in zip(found.epsilons, found.regrets, strict=True)]
    best = min(points, key=lambda point: point[1])
    formula, top = math.log10(marked or found.tuned.epsilon), float(found.regrets.max())
    # The two marks are often close, so their labels stand on poles of different heights.
    lines = [
        charts.Line("", "adversary", points),
        charts.Line("Formula", "violet", [(formula, 0), (formula, 0.95 * top)], dashed=True),
        charts.Line("Best", "best", [(best[0], 0), (best[0], 0.7 * top)], dashed=True),
    ]
    across = charts.log_axis(found.epsilons[0], found.epsilons[-1], "ε, on a log scale")
    summary = f"Regret against ε. It is least, {amount(best[1])}, at ε = {found.best_epsilon}."
    return charts.line_chart(lines, across, charts.covering(lines, "regret"), summary, height=220)
