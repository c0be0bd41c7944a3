"""One pass through each game for a whole room."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import assert_accessible, assert_fits
from tests.browser.hall import QuickHall

pytestmark = pytest.mark.reuses_pages


@pytest.mark.parametrize(
    ("kind", "settings", "key", "scheme"),
    [
        ("experts", {}, "u", "light"),
        ("jury", {"level": "jam-dice", "experts": 4}, "2", "dark"),
        ("jury", {"level": "penalties"}, "2", "light"),
        ("congestion", {"experts": 4}, "2", "light"),
    ],
)
def test_a_game_for_a_whole_room(device, kind, settings, key, scheme):
    hall = QuickHall(device, color_scheme=scheme)
    hall.begin(kind, rounds=2, **settings)
    hall.projector.wait_for_selector("#rules")
    hall.assert_legible()
    phone = hall.phone()
    hall.console.click("#toggle-auto_reveal")
    phone.keyboard.press(key)
    expect(hall.projector.locator("#status")).to_have_text("Round 2/2")
    expect(phone.locator(".heading .round")).to_have_text("Round 2/2")
    hall.assert_legible()
    assert_fits(phone, ".receipt")
    assert_accessible(phone), assert_accessible(hall.projector)
    phone.click("#move-0")
    expect(phone.locator("#ending")).to_be_visible()
    expect(hall.projector.locator("#status")).to_have_text("Finished")
    hall.assert_legible()
