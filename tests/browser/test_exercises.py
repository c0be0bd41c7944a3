"""Puzzles and drills on a small phone, by tap and by keyboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, SlowLink, assert_accessible, assert_fits, move, played
from webapp.exercises import work
from webapp.storage import Store, attempts

pytestmark = pytest.mark.reuses_pages


@pytest.fixture
def question_on(server):
    store = Store(str(server.database))
    yield lambda page: work.question_in(store.fetch(attempts.by_id, page.url.rpartition("/")[2]))
    store.close()


def begin(page, slug):
    page.goto("/practice")
    page.dispatch_event(f"[data-starts={slug}]", "click")
    page.wait_for_selector("#answering")


def placed(page):
    return tuple(page.eval_on_selector_all("#placed li", "all => all.map((e) => e.dataset.at)"))


@pytest.mark.reuses_pages(False)
def test_building_a_proof_on_a_link_that_drops(page, question_on):
    begin(page, "build-factor-of-two")
    first, second, *rest = key = question_on(page).key()
    page.dblclick(f"#toggle-{second}")
    page.press(f"#toggle-{first}", "Enter")
    expect(page.locator("#moved")).to_contain_text("line 2")
    expect(page.locator("#pile :focus")).to_have_count(1)
    page.press(f"#lift-{first}", "Space")
    page.press(f"#lower-{first}", "Space")
    assert placed(page) == (second, first)
    page.press(f"#lower-{second}", "Space")
    page.reload()
    assert placed(page) == (first, second)
    page.press(f"#toggle-{rest[-1]}", "Enter")
    page.click("#check")
    expect(page.locator("#feedback")).to_contain_text("Line 3 does not follow yet")
    assert_accessible(page)
    for at in (rest[-1], *rest):
        page.press(f"#toggle-{at}", "Enter")
    assert placed(page) == key
    link = SlowLink(page)
    page.press("#check", "Enter")
    link.lose_the_answer()
    link.wait_for(1)
    link.clear()
    expect(page.locator("#solved h2")).to_be_focused()
    assert_accessible(page)


def test_filling_gaps_by_typing_and_by_tapping(page, question_on):
    begin(page, "fill-factor-of-two")
    for number in range(1, 6):
        expect(page.locator("#prompt")).to_contain_text(f"Question {number}")
        if number == 4:
            for sign in ("OPT", "", "T", "/", "2"):
                page.dispatch_event(f"[data-insert='{sign}']", "click")
            expect(page.locator("[name=box0]")).to_have_value("T/2")
            assert_accessible(page)
        else:
            page.fill("[name=box0]", question_on(page).key()[0])
        page.keyboard.press("Enter")
    expect(page.locator("#solved")).to_contain_text("without a slip")


def test_breaking_a_proof_on_its_board(page, question_on):
    begin(page, "break-factor-of-two")
    page.keyboard.press(str(int(question_on(page).key()[0]) + 1))
    page.wait_for_selector("#claim")
    assert_fits(page)
    page.keyboard.press("w")
    expect(page.locator(".advisor .weight-of").first).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("ArrowUp")
    played(page, 1)
    if not page.query_selector("#ending"):
        move(page, 0)
    page.press("#close-board", "Enter")
    expect(page.locator("#exercise")).to_contain_text("the false line")


@pytest.mark.parametrize("slug", ["conjecture-threshold", "prove-floor"])
def test_the_result_of_each_tap_in_a_duel_is_in_view(page, question_on, slug):
    def say(text):
        turn = page.input_value("[name=turn]")
        page.fill("[name=box0]", text)
        page.press("[name=box0]", "Enter")
        page.wait_for_selector(f"[name=turn][value='{turn}']", state="detached")

    page.goto(f"/practice/{slug}")
    page.click("[data-starts]")
    for wrong in ("1/3", "1/2", "2/3"):
        say(wrong)
        for part in page.locator("#reply, #hint, #check, [name=box0]").all():
            expect(part).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#hint")).to_be_visible()
    while not page.query_selector("#solved"):
        say(question_on(page).key()[0])
    expect(page.locator("#reply")).to_be_in_viewport(ratio=0.99)


def test_the_revision_sheet_prints_on_one_page(device):
    page = device(LAPTOP)
    page.goto("/manual/revision")
    assert_accessible(page)
    for paper in ("A4", "Letter"):
        assert page.pdf(format=paper).count(b"/Type /Page\n") == 1
