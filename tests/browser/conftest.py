import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import PHONE
from tests.browser.hall import Hall
from tests.support import Server

# Chromium draws its toolbar as web pages, even headless, which more than doubles a context's cost.
# This list replaces Playwright's own, so it repeats the entries that matter here.
UNNEEDED = (
    "--disable-features=InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "WebUIOmniboxFullPopup,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,"
    "HttpsUpgrades,MediaRouter,PaintHolding,OptimizationHints,NetworkTimeServiceQuerying,"
    "PreconnectToSearch,AimEnabled"
)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "arena.sqlite3") as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    """Chromium from the PATH, or else Playwright's own. With neither, these tests fail."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[UNNEEDED])


@pytest.fixture
def device(browser, server):
    """Opens a page in a browser of its own. A script error or a blocked resource fails the test."""
    contexts, faults = [], []

    def open_page(size=PHONE, base_url=server.url, **options):
        options = {"reduced_motion": "reduce", **options}
        contexts.append(browser.new_context(viewport=size, base_url=base_url, **options))
        contexts[-1].set_default_timeout(15_000)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(device):
    return device()


@pytest.fixture
def hall(device):
    return Hall(device)
