import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, assert_accessible
from tests.courses import CANVAS
from tests.lms import Lms
from tests.support import KEY


def press(page, words):
    """By keyboard, since a control that appears under the pointer ignores a click for a moment."""
    named = re.compile(f"^{re.escape(words)}")
    page.get_by_role("button", name=named).or_(page.get_by_role("link", name=named)).first.press(
        "Enter"
    )


def signed_in(device):
    teacher = device(LAPTOP)
    teacher.goto(f"/sign-in#{KEY}")
    teacher.wait_for_url("**/teach")
    return teacher


def set_question(teacher):
    teacher.fill("#new-assignment [name=title]", "Week 3")
    press(teacher, "New assignment")
    teacher.press("#add-question summary", "Enter")
    teacher.fill("#add-question [name=title]", "Halving")
    teacher.fill("#add-question [name=question]", "Why is $\\log_2 n$ enough for n = [[8|16]]?")
    press(teacher, "Add the question")
    teacher.fill("#arrange .points", "4")
    teacher.press("summary:text-is('Drills')", "Enter")
    teacher.press("[value=drill-coin]", "Space")
    with teacher.expect_navigation():
        teacher.press("#add-ready button", "Enter")
    expect(teacher.locator("#arrange:has(.unsaved) .points").first).to_have_value("4")
    with teacher.expect_navigation():
        teacher.press("[name=remove][value=drill-coin]", "Enter")
    expect(teacher.locator("#arrange:not(:has(.unsaved))")).to_contain_text("1 task, worth 4")
    press(teacher, "Save and go on")
    press(teacher, "Save and open it now")
    expect(teacher.locator("#state")).to_contain_text("No deadline · 4 points")


def answer(student, text):
    press(student, "Start task 1")
    student.fill("#answer", text)
    expect(student.locator("#receipt")).to_contain_text("Saved")


def mark(marker, key):
    marker.wait_for_selector("#marking")
    expect(marker.locator("#sum")).to_have_text("0")
    marker.keyboard.press(key)
    marker.fill("[name=comment]", "Say why.")
    marker.reload()
    expect(marker.locator("#sum")).to_have_text("2")
    marker.keyboard.press("Enter")
    expect(marker.locator("#state")).to_contain_text("1 of 1 answer marked")


def test_from_roster_to_imported_grades(device, tmp_path):
    (export := tmp_path / "canvas.csv").write_text(CANVAS, encoding="utf-8")
    teacher, student, helper = signed_in(device), device(), device(LAPTOP)
    teacher.press("#new-course summary", "Enter")
    teacher.fill("#new-course [name=title]", "Learning")
    press(teacher, "Start the course"), press(teacher, "Add students")
    teacher.set_input_files("#from-file [name=file]", export)
    press(teacher, "Read the file")
    expect(teacher.locator("#changes")).to_contain_text("3 will be added")
    assert_accessible(teacher)
    press(teacher, "Save the roster"), press(teacher, "Lovelace")
    link = teacher.inner_text("#link")
    press(teacher, "Staff")
    teacher.fill("#invite [name=name]", "Grace")
    press(teacher, "Make their link")
    invitation = teacher.inner_text("#staff .student-link")
    press(teacher, "Overview"), set_question(teacher)

    student.goto(link)
    press(student, "Week 3"), answer(student, "Half are removed each time.")
    helper.goto(invitation)
    press(helper, "Week 3"), press(helper, "Mark 1 answer")
    helper.wait_for_selector("#marking")
    assert_accessible(helper)
    mark(helper, "2")
    teacher.once("dialog", lambda dialog: dialog.accept())
    press(teacher, "Release the marks")
    expect(teacher.locator("#release")).to_contain_text("Students can see")
    student.reload()
    expect(student.locator(".feedback")).to_contain_text("2 of 4 points")
    expect(student.locator(".feedback")).to_contain_text("Say why.")

    press(teacher, "Grades")
    teacher.set_input_files("#round-trip [name=file]", export)
    press(teacher, "Fill it in")
    teacher.get_by_label("Week 3 goes in").select_option("Quiz 1 (71)")
    teacher.get_by_label("Lovelace, Ada: 4.00 would become 2.5").press("Space")
    assert_accessible(teacher)
    with teacher.expect_download() as download:
        press(teacher, "Download the file to import")
    filled = download.value.path().read_text("utf-8")
    assert filled.split() == CANVAS.replace("4.00", "2.5").split()


@pytest.fixture
def lms(server, page):
    lms = Lms(server.url, page.request.get("/lti/keys").json())
    yield lms
    lms.server.shutdown(), lms.server.server_close()


def without_third_party_cookies(page):
    controls = (
        "enableThirdPartyCookieRestriction",
        "disableThirdPartyCookieMetadata",
        "disableThirdPartyCookieHeuristics",
    )
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    tools.send("Network.setCookieControls", dict.fromkeys(controls, True))
    return page


def out_of_frame(page, address):
    page.goto(address)
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").locator("#open").press("Enter")
    return opened.value


def test_an_lms_in_a_frame_without_cookies_and_in_two_tabs(device, lms):
    owner = signed_in(device)
    press(owner, "Connect a learning")
    for name, value in lms.settings.items():
        owner.fill(f"#register [name={name}]", value)
    press(owner, "Register")
    owner.wait_for_url("**saved=1")
    frame, phone = (
        without_third_party_cookies(device(LAPTOP)),
        without_third_party_cookies(device(LAPTOP)),
    )
    teacher = out_of_frame(frame, f"{lms.url}/as/prof/home")
    press(teacher, "Connect"), set_question(teacher)
    frame.goto(f"{lms.url}/as/prof/choose")
    frame.frame_locator("iframe").locator("[name=assignment]").press("Enter")
    expect(frame.frame_locator("iframe").locator("body")).to_contain_text("The link was added")

    first, second = (out_of_frame(phone, f"{lms.url}/as/ada/0") for _ in range(2))
    expect(second.locator("h1")).to_have_text("Week 3")
    answer(first, "Half are removed.")
    second.reload()
    expect(second.locator("main")).to_contain_text("1 of 1 answer written")
    plain = out_of_frame(phone, f"{lms.url}/as/ada/0?plain={second.url}")
    expect(plain.locator("h1")).to_have_text("Week 3")
    phone.goto(lms.login_address("ada", 0))  # as an LMS does when it opens a new window itself
    expect(phone.locator("h1")).to_have_text("Week 3")
