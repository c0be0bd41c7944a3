"""What is typed but not yet sent outlasts its tab, and nothing else does."""

from playwright.sync_api import expect

from tests.browser.driving import assert_accessible
from tests.browser.test_course import press, signed_in
from tests.browser.test_exercises import begin, placed


def reopened(page):
    """As when a phone kills the tab: no event tells the page, and its session is gone."""
    address, fresh = page.url, page.context.new_page()
    page.close()
    fresh.goto(address)
    return fresh


def test_an_unchecked_answer_is_kept_for_its_own_question_only(page):
    begin(page, "fill-factor-of-two")
    page.fill("[name=box0]", "77")
    page.dispatch_event("[data-insert='/']", "click")
    page = reopened(page)
    expect(page.locator("[name=box0]")).to_have_value("77/")
    page.press("[name=box0]", "Enter")
    page.wait_for_selector("#feedback > *")
    page.fill("[name=box0]", "77/2")
    page = reopened(page)
    expect(page.locator("[name=box0]")).to_have_value("77/2")

    fields = page.eval_on_selector("#answering", "form => Object.fromEntries(new FormData(form))")
    page.request.post(f"{page.url}/moves", form=fields | {"show": "1"})  # from another device
    page.reload()
    expect(page.locator("#prompt")).to_contain_text("Question 2")
    expect(page.locator("[name=box0]")).to_be_empty()


def test_a_half_built_proof_outlasts_its_tab(page):
    begin(page, "build-factor-of-two")
    for at in "20":
        page.press(f"#toggle-{at}", "Enter")
    assert placed(reopened(page)) == ("2", "0")


def new_assignment(teacher):
    teacher.press("#new-course summary", "Enter")
    teacher.fill("#new-course [name=title]", "Learning")
    press(teacher, "Start the course")
    teacher.fill("#new-assignment [name=title]", "Week 3")
    press(teacher, "New assignment"), press(teacher, "←")
    teacher.wait_for_selector("#settings")
    return teacher


def test_a_draft_yields_to_newer_work_and_can_be_discarded(device):
    teacher, colleague = new_assignment(signed_in(device)), signed_in(device)
    teacher.fill("#settings [name=title]", "Mine")
    teacher.fill("#settings [name=late_days]", "3")
    colleague.goto(teacher.url)
    colleague.fill("#settings [name=title]", "Theirs")
    with colleague.expect_navigation():
        colleague.keyboard.press("Enter")
    teacher = reopened(teacher)
    expect(teacher.locator("#settings [name=late_days]")).to_have_value("3")
    expect(teacher.locator("#settings [name=title]")).to_have_value("Theirs")
    assert_accessible(teacher)
    press(teacher, "Discard")
    for _ in ("now", "after a reload"):
        expect(teacher.locator("#settings [name=late_days]")).to_have_value("0")
        expect(teacher.locator(".unsaved")).to_have_count(0)
        teacher.reload()


def test_the_next_person_at_a_browser_gets_no_draft(device):
    teacher = new_assignment(signed_in(device))
    assignment = teacher.url
    teacher.fill("#settings [name=title]", "Private")
    press(teacher, "Staff")
    teacher.fill("#invite [name=name]", "Grace")
    press(teacher, "Make their link"), press(teacher, "Make them an instructor")
    expect(teacher.locator("#staff h2")).to_contain_text("instructor")
    teacher.goto(teacher.inner_text("#staff .student-link"))
    teacher.wait_for_url("**/teach/courses/*")
    course = teacher.url
    teacher.goto(assignment)
    expect(teacher.locator("#settings [name=title]")).to_have_value("Week 3")
    teacher.goto(course)
    with teacher.expect_navigation():
        press(teacher, "Sign out")
    assert "Private" not in teacher.evaluate("JSON.stringify(localStorage)")


def test_a_plain_form_is_kept_until_the_server_takes_it(hall):
    console, question = hall.console, hall.console.locator("#start-bet [name=question]")
    console.press("#start-bet summary", "Enter")
    question.fill("How many?")
    console.route("**/start", lambda route: route.fulfill(status=502, body="Down"), times=1)
    with console.expect_navigation():
        question.press("Enter")
    console.goto(f"teach/{hall.code}")
    expect(question).to_have_value("How many?")
    hall.begin("bet")
    console.wait_for_load_state()
    expect(question).to_have_value("")

    phone = hall.phone()
    phone.fill("[name=choice]", "12")
    expect(reopened(phone).locator("[name=choice]")).to_have_value("12")


def test_a_refused_form_does_not_stand_under_an_earlier_receipt(device):
    teacher = new_assignment(signed_in(device))
    teacher.goto(f"{teacher.url}?saved=1")
    expect(teacher.locator("#saved")).to_be_visible()
    teacher.fill("#settings [name=late_days]", "many")
    teacher.keyboard.press("Enter")
    expect(teacher.locator("#notice")).to_contain_text("whole number")
    expect(teacher.locator("#saved")).to_have_count(0)
