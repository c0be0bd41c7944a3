"""The lab in a real browser."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, assert_accessible
from tests.remote import bearing
from tests.support import KEY

pytestmark = pytest.mark.reuses_pages

LONG = "/lab?source=jammer&rounds=100000&experts=4&learner=exp3&learner=adahedge"


def test_the_keyboard_redraws_and_the_address_follows(device):
    page = device(LAPTOP, color_scheme="dark")
    page.goto("/lab")
    expect(page.locator("#results")).to_contain_text("13.41")
    page.get_by_label("Drag ε").press("End")
    expect(page).to_have_url(re.compile("epsilon=0.99"))
    expect(page.locator("#said")).to_contain_text("AdaHedge ends lowest")
    expect(page.get_by_label("Drag ε")).to_be_focused()
    expect(page.get_by_label("η")).to_have_value("4.61")
    assert_accessible(page)
    page.get_by_label("η").fill("0,1")
    page.get_by_label("η").press("Tab")
    expect(page).to_have_url(re.compile("epsilon=0.095163"))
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
    expect(page.get_by_role("button", name="Looks right")).to_be_visible()
    assert_accessible(page)


def test_a_corrected_file_is_read_and_its_reading_changed(page, tmp_path):
    file, read = tmp_path / "load.csv", page.get_by_role("button", name="Read it", exact=True)
    page.goto("/lab/tables")
    file.write_text("actual,Ann,Bo\n5,4,soon\n6,8,7\n")
    page.get_by_label("A file").set_input_files(file)
    read.click()
    expect(page.locator("#upload .complaint")).to_contain_text("soon")
    file.write_text("actual,target,Ann,Bo\n5,9,4,2\n6,9,8,7\n")
    os.utime(file, (0, 0))
    read.click()
    expect(page.locator("#upload .complaint")).to_contain_text("Choose it again")
    page.get_by_label("A file").set_input_files(file)
    read.click()
    expect(page.get_by_role("alert").first).to_contain_text("Which one is it?")
    assert_accessible(page)
    page.get_by_label("target").select_option(label="Left out")
    page.get_by_role("button", name="Read it this way").click()
    accept = page.get_by_role("button", name="Looks right")
    expect(accept).to_be_in_viewport(ratio=1)
    page.get_by_label("Bo", exact=True).select_option(label="Left out")
    expect(accept).to_be_hidden()
    page.get_by_role("button", name="Read it this way").click()
    accept.click()
    expect(page.locator("#results")).to_contain_text('1 forecast of "actual"')


def test_a_paste_replaces_a_file_and_a_new_outcome_the_old_one(page):
    page.goto("/lab/tables")
    page.get_by_label("A file").set_input_files(__file__)
    page.get_by_label("Or paste").fill("actual,Revised,Ann,Bo\n5,5,4,2\n6,7,8,7\n")
    page.get_by_role("button", name="Read it", exact=True).click()
    page.get_by_label("Revised").select_option(label="Outcome")
    page.get_by_role("button", name="Read it this way").click()
    page.get_by_role("button", name="Looks right").click()
    expect(page.locator("#results")).to_contain_text('2 forecasts of "Revised"')
    page.context.set_offline(True)
    page.get_by_label("Follow the Leader").check()
    expect(page.locator("#notice")).to_contain_text("No answer")
    page.context.set_offline(False)
    expect(page.locator("#results")).to_contain_text("Blend of Follow the Leader")


def test_a_large_download_arrives_whole(page):
    page.goto("/lab?rounds=30000")
    expect(page.locator(".plate")).to_be_visible()
    text = page.request.get("/lab/1.csv?rounds=30000").text()
    assert len(text) > 2**21 and text.splitlines()[-1].startswith("30000,")


def test_without_javascript(device):
    page = device(java_script_enabled=False)
    page.goto("/lab?rounds=2000&experts=200&learner=follow-the-leader")
    expect(page.locator("#results")).to_contain_text("Regret against time")
    page.get_by_label("Experts", exact=True).fill("2")
    page.get_by_role("radio", name="Weights").check()
    page.get_by_role("button", name="Redraw").first.click()
    expect(page.locator("#results")).to_contain_text("Whom Follow the Leader trusts")


def assert_refusal_in_view(page, text):
    page.wait_for_function(
        """(text) => [...document.querySelectorAll(".complaint, .excuse")].some((each) => {
            const { left, top, bottom, width } = each.getBoundingClientRect();
            const shows = (y) => each.contains(document.elementFromPoint(left + width / 2, y));
            return each.textContent.includes(text) && shows(top + 2) && shows(bottom - 2);
        })""",
        arg=text,
    )


def test_a_refusal_is_in_view_on_a_phone_until_it_is_put_right(page):
    page.goto("/lab")
    experts = page.get_by_label("Experts", exact=True)
    experts.fill("1")
    experts.press("Tab")
    assert_refusal_in_view(page, page.inner_text("#results .complaint"))
    expect(experts).to_be_in_viewport()
    experts.fill("3")
    experts.press("Tab")
    expect(page.locator(".complaint")).to_have_count(0)


@pytest.mark.parametrize("scripts", [True, False])
def test_a_refused_table_is_in_view_on_a_phone(device, scripts):
    page = device(java_script_enabled=scripts)
    page.goto("/lab/tables")
    page.get_by_label("paste").fill("Bus,Bike\n31,25\n28,soon\n30,24")
    page.get_by_role("button", name="Read it").click()
    expect(page.locator(".complaint", has_text="soon").last).to_be_in_viewport(ratio=1)


def test_giving_a_table_to_a_room_asks_before_it_ends_a_game(page):
    opened = page.request.post("/api/rooms", data={"activity": "commute"}, headers=bearing(KEY))
    code = opened.json()["code"]
    page.goto(f"/sign-in#{KEY}")
    page.wait_for_url("**/teach")
    page.goto("/lab/tables")
    page.get_by_label("paste").fill("Bus,Bike\n31,25\n28,26\n30,24")
    page.get_by_role("button", name="Read it").click()
    for role, answer in (("link", "Leave it running"), ("button", "End it and start the table")):
        page.locator("[name=room]").select_option(code)
        page.get_by_role("button", name="Start it in the room").click()
        expect(page.locator("main")).to_contain_text(re.compile(f"{code}.* middle"))
        assert_accessible(page)
        page.get_by_role(role, name=answer).click()
    expect(page.locator(".now")).to_contain_text("Pasted table")
