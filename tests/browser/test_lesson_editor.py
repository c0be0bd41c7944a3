"""Making a lesson of one's own, on a laptop."""

from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, assert_accessible
from tests.support import KEY


def test_a_slide_is_added_previewed_moved_and_kept_through_a_dropped_link(device):
    page = device(LAPTOP)
    page.on("dialog", lambda question: question.accept())
    page.goto(f"sign-in#{KEY}")
    page.get_by_role("button", name="in 15").click()
    page.get_by_role("link", name="Add a step").click()
    page.get_by_role("button", name="A slide Words").dblclick()
    expect(page.locator("#minutes")).to_have_text("17 minutes")
    text, projector = page.get_by_role("textbox", name="Text"), page.frame_locator("iframe")
    text.fill("$x^2$")
    expect(projector.locator("msup")).to_be_visible()
    expect(text).to_be_focused()
    assert_accessible(page)

    page.route("**/steps/*", lambda route: route.abort())
    page.get_by_role("textbox", name="Title", exact=True).fill("Mine")
    expect(page.locator("#editor .receipt")).to_contain_text("Not saved yet")
    page.reload()
    page.unroute("**/steps/*")
    text.fill("Typed again")
    expect(projector.locator("#live")).to_contain_text("Typed again")

    rows = page.locator("#outline li")
    rows.nth(1).drag_to(rows.nth(3))
    expect(rows.nth(3)).to_contain_text("Mine")
    expect(page.locator("#minutes")).to_have_text("17 minutes")
    page.get_by_role("button", name="Delete").press("Enter")
    page.wait_for_url("**/teach")


def test_saving_a_step_leaves_its_rate_as_typed(device):
    page = device(LAPTOP)
    page.goto(f"sign-in#{KEY}")
    page.get_by_role("button", name="in 15").click()
    page.get_by_role("link", name="The morning commute").click()
    page.get_by_text("Settings", exact=True).click()
    page.locator("[data-eta]").fill("0.1")
    expect(page.locator("[name=epsilon]")).to_have_value("0.095163")
    page.fill("[name=epsilon]", "0.5")
    expect(page.locator("#editor .receipt")).to_have_text("✓ Saved")
    page.reload()
    expect(page.locator("[name=epsilon]")).to_have_value("0.5")
