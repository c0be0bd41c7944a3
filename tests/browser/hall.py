"""A lecture hall in real browsers."""

import io

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driving import PHONE, PROJECTOR, SQUARER_PROJECTOR
from tests.support import KEY, token_in

# Each piece of visible text that is under 28 px tall on a screen 1,920 wide, or as much smaller as
# the screen is narrower, or not wholly between header and footer.
ILLEGIBLE = """() => {
  const faults = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode.data.trim(), parent = walker.currentNode.parentElement;
    const box = parent.getBoundingClientRect();
    if (!text || box.width <= 1 || !parent.checkVisibility() || parent.closest("math")) continue;
    const matrix = parent.getScreenCTM?.(), scale = matrix ? Math.hypot(matrix.c, matrix.d) : 1;
    const size = parseFloat(getComputedStyle(parent).fontSize) * scale;
    const frame = (parent.closest(".stage") ?? document.documentElement).getBoundingClientRect();
    const spills = box.top < frame.top - 16 || box.bottom > frame.bottom + 16;
    if (size < 27.95 * innerWidth / 1920) faults.push(`${text}: ${size.toFixed(1)} px`);
    const cut = (spills && !parent.closest(".names")) || box.right > innerWidth;
    if (cut) faults.push(`${text}: cut`);
  }
  return faults;
}"""
SIZES = (SQUARER_PROJECTOR, {"width": 1280, "height": 800}, PROJECTOR)
# The faults of each named live region in turn. Without its markup, it is the one on show.
FAULTS = f"""(screens) => screens.flatMap(([name, html]) => {{
  if (html) live().outerHTML = html;
  fitType();
  const faults = ({ILLEGIBLE})(), {{ x, y, width, height }} = live().getBoundingClientRect();
  const gaps = [x, y, width - innerWidth, height - innerHeight];
  if (gaps.some((gap) => Math.abs(gap) > 1)) faults.push(`it misses the edges by ${{gaps}}`);
  return faults.map((fault) => `${{name}}: ${{fault}}`);
}})"""


def assert_fills_every_projector(page, screens=(["on show", None],)):
    """`screens` holds [name, markup] pairs. Resizing is dear, so each size takes them all."""
    for size in SIZES:
        page.set_viewport_size(size)
        assert not (faults := page.evaluate(FAULTS, list(screens))), (size, faults)


def answered(page):
    """The stream may show a press before its answer comes, and until then another is dropped."""
    return page.expect_request_finished(lambda request: request.method == "POST")


class Hall:
    """A signed-in console, on a phone, with a new room and its projector."""

    def __init__(self, device, **options):
        self.device, self.options = device, options
        self.console = device(PHONE, **options)
        self.code = self.open_room(self.console)
        self.projector = device(PROJECTOR, **options)
        self.projector.context.add_cookies(self.console.context.cookies())
        self.projector.goto(f"teach/{self.code}/projector")

    def phone(self, **options):
        page = self.device(PHONE, **self.options, **options)
        self.take_seat(page)
        return page

    def open_room(self, page):
        page.goto(f"sign-in#{KEY}")
        page.get_by_role("button", name="Open a room").click()
        return page.inner_text("#code")

    def take_seat(self, page):
        page.goto(f"join/{self.code}")
        page.get_by_role("button", name="Join", exact=True).click()
        page.wait_for_url("**/rooms/*")

    def begin(self, kind, level=None, **fields):
        starter = self.console.locator(f"#start-{kind}")
        starter.evaluate("e => [e, ...e.querySelectorAll('details')].forEach(d => d.open = true)")
        if level and level != starter.locator("[name=level]").input_value():
            starter.locator(".fields").evaluate("e => e.replaceChildren()")
            starter.locator("[name=level]").select_option(level)
        for name, value in fields.items():
            starter.locator(f"[name={name}]").fill(str(value))
        if self.console.locator(".unfinished").count():
            self.console.once("dialog", lambda question: question.accept())
        with self.console.expect_navigation():
            starter.get_by_role("button", name="Start").click()

    def press(self, label):
        """A console button that moves the room on, and the projector following it."""
        step = int(self.console.get_attribute("#live", "data-moment"))
        with answered(self.console):
            self.console.get_by_role("button", name=label).press("Enter")
        for page in (self.console, self.projector):
            page.wait_for_selector(f'#live[data-moment="{step + 1}"]')

    def pause(self, label="Pause"):
        """The button ignores a second press within 100 ms, by the page's own timer."""
        with answered(self.console):
            self.console.get_by_role("button", name=label).press("Enter")
        self.console.evaluate("new Promise((done) => setTimeout(done, 100))")

    def resume(self):
        self.pause("Resume")

    def assert_legible(self):
        assert_fills_every_projector(self.projector)
        self.assert_nothing_to_press()

    def assert_nothing_to_press(self):
        expect(self.projector.locator("button:visible, input:visible, a:visible")).to_have_count(0)

    def scanned(self):
        picture = Image.open(io.BytesIO(self.projector.screenshot()))
        return [symbol.text for symbol in zxingcpp.read_barcodes(picture)]


class QuickHall(Hall):
    """It sends the forms that lead to a room without drawing their pages."""

    def open_room(self, page):
        submit(page, "sign-in", key=KEY)
        page.goto(console := submit(page, "teach"))
        return console.rpartition("/")[2]

    def take_seat(self, page):
        page.goto(submit(page, "join", code=self.code))


def submit(page, action, **fields):
    """Sends a form with the page's cookies, and returns where it leads."""
    fields["csrf_token"] = token_in(page.request.get("join").text())
    return page.request.post(action, form=fields, max_redirects=0).headers["location"]


def pick(phone, choice):
    phone.click(f"#move-{choice}")
    expect(phone.locator(".receipt.stored")).to_have_attribute("data-button", f"move-{choice}")
    expect(phone.locator(f"#move-{choice}")).to_have_attribute("aria-pressed", "true")


def on_round(phone, number, **options):
    expect(phone.locator(".heading .round")).to_contain_text(f"Round {number}/", **options)
