"""The guided path, walked as a newcomer would."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, assert_accessible, assert_fits, play_all, played
from tests.path import BEST_PLAY, SECOND_STORY
from webapp.study.story.chapters import STORIES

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
        for stop, remark in ((7, "too jumpy"), (2, "too sleepy"), (4, "stayed calm")):
            page.click(f"#stop-{stop}")
            expect(page.locator(".mark")).to_contain_text(remark)
            assert_fits(page, "#forward" if stop == 4 else ".checking")
        return
    if slug == "third-seat":
        duel(page)
        return
    assert_fits(page)
    if slug == "unpredictable":
        page.keyboard.type("du" * 20)
        played(page, 40)
    elif slug in SECOND_STORY:
        play_second(page, slug)
    else:
        play_all(page, COMMUTE if slug == "regret" else BEST_PLAY[slug])
    assert_fits(page, "#next-steps .moves" if slug in SECOND_STORY else "#next-steps")


def duel(page):
    """A false bound by the keypad, whose counterexample is stepped through, and then a true one."""
    for key in ("2", "OPT", "+", "log₂ ", "n"):
        page.dispatch_event(f"[data-insert='{key}']", "click")
    assert_fits(page, "#check")
    page.dispatch_event("#check", "click")
    expect(page.locator(".frame .standing")).to_contain_text("false")
    for part in ("#reply", "#check"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
    assert_accessible(page)
    page.get_by_label("Previous round").dispatch_event("click")
    expect(page.locator(".frame .standing")).to_contain_text("true")
    page.get_by_role("textbox").fill("4(OPT + log2 n)")
    page.keyboard.press("Enter")
    expect(page.locator(".scene .chart")).to_be_visible()


def play_second(page, slug):
    for fields in SECOND_STORY[slug]:
        if "routine" in fields:
            play_all(page, [((), 0)] * 4)
            assert_fits(page)
            page.dispatch_event("#routine", "click")
        elif "extra" in fields:
            for slider, value in zip(("#angle", "#offset"), fields["extra"], strict=True):
                page.eval_on_selector(slider, "(slider, value) => slider.value = value", value)
            play_all(page, [((), 0)])
        else:
            play_all(page, [(fields["up"], fields["label"])])
    page.wait_for_selector("#ending")


def test_the_whole_path_on_a_phone(page):
    page.goto("/")
    assert_fits(page, ".seats")
    pitch = " ".join(page.locator("h1, #guided").all_inner_texts())
    follow(page, "#guided")
    assert len(re.findall(r"[A-Za-z]+", f"{pitch} {page.inner_text('.table')}")) <= 40
    for story in STORIES:
        for chapter in story.chapters:
            if chapter.slug != "unpredictable":
                assert_fits(page, ".actions")
                follow(page)
            play(page, chapter.slug)
            follow(page)
            pages = 3 + (chapter.slug == "minimax") + len(chapter.steps)
            for control in (".options [value='0']", *["#forward"] * pages, "#onward"):
                assert_fits(page, ".actions")
                follow(page, control)
        count = len(story.chapters)
        expect(page.locator("#tally")).to_contain_text(f"{count} of {count} chapters")
        assert_fits(page)
        if story is not STORIES[-1]:
            follow(page, "#sequel")


def test_a_chapter_by_keyboard_in_the_dark(device):
    page = device(LAPTOP, color_scheme="dark")
    page.goto("/learn/tune")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.keyboard.press("4")
    expect(page.locator(".mark")).to_contain_text("stayed calm")
    for key in ("Enter", "2", "Enter"):
        assert_accessible(page)
        with page.expect_navigation():
            page.keyboard.press(key)
    follow(page)
    expect(page.locator("#instance")).to_contain_text("ε = 0.1")
    follow(page)
    assert_accessible(page)


def test_a_chapter_and_its_proof_without_javascript(device):
    page = device(java_script_enabled=False)
    page.goto("/learn/halving")
    press(page, "#forward")
    for up, outcome in BEST_PLAY["halving"]:
        for expert in up:
            page.press(f"#up-{expert}", "Space")
        press(page, f"#move-{outcome}")
    for control in ("#forward", "text=500,000", "#forward", "#forward", "#prove"):
        press(page, control)
    page.press("#scrub", "Home")
    press(page, "noscript button")
    expect(page.locator("#proof")).to_contain_text("Before the first round")
    press(page, "a:has-text('Back to the theorem')")
    expect(page.locator("#instance")).to_contain_text("M = 3")
