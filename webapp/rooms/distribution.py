"""How a class's results are spread, as a histogram."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from webapp.drawing import charts
from webapp.drawing.numbers import amount, rounded

MOST_BARS = 12


class Bins(NamedTuple):
    bars: list[charts.Bar]
    rounded_to: float | None = None  # if a bar holds values that differ from its label


def binned(values: Sequence[float], span: Sequence[float] = (), places: int = 2) -> Bins:
    """A histogram's bars. Values that agree to `places` decimals count as one, as when shown.

    >>> [(bar.label, bar.height) for bar in binned([2, 4, 4]).bars]
    [('2', 1), ('3', 0), ('4', 2)]
    >>> [(bar.label, bar.height) for bar in binned([5 / 3, 1.668, 13 / 18]).bars]
    [('0.72', 1), ('1.67', 2)]
    """
    ordered = sorted(rounded(value, places) for value in values)
    counts = Counter(ordered)
    if not counts:
        return Bins([])
    low, high = span or (ordered[0], ordered[-1])
    whole = all(value == int(value) for value in counts)
    if whole and high - low < 2 * MOST_BARS:
        return Bins([charts.Bar(amount(n), counts[n]) for n in range(int(low), int(high) + 1)])
    if len(counts) <= MOST_BARS // 2:
        return Bins([charts.Bar(charts.tick(value), count) for value, count in counts.items()])
    # A few wild answers go in the end bars, rather than squeezing everyone else into one.
    wild = len(ordered) // 20
    low, high = ordered[wild], ordered[-1 - wild]
    mostly_whole = sum(value == int(value) for value in ordered) >= 0.8 * len(ordered)
    if mostly_whole and high - low < 2 * MOST_BARS - 1:
        step = 1.0
    else:
        step = charts.round_step(max((high - low) / (MOST_BARS - 2), 10**-places))
    nearest = sorted(int(rounded(value / step, 0)) for value in values)  # not rounded twice
    first, last = nearest[wild], nearest[-1 - wild]
    if last < nearest[-1]:
        last += (last - first) % 2  # where only every other bar is labelled, “≥” must be
    bins = Counter(min(max(each, first), last) for each in nearest)
    bars = []
    for n in range(first, last + 1):
        label = charts.tick(n * step)
        if n == first and nearest[0] < first:
            label = f"≤{label}"
        elif n == last and nearest[-1] > last:
            label = f"≥{label}"
        bars.append(charts.Bar(label, bins[n]))
    return Bins(bars, None if whole and step == 1 else step)


def histogram(
    values: Sequence[float],
    title: str,
    height: int = 150,
    span: Sequence[float] = (),
    colour: str = "learner",
    places: int = 2,
) -> Markup:
    """A chart of how these values are spread. Whole-numbered ones with one `span` line up."""
    bars, rounded_to = binned(values, span, places)
    bars = [bar._replace(colour=colour) for bar in bars]
    title += f", to the nearest {charts.tick(rounded_to)}" if rounded_to else ""
    return charts.bar_chart(bars, title, height)
