"""Real data and the learners from beyond the lecture, played to their ends on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import assert_accessible, assert_fits, move, played, scores, start

pytestmark = pytest.mark.reuses_pages

ROUNDS = 3


def history(page):
    """Each round's cells, oldest first."""
    rows = page.locator("#history tbody tr").all_inner_texts()
    return [row.split("\t")[1:] for row in reversed(rows)]


def assert_scores(page, paid, table):
    best = min(map(sum, zip(*table, strict=True)))
    assert scores(page) == pytest.approx((paid, best, paid - best), abs=0.011)
    assert_fits(page, "#next-steps")


@pytest.mark.parametrize("level", ["flights", "fog", "commute-adahedge", "commute-switching"])
def test_choosing_a_route(page, level):
    start(page, level, rounds=ROUNDS)
    for day in range(ROUNDS):
        assert_fits(page)
        if day == 1 and level in ("flights", "fog"):
            assert_accessible(page)
        page.keyboard.press(str(day + 1))
        played(page, day + 1)
    table = [[float(cell) for cell in row[0].split(" · ")] for row in history(page)]
    if level == "flights":
        table = [[min(minutes, 120) for minutes in row] for row in table]
    assert_scores(page, sum(row[day] for day, row in enumerate(table)), table)


def test_calling_the_real_market(page):
    start(page, "sp500", rounds=ROUNDS)
    for _ in range(ROUNDS):
        assert_fits(page)
        move(page, 1)
    rows = history(page)
    table = [[(call == "▲") != (row[2] == "up") for call in row[0].strip()] for row in rows]
    assert_scores(page, sum(row[2] == "down" for row in rows), table)
    expect(page.locator("#ending")).to_contain_text("This really happened")


@pytest.mark.parametrize("level", ["jam-adahedge", "jam-fixed-share", "jam-exp3"])
def test_jamming_every_road(page, level):
    start(page, level, rounds=ROUNDS)
    for road in range(3):
        page.keyboard.press(str(road + 1))
    for _ in range(ROUNDS):
        assert_fits(page)
        move(page, 0)
    assert_scores(page, ROUNDS, [[1, 1, 1]] * ROUNDS)
