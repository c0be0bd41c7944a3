"""What a student enters on a slow link, offline, at the deadline or on a shared browser."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, assert_accessible, move, played
from tests.support import KEY
from webapp.people.codes import new_code
from webapp.people.merging import merge
from webapp.people.persons import reset_code
from webapp.storage import Store, courses, homework
from webapp.storage.plans import TaskPlan

ANSWERS = "**/answer"
# Playwright's own blocking lets through what a page sends as it closes.
FAILING_FETCH = """{
  const real = fetch;
  window.fetch = (...request) => localStorage.cutOff ? Promise.reject() : real(...request);
}"""

AS_ON_AN_IPHONE = 'addEventListener("beforeunload", (event) => event.stopImmediatePropagation())'


class Course:
    """An assignment in the server's own database."""

    def __init__(self, store):
        self.store, self.code = store, new_code(8)
        tasks = ("leader", "epsilon", "proof-halving")
        made = homework.Assignment(self.code, "Week 3", tasks, "UTC", True, 0, None, self.code)
        made = made._replace(plans=dict.fromkeys(tasks, TaskPlan()), opens=0)
        store.write(
            courses.COURSES.insert, courses.Course(self.code, "ML", "UTC", 0, asks_for="Name")
        )
        store.write(lambda db: homework.ASSIGNMENTS.insert(db, made))
        self.link = f"/homework/{self.code}"
        self.task = f"{self.link}/tasks/leader"

    def close_in(self, seconds):
        due = {"deadline": time.time() + seconds}
        self.store.write(lambda db: homework.ASSIGNMENTS.change(db, due, code=self.code))

    def students(self):
        return sorted(
            self.store.fetch(courses.students_of, self.code), key=lambda each: each.joined
        )

    def sheets(self):
        return [self.store.fetch(homework.SHEETS.first, member=each.id) for each in self.students()]

    def answers(self):
        with self.store.read() as db:
            return [homework.answers_of(db, each).get("leader") for each in self.sheets()]

    def start(self, page, name):
        page.goto(self.link)
        page.fill("[name=name]", name)
        page.keyboard.press("Enter")

    def enter_code(self, page):
        page.fill("[name=personal]", self.students()[0].code)
        page.keyboard.press("Enter")


@pytest.fixture
def course(server):
    store = Store(str(server.database))
    yield Course(store)
    store.close()


@pytest.fixture
def ada(course, page):
    course.start(page, "Ada")
    page.get_by_role("link", name="Start task 1").press("Enter")
    page.wait_for_url(f"**{course.task}")
    return page


@pytest.fixture
def laptop(course, ada, device):
    page = device(LAPTOP)
    page.goto(course.task)
    course.enter_code(page)
    page.wait_for_url(f"**{course.task}")
    return page


def write(page, text):
    page.locator("#answer").press_sequentially(text)


def says(page, words):
    expect(page.locator("#receipt")).to_contain_text(words)


def cut_off(page):
    """No answer gets through, although pages still load."""
    page.context.add_init_script(FAILING_FETCH)
    page.evaluate(f"() => {{ localStorage.cutOff = 1; {FAILING_FETCH} }}")


def reconnect(page):
    page.evaluate("delete localStorage.cutOff")


def let_time_pass(page, seconds):
    page.evaluate("late => { Date.now = () => late }", round(1000 * (time.time() + seconds)))


def held_back(page, pattern):
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    return routes


def until(page, condition):
    for _ in range(300):
        if condition():
            return
        page.wait_for_timeout(100)
    pytest.fail("That never happened.")


def test_text_survives_an_instant_reload(course, ada):
    write(ada, "It follows")
    ada.reload()
    expect(ada.locator("#answer")).to_have_value("It follows")
    ada.press("#answer", "End")
    write(ada, " the jams")
    says(ada, "✓ Saved: 19")
    assert course.answers() == ["It follows the jams"]


def test_text_that_is_saved_during_a_slow_reload_is_in_the_new_page(course, ada):
    ada.add_init_script(AS_ON_AN_IPHONE)
    ada.reload()

    def deliver_after_the_save(route):
        drawn = route.fetch()
        saves[0].continue_()
        time.sleep(1)
        route.fulfill(response=drawn)

    saves = held_back(ada, ANSWERS)
    write(ada, "Crossed")
    until(ada, lambda: saves)
    ada.route(f"**{course.task}", deliver_after_the_save)
    ada.reload()
    expect(ada.locator("#answer")).to_have_value("Crossed")


def test_text_is_sent_when_its_tab_is_closed_at_once(course, ada):
    other_tab = ada.context.new_page()
    write(ada, "Last words")
    ada.close(run_before_unload=True)
    until(other_tab, lambda: course.answers() == ["Last words"])


def test_text_typed_offline_is_not_called_saved_and_outlives_its_tab(course, ada):
    write(ada, "One")
    says(ada, "✓ Saved")
    ada.context.set_offline(True)
    write(ada, " two")
    says(ada, "Not saved yet")
    ada.context.set_offline(False)
    says(ada, "✓ Saved: 7")

    cut_off(ada)
    write(ada, " three")
    later = ada.context.new_page()
    ada.close()
    later.goto(course.link)
    assert course.answers() == ["One two"]
    reconnect(later)
    until(later, lambda: course.answers() == ["One two three"])


def test_copies_that_overtake_each_other_do_not_conflict(course, ada):
    copies = held_back(ada, ANSWERS)
    for number, text in enumerate(("One", " two"), 1):
        write(ada, text)
        until(ada, lambda number=number: len(copies) == number)
    says(ada, "Saving")
    for copy in reversed(copies):
        copy.fulfill(response=copy.fetch())
    says(ada, "✓ Saved: 7")
    assert course.answers() == ["One two"]


@pytest.mark.parametrize("length", [10_001, 600_000])
def test_too_much_text_is_kept_and_pointed_to_from_the_next_task(course, ada, length):
    write(ada, "Short")
    says(ada, "✓ Saved")
    ada.fill("#answer", "x " * (length // 2) + "x")
    ada.get_by_role("link", name="Next task").click()
    expect(ada.locator("#notice")).to_contain_text("Lead the leader astray")
    ada.goto(course.link)
    expect(ada.locator("#notice")).to_be_empty()
    ada.get_by_role("link", name="not saved").click()
    says(ada, "the limit is")
    assert ada.locator("#receipt").bounding_box()["y"] < ada.locator("#answer").bounding_box()["y"]
    assert len(ada.input_value("#answer")) >= length
    expect(ada.locator("#receipt")).not_to_contain_text("✓")
    ada.fill("#answer", "Shorter")
    says(ada, "✓ Saved: 7")


def test_what_was_typed_before_the_deadline_counts_and_then_the_box_closes(course, ada):
    course.close_in(600)
    ada.reload()
    ada.context.set_offline(True)
    write(ada, "In time")
    let_time_pass(ada, 601)
    expect(ada.locator("#answer")).not_to_be_editable()
    expect(ada.get_by_role("button", name="Save")).to_be_disabled()
    course.close_in(0)
    ada.context.set_offline(False)
    says(ada, "✓ Saved")
    assert course.answers() == ["In time"]


def test_a_task_with_nothing_to_write_closes_at_the_deadline_too(course, ada):
    course.close_in(600)
    ada.goto(f"{course.link}/tasks/proof-halving")
    let_time_pass(ada, 601)
    expect(ada.locator("#closing")).to_be_visible()
    expect(ada.get_by_role("button", name="Start").first).to_be_disabled()


def test_a_conflict_shows_both_texts_and_either_takes_one_click(course, ada, laptop):
    write(laptop, "Laptop")
    says(laptop, "✓ Saved")
    write(ada, "Phone")
    expect(ada.locator("#rival")).to_contain_text("Laptop")
    assert_accessible(ada)
    ada.get_by_role("button", name="Replace").click()
    says(ada, "✓ Saved")
    assert course.answers() == ["Phone"]

    write(laptop, " again")
    laptop.get_by_role("button", name="Go back to the saved answer").click()
    expect(laptop.locator("#answer")).to_have_value("Phone")
    says(laptop, "✓ Saved")


def test_a_tab_that_comes_back_stops_saying_saved_if_its_text_has_been_replaced(ada, laptop):
    write(ada, "Phone")
    says(ada, "✓ Saved")
    laptop.reload()
    laptop.fill("#answer", "Laptop")
    says(laptop, "✓ Saved: 6")
    ada.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(ada.locator("#rival")).to_contain_text("Laptop")


def test_an_old_draft_that_is_typed_on_after_a_reload_still_conflicts(course, ada, laptop):
    cut_off(ada)
    write(ada, "Phone")
    write(laptop, "Laptop")
    says(laptop, "✓ Saved")
    ada.reload()
    write(ada, "!")
    reconnect(ada)
    expect(ada.locator("#rival")).to_contain_text("Laptop")
    assert course.answers() == ["Laptop"]


def test_the_next_student_on_a_browser_neither_gets_nor_sends_unsent_text(course, ada):
    cut_off(ada)
    write(ada, "Private")
    ada.goto(course.link)
    ada.on("dialog", lambda dialog: dialog.accept())
    ada.get_by_role("button", name="Sign out").click()
    ada.wait_for_selector("[name=name]")
    reconnect(ada)
    sent = []
    ada.on("request", lambda request: sent.append(request.post_data or ""))
    course.start(ada, "Bob")
    ada.get_by_role("link", name="Start task 1").press("Enter")
    write(ada, "Bob")
    says(ada, "✓ Saved: 3")
    assert not any("Private" in body for body in sent)
    assert course.answers() == [None, "Bob"]

    ada.goto(f"{course.link}?next={course.task}")
    course.enter_code(ada)
    says(ada, "✓ Saved: 7")
    assert course.answers() == ["Private", "Bob"]


def test_after_a_reset_the_new_code_brings_back_the_game_and_the_text(course, ada):
    game = ada.context.new_page()
    game.goto(course.task)
    game.click("#leader button")
    played(game, 0)
    (student,) = course.students()
    course.store.write(reset_code, student)
    game.dispatch_event("#move-0", "click")
    game.wait_for_selector("[name=personal]")
    write(ada, "Not lost")
    ada.get_by_role("link", name="Enter your personal code").click()
    course.enter_code(ada)
    says(ada, "✓ Saved: 8")
    course.enter_code(game)
    played(game, 0)


def test_a_game_goes_to_a_second_device_and_back(ada, laptop):
    ada.click("#leader button")
    move(ada, 0)
    laptop.click("#leader button")
    move(laptop, 1)
    ada.dispatch_event("#move-0", "click")
    expect(ada.locator("#sentence")).to_contain_text("as it stands")
    move(ada, 0)
    played(ada, 3)
    link = ada.locator(".task-bar a").bounding_box()
    assert min(link["width"], link["height"]) >= 44


def test_unsent_text_survives_a_merge_of_its_sheet(course, ada, device):
    course.start(other := device(), "Adda")
    other.wait_for_selector("#points")
    cut_off(ada)
    write(ada, "Mid-sentence")
    merged, kept = course.students()
    course.store.write(merge, kept, merged.id)
    ada.reload()
    expect(ada.locator("#answer")).to_have_value("Mid-sentence")
    reconnect(ada)
    says(ada, "✓ Saved")
    assert course.answers() == ["Mid-sentence"]


def test_a_bad_epsilon_is_explained_and_one_tried_offline_is_sent(course, ada):
    ada.goto(f"{course.link}/tasks/epsilon")
    ada.click("#short button")
    ada.fill("#epsilon", "7")
    ada.keyboard.press("Enter")
    expect(ada.locator("#feedback")).to_contain_text("must be a number")
    ada.context.set_offline(True)
    ada.fill("#epsilon", "0.001")
    ada.keyboard.press("Enter")
    expect(ada.locator("#outbox")).to_contain_text("is kept")
    ada.context.set_offline(False)
    expect(ada.locator("#feedback")).to_contain_text("too sleepy")


def test_the_instructor_confirms_a_past_deadline_and_double_clicks_on_a_slow_link(course, device):
    teacher = device(LAPTOP)
    teacher.goto(f"/sign-in#{KEY}")
    teacher.wait_for_url("**/teach")
    teacher.goto("/teach/homework/new")
    teacher.fill("[name=title]", course.code)
    teacher.fill("[name=deadline]", "2020-01-10T23:59")
    teacher.keyboard.press("Enter")
    expect(teacher.get_by_role("alert").filter(has_text="passed")).to_be_visible()
    teacher.check("[name=passed]")
    assert_accessible(teacher)

    posts = []
    teacher.on("request", lambda request: request.method == "POST" and posts.append(request))
    slow = {"offline": False, "latency": 600, "downloadThroughput": -1, "uploadThroughput": -1}
    link = teacher.context.new_cdp_session(teacher)
    link.send("Network.enable")
    link.send("Network.emulateNetworkConditions", slow)
    teacher.get_by_role("button", name="Get the link").evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 200); }"
    )
    expect(teacher.locator("#link")).to_be_visible()
    with course.store.read() as db:
        titles = [each.title for each in homework.ASSIGNMENTS.all(db)]
    assert (len(posts), titles.count(course.code)) == (1, 1)
