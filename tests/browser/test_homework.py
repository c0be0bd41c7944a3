"""The whole homework on a phone, from the instructor's form to the gradebook."""

import csv
import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, assert_accessible, assert_fits, played
from tests.homework import fields_of, good_epsilon, next_move, ones
from tests.support import HTMX, KEY
from webapp.courses.first_lecture import TASKS, USUAL
from webapp.storage import Store

pytestmark = pytest.mark.reuses_pages

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
# Sets a board and presses its button in one call.
MAKE_MOVE = """([ticked, button]) => {
  const boxes = document.querySelectorAll("#play [type=checkbox]");
  for (const box of boxes) box.checked = ticked.includes(Number(box.value));
  for (const group of document.querySelectorAll("#play [name^=among-]")) {
    const members = group.name.slice("among-".length).split(".").map(Number);
    group.value = members.filter((member) => ticked.includes(member)).length;
  }
  document.getElementById(`move-${button ?? (boxes.length ? 0 : ticked[0])}`).click();
}"""


@pytest.fixture
def store(server):
    """The server's own database, from which the script reads each position."""
    opened = Store(str(server.database))
    yield opened
    opened.close()


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def set_homework(teacher):
    teacher.goto(f"/sign-in#{KEY}")
    teacher.wait_for_url("**/teach")
    teacher.goto("/teach/homework/new")
    teacher.fill("[name=deadline]", "2090-01-10T23:59")
    for slug in USUAL[len(TASKS) :]:
        teacher.uncheck(f"[value={slug}]")
    press(teacher, "Get the link")
    return teacher.inner_text("#link")


def win(page, store, part):
    """The first move is made on the board. The rest are posted, which is far quicker."""
    page.click(f"#{part} button")
    played(page, 0)
    assert_fits(page)
    move = next_move(store, page.url)
    page.evaluate(MAKE_MOVE, [ones(move.advice or move.costs), move.label])
    played(page, number := 1)
    game = page.url.rpartition("/")[2]
    headers = HTMX | FORM | json.loads(page.get_attribute("body", "hx-headers"))
    while move := next_move(store, page.url):
        body = urlencode({"round": (number := number + 1), **fields_of(move)}, doseq=True)
        assert page.request.post(f"/games/{game}/moves", data=body, headers=headers).ok
    page.reload()
    expect(page.locator("#credit")).to_contain_text("Target reached")
    assert_fits(page)
    page.get_by_role("link", name="Back to the task").press("Enter")


def find_epsilon(page, part):
    rounds = int(
        re.search(r"([\d,]+) rounds", page.inner_text(f"#{part.slug}"))[1].replace(",", "")
    )
    page.click(f"#{part.slug} button")
    page.fill("#epsilon", good_epsilon(rounds))
    page.keyboard.press("Enter")
    expect(page.locator("#credit")).to_contain_text("✓")
    with page.expect_navigation():
        page.click("#forward")


def test_a_student_does_it_all_on_a_phone_and_is_in_the_gradebook(device, page, store):
    teacher = device(LAPTOP)
    page.goto(set_homework(teacher))
    page.fill("[name=name]", "Zoë 4471")
    page.keyboard.press("Enter")
    press(page, "Start task 1", "link")
    for task in TASKS:
        for part in task.parts:
            win(page, store, part.slug) if part.kind == "game" else find_epsilon(page, part)
        if task.slug == "epsilon":
            page.fill("#answer", "x" * 10_001)
            press(page, "Save")
            expect(page.locator("#receipt")).to_contain_text("the limit is 10,000")
            assert len(page.input_value("#answer")) == 10_001
            assert_accessible(page)
        page.fill("#answer", f"My thoughts on {task.slug}")
        page.keyboard.press("Tab")
        expect(page.locator("#receipt")).to_contain_text("Saved")
        press(page, re.compile("Next task|All tasks"), "link")
    expect(page.get_by_role("heading", name="All done")).to_be_visible()

    teacher.reload()
    assert_accessible(teacher)
    with teacher.expect_download() as download:
        press(teacher, "Download the gradebook", "link")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        (row,) = (each for each in csv.DictReader(file) if each["student"] == "Zoë 4471")
    assert (row["points"], row["out_of"]) == ("7", "7")
    assert row["answer: dice"] == "My thoughts on dice"
