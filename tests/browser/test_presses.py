"""A tap or a key does what the person saw, once."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, played, start
from tests.browser.hall import pick


def centre(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def posts_of(page):
    sent = []
    page.on("request", lambda each: each.method == "POST" and sent.append(each.url))
    return sent


def stop_the_clock(page):
    """Then the taps are quick, however slow this machine is."""
    page.clock.install()
    page.clock.pause_at("2100-01-01")


def test_taps_meant_for_the_game_or_for_now_a_bet_press_nothing_else(device):
    page = device(has_touch=True)
    page.goto("/")
    page.click("#guided")
    page.wait_for_selector("#move-0")
    stop_the_clock(page)
    pads = [centre(page, f"#move-{side}") for side in (0, 1)]
    for tap in range(40):
        page.touchscreen.tap(*pads[tap % 2])
    for _ in range(1000):  # on a busy server, taps wait for a moment on the phone
        if page.locator("#forward").count():
            break
        page.clock.run_for(10)
    played(page, 40)
    sent, onward = posts_of(page), centre(page, "#forward")
    # Wherever the ending puts its buttons, no thumb that is still drumming presses one.
    for x, y in pads * 3:
        page.touchscreen.tap(x, y)
        page.clock.run_for(300)
    assert page.url.endswith("/play") and not sent
    page.clock.run_for(2000)
    with page.expect_navigation():
        page.touchscreen.tap(*onward)
    page.wait_for_load_state()
    under_the_thumb = page.locator(".options .just-appeared")
    assert under_the_thumb.count()
    page.touchscreen.tap(*centre(page, ".options .just-appeared >> nth=0"))
    assert page.url.endswith("/bet") and not sent
    page.clock.run_for(2000)
    page.tap("#option-0")
    page.wait_for_url("**/reveal/1")


def test_whoever_keeps_tapping_a_move_that_has_just_appeared_makes_it(device):
    page = device(has_touch=True)
    start(page, "optimist-pessimist")
    stop_the_clock(page)
    x, y = centre(page, "#move-1")
    tap = {"x": x, "y": y, "seen": []}
    page.evaluate(
        "t => sessionStorage['arena-taps'] = JSON.stringify([{...t, at: Date.now()}])", tap
    )
    page.reload()
    expect(page.locator("#move-1.just-appeared")).to_have_count(1)
    for _ in range(6):
        page.touchscreen.tap(x, y)
        page.clock.run_for(400)
    expect(page.locator("#game")).not_to_have_attribute("data-played", "0")


@pytest.mark.parametrize(
    ("level", "settings", "control"),
    [
        ("halving", {}, "#up-0"),
        ("halving", {"experts": 32}, ".stepper input"),
        ("traffic-leader", {}, "[type=range]"),
    ],
)
def test_enter_on_the_board_makes_no_move(device, level, settings, control):
    page = device(LAPTOP)
    start(page, level, **settings)
    sent = posts_of(page)
    page.press(control, "Enter")
    page.reload()
    played(page, 0)
    assert not [address for address in sent if address.endswith("/moves")]


def test_a_typed_count_changes_the_vote_before_its_box_is_left(device):
    start(page := device(), "halving", experts=16)
    page.fill("[data-most]", "12")
    expect(page.locator("#verdict")).to_contain_text("75%")


def test_a_double_tap_plays_one_round_though_the_first_is_answered_at_once(device):
    page = device(has_touch=True)
    start(page, "commute")
    page.wait_for_selector("#move-0:not(.just-appeared)")
    stop_the_clock(page)
    sent, button = posts_of(page), centre(page, "#move-0")
    for rounds, wait in ((1, 150), (1, 300), (2, 0)):
        page.touchscreen.tap(*button)
        played(page, rounds)
        page.clock.run_for(wait)
    page.reload()
    assert len(sent) == 2


def test_enter_after_a_hint_takes_no_second_one_and_the_hint_goes_with_the_move(device):
    page = device(LAPTOP)
    start(page, "halving", experts=4)
    page.click("#hint button")
    expect(page.locator("#sentence")).to_contain_text("Hint:")
    page.keyboard.press("Enter")
    page.wait_for_selector("#game:not(:has(.htmx-request))")
    page.click(f"#move-{page.get_attribute('#game', 'data-hinted')}")
    played(page, 1)
    expect(page.locator("#sentence")).not_to_contain_text("Hint:")
    expect(page.locator("#game[data-hinted]")).to_have_count(0)
    page.evaluate("document.querySelectorAll('[name=up]').forEach(b => b.checked = false)")
    page.locator("[name=up]:not([disabled])").first.evaluate("box => box.click()")
    page.dispatch_event("#move-1", "click")
    expect(page.locator("#hints")).to_have_text("with 1 hint")


def test_keys_that_scroll_the_console_scroll_it(hall):
    hall.begin("lockstep", "commute")
    hall.console.click("text=Reveal round 1")
    expect(hall.console.locator("#status")).to_contain_text("Round 2")
    sent = posts_of(hall.console)
    hall.console.bring_to_front()
    for key in ("Space", "PageDown"):
        before = hall.console.evaluate("scrollY")
        hall.console.keyboard.press(key)
        hall.console.wait_for_function("before => scrollY > before", arg=before)
    assert not sent


@pytest.mark.parametrize(
    "control", ["#start-lockstep form > .button", "text=Lecture 1, in 15", "text=Skip to it"]
)
def test_leaving_a_game_in_the_middle_asks_first(hall, control):
    if "Skip" in control:
        hall.console.click("text=Lecture 1, in 15")
        hall.console.wait_for_selector("#lesson")
    hall.begin("lockstep", "commute")
    pick(hall.phone(), 0)
    asked, sent = [], posts_of(hall.console)
    hall.console.on("dialog", lambda question: (asked.append(question.message), question.dismiss()))
    hall.console.locator(control).dispatch_event("click")
    assert len(asked) == 1 and "in progress" in asked[0]
    assert not sent


def test_the_links_in_every_header_are_big_enough_for_a_thumb(hall):
    phone = hall.phone()
    for address in (phone.url, "/", "/learn/halving"):
        phone.goto(address)
        links = phone.locator(":is(.masthead, .waymarks, .room-bar) a:visible").all()
        assert links and all(
            min(link.bounding_box()[side] for side in ("width", "height")) >= 43.5 for link in links
        ), address


def test_a_click_that_comes_twice_adds_the_bots_and_leaves_them(hall):
    sent = posts_of(hall.console)
    hall.console.eval_on_selector("#bots button", "button => (button.click(), button.click())")
    expect(hall.projector.locator("#count")).to_have_text("30 here")
    expect(hall.console.locator("#bots:not(.htmx-request)")).to_contain_text("Remove the 30 bots")
    assert len(sent) == 1
