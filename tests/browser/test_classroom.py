"""An instructor, a projector and phones, through each kind of activity and each kind of mishap."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import assert_accessible, assert_fits, move, scores, switch_on
from tests.browser.hall import Hall, answered, on_round, pick
from tests.support import Server

pytestmark = pytest.mark.reuses_pages


def test_lock_step(hall):
    phones = [hall.phone(), hall.phone(color_scheme="dark")]
    hall.assert_legible()
    widest = "e => (e.textContent = 'WWWWWW', e.scrollWidth <= e.parentElement.clientWidth)"
    assert hall.projector.eval_on_selector("#code", widest)
    hall.begin("lockstep", "commute", rounds=2)
    phones.append(hall.phone())
    for phone, road in zip(phones, (0, 1, 1), strict=True):
        pick(phone, road)
    expect(hall.projector.locator("#count")).to_contain_text("3 of 3")
    phones[0].reload()
    expect(phones[0].locator(".receipt")).to_contain_text("Lake Road")
    hall.console.click("#toggle-leaderboard")
    hall.press("Reveal round 1")
    rows = hall.projector.locator("#split tr").all_inner_texts()
    counts, costs = ([float(row.split()[at]) for row in rows] for at in (-3, -2))
    assert counts == [1, 2, 0, 0]
    for phone, road in zip(phones, (0, 1, 1), strict=True):
        on_round(phone, 2)
        assert scores(phone) == pytest.approx((costs[road], min(costs), costs[road] - min(costs)))
    assert scores(hall.projector)[0] == pytest.approx((costs[0] + 2 * costs[1]) / 3, abs=0.51)
    expect(hall.projector.locator("#leaders li")).to_have_count(3)
    hall.assert_legible()
    assert_fits(phones[0], ".receipt")
    phones[1].keyboard.press("3")
    expect(phones[1].locator(".receipt")).to_contain_text("Hill Pass")
    for page in (phones[1], hall.console, hall.projector):
        assert_accessible(page)
    hall.press("Reveal round 2")
    expect(phones[1].locator("#ending")).to_contain_text("Your regret is")
    hall.press("Replay somebody")
    hall.press("Next round of the replay")
    expect(hall.projector.locator("#status")).to_have_text("Round 1 of 2")
    hall.assert_legible()


def test_self_paced(hall):
    quick, slow = hall.phone(), hall.phone()
    hall.begin("selfpaced", "halving", experts=4)
    for phone in (quick, slow):
        phone.click("#begin")
        phone.wait_for_selector("#game")
    switch_on(slow, [0])
    hall.pause()
    expect(slow.locator(".clock")).to_have_text("Paused")
    hall.resume()
    for phone in (quick, slow):
        expect(phone.locator(".clock")).to_have_count(0)
    expect(slow.locator("#up-0")).to_be_checked()
    assert_fits(slow)
    for right in ([0, 1], [0]):
        switch_on(quick, right)
        move(quick, 1)
    move(slow, 1)
    expect(slow.locator("#place")).to_contain_text("place 2 of 2")
    expect(hall.projector.locator("#spread svg")).to_have_attribute(
        "aria-label", re.compile(r": 1 for 1, 1 for 2\.")
    )
    hall.assert_legible()
    slow.reload()
    slow.click("text=Try again")
    on_round_one = slow.locator(".heading .round")
    expect(on_round_one).to_have_text("Round 1")
    hall.press("End the games")
    expect(quick.locator("#ended")).to_contain_text(re.compile(r"forced: 2\b.* 2 rounds.* 1 of 2"))


def test_a_bet_and_typing_that_live_updates_leave_alone(hall):
    phone = hall.phone()
    hall.begin("bet", question="How many?", answer="Four.")
    hall.console.click("#start-bet summary")
    hall.console.fill("#start-bet [name=question]", "Half typed")
    phone.fill("[name=choice]", "12")
    hall.phone()
    expect(hall.console.locator("#count")).to_contain_text("0 of 2")
    expect(hall.console.locator("#start-bet [name=question]")).to_be_focused()
    hall.console.click("#timer >> text=60 s")
    expect(phone.locator(".clock")).to_be_visible()
    expect(phone.locator("[name=choice]")).to_be_focused()
    phone.keyboard.press("Enter")
    expect(phone.locator(".receipt")).to_contain_text("Saved: 12")
    assert_accessible(phone)
    for step in ("Close the vote", "Show the split"):
        hall.press(step)
        expect(hall.projector.locator("#answer")).to_have_count(0)
        phone.reload()
    hall.press("Reveal the answer")
    expect(phone.locator("#answer")).to_have_text("Four.")
    expect(hall.console.locator("#start-bet [name=question]")).to_have_value("Half typed")
    hall.assert_legible()


def test_starting_comes_first_on_a_phone_and_the_longest_bet_fits_the_projector(hall):
    assert_fits(hall.console, "#loader")
    text = "How much weight remains? " * 12
    options = "\n".join([text[:60]] * 6)
    hall.begin("bet", question=text[:200], options=options, answer=text)
    pick(hall.phone(), 0)
    for label in ("Close the vote", "Vote again", "Close the vote", "Show the split", "the answer"):
        hall.press(label)
    hall.assert_legible()


@pytest.mark.reuses_pages(False)
def test_a_clicker_advances_once_for_a_bounce_and_takes_a_show_of_hands(hall):
    hall.begin("lockstep", "market")
    expect(hall.projector.locator("#status")).to_have_text("Round 1/12")
    hall.projector.clock.install()
    hall.projector.clock.pause_at("2100-01-01")
    with answered(hall.projector):
        hall.projector.keyboard.press("PageDown")
    expect(hall.projector.locator("#status")).to_have_text("Round 2/12")
    hall.projector.keyboard.press("PageDown")
    hall.projector.clock.run_for(600)
    hall.projector.keyboard.press("2")
    expect(hall.projector.locator(".sentence")).to_contain_text("You called up")
    expect(hall.projector.locator("#status")).to_have_text("Round 3/12")


def test_a_rehearsal_plays_itself(hall):
    hall.console.click("text=Rehearse")
    hall.console.click("#toggle-auto_reveal")
    expect(hall.console.locator("#toggle-auto_reveal")).to_have_attribute("aria-pressed", "true")
    hall.begin("lockstep", "market", rounds=2, experts=8)
    expect(hall.projector.locator("#status")).to_have_text("Finished")
    hall.assert_legible()
    hall.console.click("text=Remove the 30 bots")
    expect(hall.projector.locator("#count")).to_have_text("0 here")


@pytest.mark.reuses_pages(False)
def test_a_phone_that_was_offline_or_asleep_catches_up_by_itself(hall):
    offline, asleep = hall.phone(), hall.phone()
    hall.begin("lockstep", "commute")
    on_round(asleep, 1)
    hide = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange")) }"""
    asleep.evaluate(hide, True)
    offline.context.set_offline(True)
    offline.evaluate("connect()")  # Chromium's pretend outage leaves an open stream running
    for _ in range(3):
        hall.press("Reveal round")
    for phone in (offline, asleep):
        on_round(phone, 1)
    offline.context.set_offline(False)
    on_round(offline, 4, timeout=3000)
    asleep.evaluate(hide, False)
    on_round(asleep, 4, timeout=3000)


@pytest.mark.reuses_pages(False)
def test_a_phone_polls_when_its_stream_is_held_up(hall):
    phone, held = hall.phone(), []
    phone.route("**/stream*", lambda route: held.append(route))
    phone.reload()
    hall.begin("lockstep", "commute")
    on_round(phone, 1)
    pick(phone, 0)
    assert held


def test_a_phone_without_javascript_can_play(device):
    hall = Hall(device)
    hall.begin("lockstep", "commute")
    phone = hall.phone(java_script_enabled=False)
    phone.click("#move-1")
    expect(phone.locator(".receipt")).to_contain_text("Main Street")


def test_phones_carry_on_after_the_server_is_killed_and_the_qr_code_leads_to_it(device, tmp_path):
    with Server(tmp_path / "arena.sqlite3", "--public-url", "http://arena.test:8000") as server:
        hall = Hall(device, base_url=server.url)
        assert hall.scanned() == [f"http://arena.test:8000/join/{hall.code}"]
        phone = hall.phone()
        hall.begin("lockstep", "commute")
        pick(phone, 2)
        server.kill()
        phone.click("#move-0")
        expect(phone.locator(".receipt")).to_contain_text("Not saved yet")
        server.start()
        expect(phone.locator(".receipt")).to_contain_text("Saved: Lake Road")
        hall.press("Reveal round 1")
        expect(phone.locator("#sentence")).to_contain_text("Lake Road cost you")
        assert hall.scanned() == [f"http://arena.test:8000/join/{hall.code}"]
        expect(hall.projector.locator(".invitation")).to_contain_text("arena.test:8000/join")


def test_a_finished_students_place_changes_as_others_pass_them(hall):
    first, second = hall.phone(), hall.phone()
    hall.begin("selfpaced", "optimist-pessimist", rounds=1)
    for phone, label in ((first, 0), (second, 1)):
        phone.click("#begin")
        move(phone, label)
        expect(phone.locator("#place")).to_contain_text("place 1 of")
    expect(first.locator("#place")).to_contain_text("place 2 of 2")


def test_a_phone_on_any_other_page_hears_that_the_class_has_moved_on(hall):
    phone = hall.phone()
    hall.begin("selfpaced", "commute", rounds=1)
    phone.press("#begin", "Enter")
    phone.press("#move-0", "Enter")
    phone.get_by_role("link", name="Replay").press("Enter")
    phone.wait_for_url("**/replays/*")
    hall.console.click("#toggle-leaderboard")
    hall.console.wait_for_selector("#toggle-leaderboard[aria-pressed=true]")
    with phone.expect_request_finished(lambda request: "version=" in request.url):
        phone.reload()
    expect(phone.locator("#moved-on")).to_be_empty()
    hall.begin("bet", question="Which?", options="This\nThat")
    expect(phone.get_by_role("link", name="Back to the class")).to_be_visible()
    phone.goto("/")
    phone.get_by_role("link", name="Back to the class").press("Enter")
    expect(phone.get_by_role("heading", name="Which?")).to_be_visible()
    expect(phone.locator("#moved-on")).to_be_empty()


def test_a_stream_keeps_the_lines_of_code_and_of_notes(hall):
    lesson = """title = "Lines"
[[step]]
title = "Code"
kind = "slide"
text = "```\\nfor t in rounds:\\n    play(t)\\n```"
notes = "First.\\n\\nSecond."
"""
    phone = hall.phone()
    file = {"name": "lines.toml", "mimeType": "text/plain", "buffer": lesson.encode()}
    hall.console.set_input_files("[type=file]", file)
    with hall.console.expect_navigation():
        hall.console.eval_on_selector("[type=file]", "input => input.nextElementSibling.click()")
    for page in (phone, hall.projector):
        assert page.inner_text("pre").strip() == "for t in rounds:\n    play(t)"
    hall.phone()  # which has the console redrawn
    expect(hall.console.locator("#live")).to_contain_text("2 here")
    assert hall.console.inner_text(".notes") == "First.\n\nSecond."
