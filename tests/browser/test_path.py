"""The guided path, walked as a newcomer would."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, assert_accessible, assert_fits, play_all, played
from tests.path import BEST_PLAY
from webapp.path.chapters import CHAPTERS

pytestmark = pytest.mark.reuses_pages

COMMUTE = [((), day % 4) for day in range(10)]


def follow(page, selector="#forward"):
    with page.expect_navigation():
        page.evaluate("selector => document.querySelector(selector).click()", selector)


def press(page, selector):
    with page.expect_navigation():
        page.press(selector, "Enter")


def play(page, slug):
    if slug == "tune":
        for stop, remark in ((7, "too jumpy"), (2, "too sleepy"), (4, "That is par")):
            page.click(f"#stop-{stop}")
            expect(page.locator("#remark")).to_contain_text(remark)
            assert_fits(page, ".actions")
        return
    assert_fits(page)
    if slug == "unpredictable":
        page.keyboard.type("du" * 20)
        played(page, 40)
    else:
        play_all(page, COMMUTE if slug == "regret" else BEST_PLAY[slug])
    assert_fits(page, "#next-steps")


def test_the_whole_path_on_a_phone(page):
    page.goto("/")
    assert_fits(page, ".seats")
    pitch = " ".join(page.locator("h1, #guided").all_inner_texts())
    follow(page, "#guided")
    assert len(re.findall(r"[A-Za-z]+", f"{pitch} {page.inner_text('.table')}")) <= 40
    for slug in CHAPTERS:
        if slug != "unpredictable":
            assert_fits(page, ".actions")
            follow(page)
        play(page, slug)
        follow(page)
        for control in (".options [value='0']", "#forward", "#forward", "#onward"):
            assert_fits(page, ".actions")
            follow(page, control)
    expect(page.locator("#tally")).to_contain_text("You finished 10 of 10 chapters")
    assert_fits(page)


def test_a_chapter_by_keyboard_in_the_dark(device):
    page = device(LAPTOP, color_scheme="dark")
    page.goto("/learn/tune")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.keyboard.press("4")
    expect(page.locator("#remark")).to_contain_text("That is par")
    for key in ("Enter", "2", "Enter", "t"):
        if key != "t":
            assert_accessible(page)
        with page.expect_navigation():
            page.keyboard.press(key)
    expect(page.locator("#instance")).to_contain_text("ε = 0.1")


def test_a_chapter_and_its_proof_without_javascript(device):
    page = device(java_script_enabled=False)
    page.goto("/learn/halving")
    press(page, "#forward")
    for up, outcome in BEST_PLAY["halving"]:
        for expert in up:
            page.press(f"#up-{expert}", "Space")
        press(page, f"#move-{outcome}")
    for control in ("#forward", "text=500,000", "#forward", "#theorem", "#prove"):
        press(page, control)
    page.press("#scrub", "Home")
    press(page, "noscript button")
    expect(page.locator("#proof")).to_contain_text("Before the first round")
    press(page, "#back")
    expect(page.locator("#instance")).to_contain_text("M = 3 ≤ 3")
