"""Moves and bets on a link that is slow, drops answers or is gone."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import SlowLink, move, played, scores, start
from tests.browser.hall import on_round, pick


def go_offline(phone):
    phone.context.set_offline(True)
    phone.evaluate("connect()")  # Chromium's pretend outage leaves an open stream running


@pytest.mark.parametrize("kind", ["lockstep", "bet"])
def test_the_last_choice_stands_and_saved_shows_only_when_it_is(hall, kind):
    phone = hall.phone()
    if kind == "bet":
        hall.begin("bet", question="Which?", options="Lake Road\nMain Street")
    else:
        hall.begin("lockstep", "commute")
    link = SlowLink(phone)
    for choice in (0, 1):
        phone.click(f"#move-{choice}")
    link.wait_for(2)
    hall.phone()  # which redraws nothing that is waiting
    hall.console.click("#toggle-leaderboard")
    expect(hall.console.locator("#toggle-leaderboard")).to_have_attribute("aria-pressed", "true")
    expect(phone.locator(".receipt")).to_have_text("Saving…")
    expect(phone.locator("#move-1")).to_have_attribute("aria-pressed", "true")
    link.clear()
    for _ in ("now", "after a reload"):
        expect(phone.locator(".receipt")).to_contain_text("Saved: Main Street")
        expect(phone.locator("#move-0")).to_have_attribute("aria-pressed", "false")
        phone.reload()


def test_a_tap_made_offline_is_sent_if_its_round_is_still_open(hall):
    in_time, late, changed = hall.phone(), hall.phone(), hall.phone()
    hall.begin("lockstep", "commute")
    pick(changed, 0)
    for phone in (in_time, late, changed):
        on_round(phone, 1)
        go_offline(phone)
        phone.click("#move-2")
        expect(phone.locator(".receipt")).to_contain_text("Not saved yet")
    in_time.context.set_offline(False)
    expect(in_time.locator(".receipt")).to_contain_text("Saved: Hill Pass")
    hall.press("Reveal round 1")
    for phone, said in ((late, "did not count"), (changed, "earlier choice of Lake Road counts")):
        phone.context.set_offline(False)
        on_round(phone, 2)
        expect(phone.locator("#notice")).to_contain_text(said)
        expect(phone.locator(".receipt")).to_have_text("Your move.")
        expect(phone.locator("#outbox")).to_be_empty()


def test_a_pick_that_meets_a_pause_waits_for_its_end(hall):
    phone = hall.phone()
    hall.begin("lockstep", "commute")
    on_round(phone, 1)
    go_offline(phone)
    phone.click("#move-2")
    come_back_to_a_pause(hall, phone)
    hall.resume()
    expect(phone.locator(".receipt")).to_contain_text("Saved: Hill Pass")
    assert "paused" not in phone.inner_text("body").lower()


def come_back_to_a_pause(hall, phone):
    hall.console.reload()  # or it would take a second press so soon for a bounce
    hall.pause()
    expect(hall.projector.locator(".clock")).to_have_text("Paused")
    phone.context.set_offline(False)
    expect(phone.locator("#outbox")).to_contain_text("paused")


def test_taps_outlast_a_pause_and_a_reload_and_say_so_if_their_game_ends_first(hall):
    phone = hall.phone()
    hall.begin("selfpaced", "mind-reader")
    phone.press("#begin", "Enter")
    played(phone, 0)
    go_offline(phone)
    phone.keyboard.type("duu" * 10)
    come_back_to_a_pause(hall, phone)
    phone.reload()
    hall.resume()
    played(phone, 30)
    assert "paused" not in phone.inner_text("body").lower()

    go_offline(phone)
    phone.keyboard.type("ud")
    come_back_to_a_pause(hall, phone)
    hall.console.press("#next button", "Enter")
    phone.wait_for_selector("#ended")
    expect(phone.locator("#notice")).to_contain_text("not saved")
    expect(phone.locator("#outbox")).to_be_empty()


def test_a_refusal_to_start_in_a_pause_goes_with_the_pause(hall):
    phone = hall.phone()
    hall.begin("exercise")
    hall.pause()
    phone.wait_for_selector("#stage[inert]")
    phone.dispatch_event("#begin", "click")
    expect(phone.locator("#notice")).to_contain_text("paused")
    hall.resume()
    phone.wait_for_selector("#stage:not([inert])")
    assert "paused" not in phone.inner_text("body").lower()


def test_a_refused_bet_says_why_and_the_earlier_one_stands(hall):
    phone = hall.phone()
    hall.begin("bet", question="How many?")
    for typed in ("7", "1e300"):
        phone.fill("[name=choice]", typed)
        phone.keyboard.press("Enter")
        expect(phone.locator(".receipt")).to_contain_text("Saved: 7")
    expect(phone.locator("#notice")).to_contain_text("number")
    expect(phone.locator("[name=choice]")).to_have_value("1e300")


def test_a_second_tap_in_solo_play_is_visibly_turned_away(page):
    start(page, "optimist-pessimist")
    link = SlowLink(page)
    page.click("#move-1")
    page.click("#move-0")
    expect(page.locator("#outbox")).to_contain_text("not count")
    expect(page.locator("#move-1")).to_have_attribute("aria-pressed", "true")
    link.wait_for(1)
    link.clear()
    played(page, 1)
    move(page, 0)
    assert scores(page) == (2, 1, 1)


def test_a_move_survives_a_reload_and_a_lost_answer_and_is_played_once(page):
    start(page, "optimist-pessimist")
    page.route("**/moves", lambda route: route.abort())
    page.click("#move-1")
    expect(page.locator("#outbox")).to_contain_text("no connection")
    page.reload()
    expect(page.locator("#outbox")).to_contain_text("no connection")
    link = SlowLink(page)
    link.lose_the_answer()
    link.wait_for(1)
    link.clear()
    played(page, 1)
    expect(page.locator("#sentence")).not_to_have_class("complaint")
    assert scores(page) == (1, 0, 1)


def test_quick_taps_all_count_in_their_order_though_an_answer_is_lost(page):
    start(page, "mind-reader", rounds=12)
    link, taps = SlowLink(page), "011010001110"
    for tap in taps[:5]:
        page.click(f"#move-{tap}")
    link.lose_the_answer()
    for tap in taps[5:] + "000":
        page.click(f"#move-{tap}")
    link.wait_for(1)
    link.clear()
    played(page, 12)
    rows = page.request.get(page.get_attribute("a:text-is('CSV')", "href")).text().splitlines()
    at = rows[0].split(",").index("outcome")
    assert "".join(row.split(",")[at] for row in rows[1:]) == taps


def test_taps_that_get_no_answer_say_that_they_are_being_sent(page):
    start(page, "mind-reader")
    link = SlowLink(page)
    page.keyboard.type("udu")
    expect(page.locator("#outbox")).to_have_text("Sending…")
    link.clear()
    played(page, 3)
    expect(page.locator("#outbox")).to_be_empty()


def test_the_trail_of_taps_is_the_one_that_a_reload_shows(page):
    start(page, "mind-reader")
    count = 0
    for burst in "u", "d", "uud", "d", "uduuddud", "u", "dd":
        page.keyboard.type(burst)
        played(page, count := count + len(burst))
        trail = page.locator(".trail li").all_text_contents()
        assert len(trail) == min(count, 6) and all(trail)
    caught = page.locator(".trail .caught").count()
    page.reload()
    assert page.locator(".trail li").all_text_contents() == trail
    assert page.locator(".trail .caught").count() == caught


def test_taps_wait_on_the_phone_while_the_server_has_a_queue_and_then_go_together(page):
    page.clock.install()
    start(page, "mind-reader")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    sent = []

    def after_an_hour(route):
        sent.append(route.request.post_data_json["taps"])
        reply = route.fetch()
        route.fulfill(response=reply, headers=reply.headers | {"waited": "3600000"})

    page.route("**/moves", after_an_hour)
    page.keyboard.type("u")
    played(page, 1)
    page.keyboard.type("ddu")
    page.clock.run_for(2000)  # the longest pause
    played(page, 4)
    assert sent == ["1", "001"]


def test_a_wifi_s_sign_in_page_is_not_taken_for_an_answer(page):
    start(page, "optimist-pessimist")
    page.route("**/moves", lambda route: route.fulfill(body="<h1>Accept our terms</h1>"), times=1)
    page.click("#move-1")
    played(page, 1)
    expect(page.locator("body")).not_to_contain_text("Accept our terms")


def test_the_learners_call_is_blurred_until_it_fits_the_board(page):
    start(page, "halving", experts=2)
    link, verdict = SlowLink(page), page.locator("#verdict > *")
    for advisor in (0, 1):
        page.click(f"#up-{advisor}")
    expect(verdict).to_have_css("filter", "blur(5px)")
    link.lose_the_answer(), link.lose_the_answer()
    expect(verdict).to_have_css("filter", "blur(5px)")
    link.wait_for(1)
    link.clear()
    expect(page.locator(".call")).to_have_text("I say up")
    expect(verdict).to_have_css("filter", "none")
    expect(page.locator("#notice")).to_be_empty()


def test_a_board_visibly_takes_no_change_while_its_move_is_on_the_way(page):
    start(page, "weighted-majority")
    link = SlowLink(page)
    page.click("#move-1")
    page.click("#up-0")
    expect(page.locator("#up-0")).not_to_be_checked()
    expect(page.locator("#outbox")).to_contain_text("not count")
    link.wait_for(1)
    link.clear()
    played(page, 1)


def test_taps_outlast_a_request_that_the_browser_repeats_by_itself(page):
    start(page, "mind-reader")
    link = SlowLink(page)
    for tap in (1, 0, 0, 0):
        page.click(f"#move-{tap}")
    link.wait_for(1).fetch()
    link.clear()
    played(page, 4)
