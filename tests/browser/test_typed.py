"""A decimal comma, typed key by key, as a browser's number input would have dropped it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP
from tests.browser.hall import QuickHall

pytestmark = pytest.mark.reuses_pages


def retype(field, keys):
    field.clear()
    field.press_sequentially(keys)


def test_a_number_bet_is_refused_in_our_words_then_saved_and_marked(device):
    hall = QuickHall(device)
    phone = hall.phone()
    hall.begin("bet", question="How many?", right="11,6 to 11,7")
    field, button = phone.get_by_label("Your bet"), phone.get_by_role("button", name="Bet")
    retype(field, "twelve")
    button.click()
    expect(phone.locator("#notice")).to_contain_text("a number")
    expect(phone.locator("#notice")).to_be_in_viewport()
    retype(field, "11,67")
    field.press("Enter")
    expect(phone.locator(".receipt")).to_contain_text("Saved: 11.67.")
    for label in ("Close the vote", "Show the split", "Reveal the answer"):
        hall.press(label)
    expect(phone.locator(".bet")).to_contain_text(re.compile(r"11\.67\b.* is right"))
    hall.assert_legible()


def test_a_levels_settings_take_a_comma_and_keep_a_refused_value(page):
    page.goto("/levels/optimist-pessimist")
    retype(page.locator("[name=epsilon]"), "1,5")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("main")).to_contain_text("0.001 to 0.999")
    expect(page.locator("[name=epsilon]")).to_have_value("1,5")
    retype(page.locator("[name=epsilon]"), "0,25")
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_url("**/games/*")
    page.goto("/games")
    expect(page.locator("main")).to_contain_text("0.25")


def test_the_labs_epsilon_takes_a_comma_and_its_slider_follows(device):
    page = device(LAPTOP)
    page.goto("/lab")
    retype(page.locator("#epsilon"), "0,01")
    page.keyboard.press("Tab")
    page.wait_for_url("**epsilon=0.01*")
    expect(page.locator("#slider")).to_have_value("-2")
