"""A number that is shown in two places is the same in both."""

from decimal import ROUND_HALF_UP, Decimal
from importlib import import_module

import pytest

from tests.support import words
from webapp.boards.data import FLIGHTS
from webapp.courses.tasks import TASKS
from webapp.drawing.numbers import amount, percent, rough
from webapp.exercises.tuning import question_for, target_for
from webapp.rooms.activities.slide_figures import two_phase_sweep
from webapp.rooms.distribution import binned
from webapp.study.story.chapters import dice


@pytest.mark.parametrize(("rounds", "least"), [(100, "4.40"), (1000, "13.41"), (10_000, "41.88")])
def test_the_least_regret_is_the_same_on_every_page(visitor, rounds, least):
    assert f"with a regret of {least}." in question_for(rounds).solution
    lab = visitor.get(f"/epsilon?rounds={rounds}", follow_redirects=True)
    assert f"with {least}." in words(lab.text)


def test_the_chapter_the_slide_and_the_lab_agree_on_it(app, visitor):
    assert amount(dice.regret_with(dice.best_stop(1000), 1000)) == "13.41"
    assert "13.41" in two_phase_sweep().caption
    lab = visitor.get("/lab?view=sweep&epsilon=0.3&learner=randomized-weighted-majority")
    assert "is 0.1, with 13.41" in lab.text


def test_the_targets_for_epsilon_are_those_that_upgraded_tries_were_marked_against():
    migration = import_module("webapp.storage.migrations.versions.0010_epsilon_attempts")
    assert {rounds: target_for(rounds) for rounds in migration.TARGETS} == migration.TARGETS
    for part in TASKS["epsilon"].parts:
        for lot in "abcdefgh":
            assert migration.rounds_dealt(part.slug, lot, '{"epsilon": {}}') == part.rounds(lot)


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
