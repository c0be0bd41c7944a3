"""Hints, the special levels and the pages about a game, played on a phone."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    LAPTOP,
    assert_accessible,
    assert_fits,
    move,
    played,
    scores,
    start,
    switch_on,
)


def link(page, text):
    return page.get_attribute(f"a:text-is('{text}')", "href")


@pytest.mark.parametrize(
    ("level", "score", "par"),
    [("thresholds", "#cost", "4"), ("boss", "#cost", "8"), ("jam-dice", "#regret", "2.22")],
)
def test_following_the_hints_on_the_board_reaches_par(page, level, score, par):
    start(page, level)
    while not page.query_selector("#ending"):
        page.keyboard.press("h")
        page.wait_for_selector("#game:not(:has(.htmx-request)) .hint")
        assert_fits(page)
        move(page, page.get_attribute("#game", "data-hinted") or 0)
    assert (page.inner_text(score), page.inner_text("#par")) == (par, f"Par: {par}")
    assert page.inner_text(".stars") == "★★☆"
    assert_fits(page, "#next-steps")


@pytest.mark.parametrize(
    ("level", "roads", "regret"), [("jam-leader", "01" * 5, 5), ("minimax", "0001011000", 1.23)]
)
def test_one_tap_jams_a_road(page, level, roads, regret):
    start(page, level)
    for road in roads:
        assert_fits(page)
        move(page, road)
    assert (scores(page)[2], page.inner_text(".stars")) == (regret, "★★★")


def test_peeking_breaks_the_guarantee(page):
    start(page, "peek")
    for _ in range(20):
        assert_fits(page)
        move(page, page.get_attribute(".move:has(.drawn)", "value"))
    assert scores(page)[0] == 20
    expect(page.locator("#ending")).to_contain_text("You broke the guarantee")


@pytest.mark.parametrize(
    ("level", "rounds"),
    [
        ("break-weighted", [([0, 1], 1), ([0, 3], 1), ([0], 1)]),
        ("break-iterated", [([0], 1), ([0], 0), ([0], 1)]),
    ],
)
def test_breaking_a_claim(page, level, rounds):
    start(page, level)
    for up, label in rounds:
        assert_fits(page)
        switch_on(page, up)
        move(page, label)
    expect(page.locator("#claim")).to_contain_text("3 ≤ 2")
    expect(page.locator("#ending")).to_contain_text("You broke it")


def test_every_tap_counts_in_order_though_the_network_stalls_and_loses_an_answer(device):
    page, held = device(has_touch=True), []
    start(page, "mind-reader")
    assert_fits(page)
    taps = "0110" + "0011" * 14
    page.route("**/moves", lambda route: held.append(route), times=1)
    page.keyboard.type(taps[:50].replace("0", "d").replace("1", "u"))
    for tap in taps[50:] + "1":
        page.touchscreen.tap(90 + 180 * int(tap), 580)
    held[0].fetch()
    held[0].abort()
    played(page, 60)
    rows = list(csv.DictReader(io.StringIO(page.request.get(link(page, "CSV")).text())))
    assert "".join(row["outcome"] for row in rows) == taps
    assert int(page.inner_text("#guessed")) == sum(row["choice"] == row["outcome"] for row in rows)
    expect(page.locator("#habits .telling").first).to_contain_text("in pairs")
    assert_fits(page, "#next-steps")
    assert_accessible(page)


def test_tapping_and_the_number_line_without_javascript(device):
    page = device(java_script_enabled=False)
    start(page, "mind-reader", rounds=1)
    page.click("#move-1")
    expect(page.locator("#ending")).to_contain_text("of your taps")
    start(page, "thresholds")
    page.press("#point", "End")
    page.click("[formaction]")
    expect(page.locator(".call")).to_have_text("I guess out")


def test_review_proof_and_playing_on(device):
    page = device(LAPTOP, color_scheme="dark")
    start(page, "thresholds")
    assert_accessible(page)
    for keys, rounds in (("+++++++u", 1), ("-------u", 2)):
        page.keyboard.type(keys)
        played(page, rounds)
    review = link(page, "Review")
    page.goto(link(page, "The proof"))
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#proof[data-round='1'] .filled").last).to_have_text("1 ≤ 4")
    assert_accessible(page)
    page.goto(review)
    expect(page.locator("#slip-2")).to_contain_text("Pick 4° and go out")
    assert_accessible(page)
    page.click("text=Play on from here")
    played(page, 1)
