"""The lab in a real browser."""

import re

from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, assert_accessible

LONG = "/lab?source=jammer&rounds=100000&experts=4&learner=exp3&learner=adahedge"


def test_the_keyboard_redraws_and_the_address_follows(device):
    page = device(LAPTOP, color_scheme="dark")
    page.goto("/lab")
    expect(page.locator("#results")).to_contain_text("13.41")
    page.get_by_label("Drag ε").press("End")
    expect(page).to_have_url(re.compile("epsilon=0.99"))
    expect(page.locator("#said")).to_contain_text("AdaHedge ends lowest")
    expect(page.get_by_label("Drag ε")).to_be_focused()
    assert_accessible(page)
    page.get_by_role("radio", name="Regret").press("ArrowRight")
    expect(page.locator("#results")).to_contain_text("Whom AdaHedge trusts")


def test_long_work_is_cancelled_and_a_tournament_fits_a_phone(page):
    page.goto(LONG)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("link", name="Start again")).to_be_focused()
    page.get_by_label("Rounds", exact=True).fill("20")
    page.get_by_role("radio", name="Tournament").check()
    expect(page.locator(".league")).to_be_visible()
    assert_accessible(page)


def test_a_pasted_table_survives_its_refusal(page):
    page.goto("/lab/tables")
    page.get_by_label("paste").fill(broken := "Bus,Bike\n31,25\n28,soon\n30,24")
    page.get_by_role("button", name="Read it").click()
    expect(page.locator("#upload .complaint")).to_contain_text("soon")
    expect(page.get_by_label("paste")).to_have_value(broken)
    assert_accessible(page)
    page.get_by_label("paste").fill(broken.replace("soon", "26"))
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_role("link", name="Run it in the lab")).to_be_visible()
    assert_accessible(page)


def test_without_javascript(device):
    page = device(java_script_enabled=False)
    page.goto("/lab?rounds=2000&experts=200&learner=follow-the-leader")
    expect(page.locator("#results")).to_contain_text("Regret against time")
    page.get_by_label("Experts", exact=True).fill("2")
    page.get_by_role("radio", name="Weights").check()
    page.get_by_role("button", name="Redraw").first.click()
    expect(page.locator("#results")).to_contain_text("Whom Follow the Leader trusts")
