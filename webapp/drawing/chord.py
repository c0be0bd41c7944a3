"""The picture of (1 − ε)^c ≤ 1 − εc, on which the randomized proof rests."""

import numpy as np
from markupsafe import Markup

from webapp.drawing import charts

EPSILON = 0.8  # so large that the gap is easy to see


def chord_chart(height: int) -> Markup:
    costs = np.linspace(0, 1, 21)
    lines = [
        charts.Line("1 − εc", "adversary", charts.points_of(costs, 1 - EPSILON * costs)),
        charts.Line("(1 − ε)ᶜ", "learner", charts.points_of(costs, (1 - EPSILON) ** costs)),
    ]
    kept = charts.Axis(0, 1, f"weight kept, with ε = {EPSILON}", (0, 1 - EPSILON, 1))
    summary = "The curve meets its chord at the costs 0 and 1, and lies below it in between."
    return charts.line_chart(lines, charts.Axis(0, 1, "cost c", (0, 0.5, 1)), kept, summary, height)
