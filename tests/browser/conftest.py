import shutil
from collections import defaultdict

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import PHONE
from tests.browser.hall import QuickHall
from tests.support import Server

# Chromium draws its toolbar as web pages, even headless, which more than doubles a context's cost.
# This list replaces Playwright's own, so it repeats the entries that matter here.
UNNEEDED = (
    "--disable-features=InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "WebUIOmniboxFullPopup,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,"
    "HttpsUpgrades,MediaRouter,PaintHolding,OptimizationHints,NetworkTimeServiceQuerying,"
    "PreconnectToSearch,AimEnabled,RenderDocument"
)
# No page lives long enough to repay optimising its scripts, and there is no graphics card to use.
THRIFTY = "--js-flags=--no-opt --no-maglev --min-semi-space-size=16", "--disable-gpu"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "arena.sqlite3") as server:
        yield server


@pytest.fixture(scope="package")
def browser():
    """Chromium from the PATH, its lighter shell if possible, or else Playwright's own.

    Playwright keeps an event loop running on this thread, which would forbid `asyncio.run`.
    """
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[UNNEEDED, *THRIFTY])


@pytest.fixture(scope="package")
def spare_pages():
    """Blank pages that earlier tests have finished with, by the options of their browsers."""
    return defaultdict(list)


def wipe(page, origin):
    """Leave no cookie, unsent move, remembered tap or open stream for the next test."""
    for other in page.context.pages:
        if other is not page:
            other.close()
    if page.url.startswith(origin):
        page.evaluate("sessionStorage.clear()")
    page.goto("about:blank")
    page.context.clear_cookies()
    tools = page.context.new_cdp_session(page)
    tools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage"})
    tools.detach()


@pytest.fixture
def device(request, browser, server, spare_pages):
    """Opens a page in a browser of its own. A script error or a blocked resource fails the test.

    Opening a browser costs more than a short test does, so tests marked `reuses_pages` hand theirs
    on. A test that sets a route, a clock, a listener or the network needs `reuses_pages(False)`.
    """
    marker = request.node.get_closest_marker("reuses_pages")
    reuses, opened, faults = marker and marker.args != (False,), [], []
    listeners = {
        "weberror": lambda fault: faults.append(fault.error),
        "console": lambda line: "Security Policy" in line.text and faults.append(line.text),
    }

    def open_page(size=PHONE, base_url=server.url, **options):
        options = {"reduced_motion": "reduce", **options}
        spares = spare_pages[repr(options)] if reuses and base_url == server.url else None
        if spares:
            page = spares.pop()
            page.set_viewport_size(size)
        else:
            context = browser.new_context(viewport=size, base_url=base_url, **options)
            context.set_default_timeout(30_000)
            page = context.new_page()
        for event, listener in listeners.items():
            page.context.on(event, listener)
        opened.append((page, spares))
        return page

    yield open_page
    for page, spares in opened:
        if spares is None:
            page.context.close()
            continue
        for event, listener in listeners.items():
            page.context.remove_listener(event, listener)
        wipe(page, server.url)
        spares.append(page)
    assert not faults


@pytest.fixture
def page(device):
    return device()


@pytest.fixture
def hall(device):
    return QuickHall(device)
