"""The second lecture's boards under a finger, and a duel between two phones."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import assert_accessible, assert_fits, move, played, start, switch_on

pytestmark = pytest.mark.reuses_pages


def drag(page, start, end):
    """Between two places, in the picture's own units."""
    box = page.locator("#field").bounding_box()
    unit, middle = box["width"] / 152, (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for at, (x, y) in enumerate((start, end)):
        page.mouse.move(middle[0] + unit * x, middle[1] + unit * y)
        page.mouse.up() if at else page.mouse.down()


def test_three_drags_make_a_perfect_vote(page):
    start(page, "boosting")
    cuts = [
        ((-32, -45), (-43, 45), "30%"),
        ((-11, 45), (11, -45), "21%"),
        ((38, -45), (27, 45), "18%"),
    ]
    for top, bottom, error in cuts:
        drag(page, top, bottom)
        expect(page.locator("#error b")).to_have_text(error)
        assert_fits(page)
        if error == "21%":
            assert_accessible(page)
        move(page, 0)
    expect(page.locator("#ending")).to_contain_text("A perfect vote, with 3 cuts")
    assert_fits(page, "#next-steps .moves")


def test_the_slider_and_a_tap_set_the_wall(page):
    start(page, "winnow")
    page.fill("#switches-on", "64")
    expect(page.locator(".gauge .guess")).to_have_text("Winnow guesses on")
    page.press("#up-9", "Space")
    expect(page.locator(".gauge .guess")).to_have_text("Winnow guesses off")
    move(page, 1)
    expect(page.locator("#suspects")).to_have_text("63")
    expect(page.locator(".gauge")).to_contain_text("weigh 126")
    assert_fits(page), assert_accessible(page)


def test_the_wall_s_buttons_turn_one_switch_on_or_off(page):
    start(page, "winnow")
    switch_on(page, [2, 31])
    move(page, 0)
    for key, on in (("+", [0, 2, 31]), ("-", [0, 2]), ("-", [0])):
        page.keyboard.press(key)
        assert [int(each.input_value()) for each in page.locator("[name=up]:checked").all()] == on


def test_two_friends_duel_by_a_link(device):
    host, guest = device(), device(color_scheme="dark")
    host.goto("/duel")
    host.press("summary", "Enter")
    host.fill("[name=rounds]", "2")
    host.press("#get-link", "Enter")
    guest.goto(host.input_value("#link"))
    guest.get_by_role("button", name="Accept").press("Enter")
    for number in (1, 2):
        for page in (host, guest):
            page.wait_for_selector("#seat")
            assert_fits(page, ".receipt")
            page.dispatch_event("#move-1", "click")
        played(host, number), played(guest, number)
    expect(guest.locator("#ending")).to_contain_text("It is a draw")
    assert_fits(guest), assert_accessible(guest)
