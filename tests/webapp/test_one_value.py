"""A number that is shown in two places is the same in both."""

import re
from decimal import ROUND_HALF_UP, Decimal

import pytest

from tests.support import words
from webapp.boards.data import FLIGHTS
from webapp.courses.homework.parts import Search
from webapp.drawing.numbers import amount, percent, rough
from webapp.rooms.activities.slide_figures import two_phase_sweep
from webapp.rooms.distribution import binned
from webapp.study.story import dial


@pytest.mark.parametrize(("rounds", "least"), [(100, "4.40"), (1000, "13.41"), (10_000, "41.88")])
def test_the_least_regret_is_the_same_on_every_page(visitor, rounds, least):
    page = words(visitor.get(f"/epsilon?rounds={rounds}").text)
    assert re.search(r"with expected regret ([\d.]+)\.", page)[1] == least
    assert f"regret of {least}." in Search("any", "", (rounds,)).brief("")


def test_the_chapter_the_slide_and_the_lab_agree_on_it(app, visitor):
    assert amount(dial.run(dial.best_stop()).regret) == "13.41"
    assert "13.41" in two_phase_sweep().caption
    lab = visitor.get("/lab?view=sweep&epsilon=0.3&learner=randomized-weighted-majority")
    assert "The best ε tried is 0.1, with 13.41" in lab.text


def test_homeworks_targets_are_those_that_stored_trials_were_marked_against():
    assert [Search("any", "", (rounds,)).target("") for rounds in (100, 10_000)] == [4.84, 46.06]


def test_a_total_of_flights_is_written_as_exact_arithmetic_rounds_it():
    """Minutes divided by 120 often end on a half, which float noise pushes either way."""
    minutes, costs = FLIGHTS.recorded.costs.clip(max=120), FLIGHTS.table.costs.round(9)
    for rounds in (4, 15, 200):
        for start in range(len(costs) - rounds):
            days = slice(start, start + rounds)
            exact = Decimal(minutes[days, 0].sum()) / 120
            total = sum(costs[days, 0].tolist())
            written = {Decimal(amount(each)) for each in (total, round(total, 9))}
            assert written == {exact.quantize(Decimal("0.01"), ROUND_HALF_UP)}


def test_a_half_rounds_one_way_however_it_is_written():
    assert (amount(12.125), rough(12.125), binned([12.125]).bars[0].label) == ("12.13",) * 3
    assert (percent(0.125), binned([12.5], places=0).bars[0].label) == ("13%", "13")


def test_a_histogram_rounds_once():
    bars, step = binned([0, 0.6, 1.1, 2.249, 3.1, 4.1, 5])
    assert step == 0.5
    assert [bar.label for bar in bars if bar.height] == ["0", "0.5", "1", "2", "3", "4", "5"]
