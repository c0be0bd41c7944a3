"""Every kind of screen is reached from the home page by clicking alone."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from werkzeug.exceptions import HTTPException

from tests.browser.driving import LAPTOP, play_all
from tests.path import BEST_PLAY, GENTLEST_PLAY
from tests.support import KEY

pytestmark = pytest.mark.reuses_pages

NOT_SCREENS = (
    "static",
    "health",
    "api.",
    "download",
    "stream",
    "fields",
    ".par",
    ".place",
    ".picture",
    ".lesson_file",
    "solo.epsilon",  # an old address, which leads to the lab
    *(".export", ".next_answer", "quick_homework.to_"),
    *("lti.launches", "pairing.page", "friends.challenge"),  # a link from outside leads to these
)
SIGN_IN = "instructor.sign_in_page"  # it is drawn at the address that was asked for
# As after a pause, which a control that appears under the last tap would wait for.
PAUSED = """() => {
  sessionStorage.clear();
  for (const each of document.querySelectorAll(".just-appeared")) {
    each.classList.remove("just-appeared");
  }
}"""
LOOK = """() => [
  Boolean(document.querySelector("#refusal, #sign-in [type=password]")),
  [...document.querySelectorAll("a[href]:not([target])")]
    .filter((link) => link.checkVisibility({ visibilityProperty: true }))
    .map((link) => [link.getAttribute("href"), link.href]),
]"""


class Tour:
    def __init__(self, app):
        self.signed_in = []
        self.routes = app.url_map.bind("")
        rules = [rule for rule in app.url_map.iter_rules() if "GET" in rule.methods]
        self.unseen = {
            rule.endpoint for rule in rules if not any(map(rule.endpoint.__contains__, NOT_SCREENS))
        }

    def screen_at(self, address):
        try:
            return self.routes.match(urlsplit(address).path)[0]
        except HTTPException:
            return None

    def look(self, page):
        """This screen is no refusal and has a way on. So has each new one that it links to."""
        page.wait_for_load_state()
        is_refused, links = page.evaluate(LOOK)
        assert not is_refused, page.url
        assert links, f"{page.url} is a dead end"
        self.unseen.discard(self.screen_at(page.url))
        for written, address in links:
            if self.screen_at(address) in self.unseen and self.may_open(page, address):
                self.follow(page, f'a[href="{written}"]:not([target]):visible')
                page.go_back()

    def may_open(self, page, address):
        return "/teach" not in address or page in self.signed_in

    def follow(self, page, control):
        with page.expect_navigation():
            page.evaluate(PAUSED)
            page.locator(control).first.click()
        self.look(page)


def play_alone(tour, page):
    page.click("summary:has-text('Fool the vote')")
    tour.follow(page, "[aria-label='Settings for A long memory']")
    tour.follow(page, "button:text-is('Play')")
    play_all(page, GENTLEST_PLAY["weighted-majority"])
    tour.follow(page, "text=Watch the perfect attack")
    tour.follow(page, "text=Try again")
    play_all(page, BEST_PLAY["weighted-majority"])
    for fold in page.locator("details:not([open]) > summary").all():
        fold.click()
    tour.look(page)
    tour.follow(page, ".brand")
    for shelf in page.locator(".shelf:not([open]) > summary").element_handles():
        shelf.click()
    tour.look(page)


def walk_a_chapter(tour, page):
    tour.follow(page, "a:text-is('Chapters')")
    tour.follow(page, "text=One is never wrong")
    tour.follow(page, "#forward")
    play_all(page, BEST_PLAY["halving"])
    for control in ("#forward", "#option-0", *["#forward"] * 11):
        tour.follow(page, control)


def upload_a_table(tour, page):
    tour.follow(page, ".masthead >> text=Lab")
    tour.follow(page, "a[href$='/lab/tables']")
    table = {"name": "roads.csv", "mimeType": "text/csv", "buffer": b"a,b\n0,1\n1,0\n"}
    page.set_input_files("[type=file]", table)
    tour.follow(page, "text=Read it")


def sign_in(tour, page):
    page.click(".masthead >> text=Teach")
    expect(page.locator("#sign-in")).to_contain_text("regret-arena key")
    page.fill("[name=key]", KEY)
    tour.signed_in.append(page)
    tour.unseen.remove(SIGN_IN)
    tour.follow(page, "button:text-is('Sign in')")
    expect(page.locator("h1")).to_have_text("Teach")


def hold_a_class(tour, teacher, student):
    tour.follow(teacher, "text=An empty lesson")
    teacher.once("dialog", lambda question: question.accept())
    tour.follow(teacher, "button:text-is('Delete')")
    tour.follow(teacher, "text=Open a room")
    with teacher.expect_popup() as opened:
        teacher.click("text=Open the projector")
    code = opened.value.inner_text("#code")
    tour.unseen.remove(tour.screen_at(opened.value.url))
    tour.follow(student, ".masthead >> text=Join")
    student.fill("[name=code]", code)
    tour.follow(student, "button:text-is('Join')")
    tour.follow(student, "#own-name")


def set_homework(tour, teacher, student, namesake):
    tour.follow(teacher, ".masthead >> text=Teach")
    tour.follow(teacher, "a[href$='/new']")
    teacher.fill("[name=title]", "Week 3")
    tour.follow(teacher, "text=Get the link")
    student.goto(teacher.inner_text("#link"))  # which is on the course's own page
    student.fill("[name=name]", "Ada")
    for control in ("button:text-is('Start')", "#next", "#elimination button"):
        tour.follow(student, control)
    namesake.goto(teacher.inner_text("#link"))
    namesake.fill("[name=name]", "Ada")
    for control in ("button:text-is('Start')", "form:has([name=afresh]) button"):
        tour.follow(namesake, control)
    teacher.reload()
    tour.look(teacher)
    for control in (".course-bar >> text=Students", "#doubles a"):
        tour.follow(teacher, control)


def run_a_course(tour, teacher, student):
    tour.follow(teacher, ".masthead >> text=Teach")
    teacher.click("#new-course summary")
    teacher.fill("#new-course [name=title]", "Learning")
    tour.follow(teacher, "text=Start the course")
    teacher.fill("#new-assignment [name=title]", "Week 4")
    tour.follow(teacher, "button:text-is('New assignment')")
    teacher.press("[name=task][value=halving]", "Space")
    for control in (
        "#add-ready button",
        "[name=done]",
        "[name=now]",
        ".course-bar >> text=Students",
    ):
        tour.follow(teacher, control)
    tour.follow(teacher, "text=Add or update")
    teacher.fill("[name=pasted]", "Ada, al1\nBo, b2")
    for control in ("text=Read the list", "text=Save the roster", "#students a"):
        tour.follow(teacher, control)
    student.goto(teacher.inner_text("#link"))
    for control in ("#assignments a", "#next"):
        student.wait_for_selector(control)
        tour.follow(student, control)
    student.fill("#answer", "Half go.")
    student.wait_for_selector("#receipt .tick")
    tour.follow(teacher, ".list a")
    tour.follow(teacher, "main p a:has-text('Week 4')")


def test_every_kind_of_screen_is_reached_by_clicking(app, device):
    tour, student, teacher = Tour(app), device(), device(LAPTOP)
    for page in (student, teacher):
        page.goto("/")
    tour.look(student)
    for part in (play_alone, walk_a_chapter, upload_a_table):
        part(tour, student)
        tour.follow(student, "a[href='/']")
    sign_in(tour, teacher)
    hold_a_class(tour, teacher, student)
    set_homework(tour, teacher, student, device())
    run_a_course(tour, teacher, student)
    assert tour.unseen == set()
