"""A phone is sent only what it can see, and never shows anything stale."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, move, start
from tests.browser.hall import on_round, pick
from webapp.web.differences import PACKED

OMITTED = "#sidebar.absent"
DRAWN = """(selector) => document.querySelector(selector).outerHTML
  .replaceAll(' data-omitted=""', "").replace(/\\s+/g, " ")"""


def look_at_sidebar(page):
    page.evaluate("document.getElementById('sidebar').scrollIntoView()")


def test_the_map_stays_and_the_sidebar_comes_when_it_is_looked_at(page):
    start(page, "commute")
    kinds = []
    page.on("response", lambda reply: kinds.append(reply.headers["content-type"]))
    for choice in (2, 0, 3):
        move(page, choice)
    assert kinds.count(PACKED) == 2
    expect(page.locator(OMITTED)).to_have_count(1)
    page.context.set_offline(True)
    look_at_sidebar(page)
    expect(page.locator("#sidebar.absent p")).to_be_in_viewport()
    page.context.set_offline(False)
    expect(page.locator("#history tbody tr")).to_have_count(3)
    move(page, 1)
    expect(page.locator("#history tbody tr")).to_have_count(4)
    shown = [page.evaluate(DRAWN, part) for part in (".town", "#sidebar")]
    page.reload()
    assert shown == [page.evaluate(DRAWN, part) for part in (".town", "#sidebar")]


@pytest.mark.parametrize(("width", "height"), [(412, 785), (430, 930), (820, 1180)])
def test_no_stand_in_shows_without_scrolling(device, width, height):
    start(page := device({"width": width, "height": height}), "commute")
    move(page, 0)
    expect(page.locator("#sidebar > p")).not_to_be_in_viewport()
    tops = page.eval_on_selector_all(".move", "(all) => all.map((each) => each.offsetTop)")
    assert tops.count(tops[0]) == tops.count(tops[-1])


def test_a_phone_that_is_turned_into_a_laptop_catches_up_with_another_tab(page):
    start(page, "commute")
    move(page, 0)
    other = page.context.new_page()
    other.goto(page.url)
    move(other, 1)
    page.set_viewport_size(LAPTOP)
    expect(page.locator("#history tbody tr")).to_have_count(2)
    expect(page.locator(".round")).to_contain_text("Round 3/")


def test_a_rooms_sidebar_follows_the_rounds_while_it_is_in_view(hall):
    phone = hall.phone()
    hall.begin("lockstep", "commute")
    pick(phone, 1)
    hall.press("Reveal round")
    on_round(phone, 2)
    expect(phone.locator(OMITTED)).to_have_count(1)
    look_at_sidebar(phone)
    expect(phone.locator("#history tbody tr")).to_have_count(1)
    hall.press("Reveal round")
    expect(phone.locator("#history tbody tr")).to_have_count(2)
