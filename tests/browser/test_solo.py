"""Playing alone in every way that a browser allows."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, PHONE, assert_accessible, move, played, scores, start

pytestmark = pytest.mark.reuses_pages

EVERY_BOARD = ["commute", "market", "elimination", "halving", "market-maker", "traffic-randomized"]


def assert_accessible_twice(page):
    for size, scheme in ((LAPTOP, "dark"), (PHONE, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        assert_accessible(page)


@pytest.mark.reuses_pages(False)
def test_axe_finds_nothing(page):
    for level in EVERY_BOARD:
        start(page, level)
        move(page, 0)
        assert_accessible_twice(page)
    start(page, "optimist-pessimist-randomized", rounds=1)
    move(page, 0)
    assert_accessible_twice(page)
    replay = page.get_attribute("a:text-is('Replay')", "href")
    for path in ("/", "/games", "/levels/halving", "/nowhere", replay, f"{replay}/against"):
        page.goto(path)
        assert_accessible_twice(page)


@pytest.mark.parametrize("level", ["flights", "thresholds"])
def test_the_words_in_a_large_picture_have_contrast(device, level):
    page = device(LAPTOP)
    start(page, level)
    move(page, 0)
    assert_accessible(page)


def test_a_game_by_keyboard_alone(device):
    page = device(LAPTOP)
    page.goto("/")
    page.press("summary:has-text('Fool the vote')", "Enter")
    level = page.get_by_role("button", name="One is never wrong")
    for _ in range(20):
        if not level.evaluate("button => button === document.activeElement"):
            page.keyboard.press("Tab")
    expect(level).to_be_focused()
    page.keyboard.press("Enter")
    page.wait_for_url("**/games/*")
    for keys, rounds in (("1234u", 1), ("1u", 2), ("z", 1), ("12u", 2), ("1u", 3)):
        page.keyboard.type(keys)
        played(page, rounds)
        page.wait_for_selector("#game:not(:has(.htmx-request))")
    assert scores(page) == (3, 0, 3)
    expect(page.locator("#ending h2")).to_be_focused()


def test_a_game_without_javascript(device):
    page = device(java_script_enabled=False)
    start(page, "halving", experts=2)
    page.check("#up-0")
    page.check("#up-1")
    page.click("[formaction]")
    expect(page.locator(".call")).to_have_text("I say up")
    page.uncheck("#up-1")
    page.click("#move-1")
    expect(page.locator("#ending")).to_contain_text("You forced 1 mistake")
    page.goto(page.get_attribute("a:text-is('Replay')", "href"))
    page.press("#scrub", "Home")
    page.click("noscript button")
    expect(page.locator("#cost")).to_have_text("0")


def test_reload_the_back_button_and_a_second_tab(page):
    start(page, "optimist-pessimist")
    other = page.context.new_page()
    other.goto(page.url)
    move(page, 1)
    other.click("#move-0")
    expect(other.locator("#sentence")).to_contain_text("has changed since")
    move(other, 0)
    page.reload()
    assert scores(page) == (2, 1, 1)
    move(page, 1)
    page.click(".masthead a[href='/games']")
    expect(page.locator(".list")).to_contain_text("Carry on from round 4")
    page.go_back()
    played(page, 3)


def test_a_game_survives_a_killed_server(device, own_server):
    page = device(base_url=own_server.url)
    start(page, "optimist-pessimist")
    move(page, 1)
    own_server.kill()
    page.click("#move-0")
    expect(page.locator("#outbox")).to_contain_text("no connection")
    own_server.start()
    played(page, 2)
    expect(page.locator("#outbox")).to_be_empty()
    assert scores(page) == (2, 1, 1)


def test_a_stranger_scrubs_a_replay_and_tries_another_algorithm(page, device):
    start(page, "optimist-pessimist", rounds=4)
    for label in (1, 0, 1, 0):
        move(page, label)
    stranger = device()
    stranger.goto(page.get_attribute("a:text-is('Replay')", "href"))
    stranger.fill("#scrub", "1")
    played(stranger, 1)
    assert scores(stranger) == (1, 0, 1)
    expect(stranger.locator(".call")).to_have_text("I say down")
    stranger.click("text=Try another algorithm")
    expect(stranger.locator("#challenger")).to_have_text("2.33")
    stranger.wait_for_load_state()
    stranger.select_option("[name=learner]", "halving")
    expect(stranger.locator("#result")).to_contain_text("Halving needs")
