"""A chart's ticks let a reader tell the value of everything in it."""

import re
from itertools import pairwise

import pytest

from webapp.drawing import charts


@pytest.mark.parametrize("height", [80, 140, 250])
@pytest.mark.parametrize(
    ("low", "high"), [(0, 12), (0, 10), (-1, 7), (0, 0.1 + 0.2), (57.2, 91), (-3e6, 1e5)]
)
def test_the_ticks_enclose_the_data_and_do_not_overlap(low, high, height):
    line = charts.Line("", "learner", [(0, low), (1, high)])
    chart = charts.line_chart([line], charts.Axis(0, 1), charts.Axis(low, high), height=height)
    rules = sorted(map(float, re.findall(r" ([\d.]+)H", chart)))
    heights = [*map(float, re.findall(r",([\d.]+)", re.search(r'points="(.*?)"', chart)[1]))]
    assert rules[0] <= min(heights) < rules[1] and rules[-2] < max(heights) <= rules[-1]
    assert all(below - above >= charts.FONT for above, below in pairwise(rules))
