"""Things that a person does with a page, and checks that apply to any page."""

from urllib.parse import urlencode

from axe_playwright_python.base import AXE_SCRIPT, AxeResults
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 640}
SMALL_PHONE = {"width": 320, "height": 568}
LAPTOP = {"width": 1280, "height": 720}
PROJECTOR = {"width": 1920, "height": 1080}
SQUARER_PROJECTOR = {"width": 1024, "height": 768}

# A whole game in one call: a trip to the browser for each click would double the walk's time.
PLAY_ALL = """async (moves) => {
  for (const [up, button] of moves) {
    document.querySelectorAll("[name=up]").forEach((box, i) => (box.checked = up.includes(i)));
    await new Promise((done) => {
      document.addEventListener("htmx:afterSettle", () => setTimeout(done), { once: true });
      setTimeout(done, 15000);
      document.getElementById(`move-${button}`).click();
    });
  }
}"""
# A locator would do, but Playwright loads a large script of its own into each page that has one.
BOTTOM = """async (selector) => {
  await document.fonts.ready;
  const { bottom, height } = document.querySelector(selector).getBoundingClientRect();
  if (!height) throw new Error(`${selector} is hidden`);
  return bottom + scrollY;
}"""
VIOLATIONS = "axe.run({ reporter: 'no-passes', preload: false })"

expect.set_options(timeout=30_000)


def start(page, level, **settings):
    page.goto(f"/levels/{level}?{urlencode(settings)}")
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_url("**/games/*")


def played(page, rounds):
    page.wait_for_selector(f'#game[data-played="{rounds}"]')


def move(page, button):
    """Press a move button and wait for its round to be drawn."""
    before = int(page.get_attribute("#game", "data-played"))
    page.dispatch_event(f"#move-{button}", "click")
    played(page, before + 1)


def play_all(page, moves):
    page.evaluate(PLAY_ALL, moves)


def switch_on(page, numbers):
    """Make exactly these advisors say up, or these switches be on."""
    page.eval_on_selector_all(
        "[name=up]",
        "(boxes, on) => boxes.forEach((box, i) => box.checked != on.includes(i) && box.click())",
        list(numbers),
    )


def scores(page):
    texts = page.locator("#cost, #best, #regret").all_inner_texts()
    return tuple(float(text.replace("−", "-").replace(",", "")) for text in texts)


def assert_accessible(page):
    if not page.evaluate("'axe' in window"):
        tools = page.context.new_cdp_session(page)  # which, unlike `evaluate`, compiles it once
        tools.send("Runtime.evaluate", {"expression": AXE_SCRIPT})
        tools.detach()
    found = AxeResults(page.evaluate(VIOLATIONS))
    assert not found.violations_count, found.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "scrolls sideways"


def assert_fits(page, selector=".moves"):
    """All down to `selector` shows without scrolling."""
    bottom = page.evaluate(BOTTOM, selector)
    assert bottom <= page.viewport_size["height"], f"{page.title()} ends at {bottom}"


class SlowLink:
    """Holds a page's POST requests on their way, until the test lets them through."""

    def __init__(self, page):
        self.page, self.held = page, []
        page.route("**", self.hold)

    def hold(self, route):
        self.held.append(route) if route.request.method == "POST" else route.fallback()

    def wait_for(self, count):
        for _ in range(1500):
            if len(self.held) >= count:
                return self.held[count - 1]
            self.page.wait_for_timeout(10)
        raise AssertionError(f"{len(self.held)} requests came, not {count}")

    def lose_the_answer(self):
        route = self.wait_for(1)
        route.fetch()
        route.abort()
        self.held.remove(route)

    def clear(self):
        """The newest arrives first."""
        held, self.held = self.held, []
        for route in reversed(held):
            route.fulfill(response=route.fetch())
        self.page.unroute("**")
