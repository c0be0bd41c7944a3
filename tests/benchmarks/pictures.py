"""Redraws docs/pictures from a real server: python -m tests.benchmarks.pictures"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser.conftest import UNNEEDED
from tests.browser.driving import LAPTOP, PHONE, move, start
from tests.browser.hall import Hall, pick
from tests.support import CHECKOUT, Server

FOLDER = Path(CHECKOUT, "docs", "pictures")
MOST_BYTES, MARGIN, BACKDROP = 150_000, 20, "#d9d2c0"
TALL_PHONE = PHONE | {"height": LAPTOP["height"]}


def save(name, *pages, height=720):
    """The pages side by side, at one height."""
    shots = [Image.open(io.BytesIO(page.screenshot())) for page in pages]
    shots = [shot.resize((shot.width * height // shot.height, height)) for shot in shots]
    width = sum(shot.width + MARGIN for shot in shots) + MARGIN
    picture, left = Image.new("RGB", (width, height + 2 * MARGIN), BACKDROP), MARGIN
    for shot in shots:
        picture.paste(shot, (left, MARGIN))
        left += shot.width + MARGIN
    path = FOLDER / f"{name}.png"
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size:,} bytes")
    assert path.stat().st_size < MOST_BYTES


def classroom(device):
    hall = Hall(device)
    phone = hall.phone()
    phone.set_viewport_size(TALL_PHONE)
    hall.console.set_viewport_size(LAPTOP)
    hall.console.click("text=Rehearse with 30 bots")
    hall.begin("lockstep", "commute")
    for number, road in enumerate((0, 1, 1, 2, 1, 1, 1), 1):
        if number > 1:
            hall.press("Reveal round")
        expect(phone.locator(".round")).to_contain_text(f"Round {number}/")
        pick(phone, road)
        expect(hall.projector.locator("#count b")).to_have_text("31")
    save("projector", hall.projector)
    hall.console.evaluate("scrollTo(0, 0)")
    save("console", hall.console, phone)


def solo(device):
    laptop, phone = device(LAPTOP), device(TALL_PHONE)
    start(laptop, "optimist-pessimist")
    for label in (1, 0, 1, 0, 1, 1, 0, 0, 1, 0, 1):
        move(laptop, label)
    start(phone, "commute")
    for road in (0, 1, 2, 1, 3):
        move(phone, road)
    save("game", laptop, phone)


def second_lecture(device):
    phones = [device(PHONE) for _ in range(4)]
    for phone, level, moves in zip(
        phones,
        ("duel", "winnow", "penalties", "boosting"),
        ((0, 2, 1), (1, 1, 1), (0, 1, 0), (0,)),
        strict=True,
    ):
        start(phone, level)
        for number, each in enumerate(moves):
            if level == "winnow":
                phone.fill("#switches-on", str(2 ** (6 - number) - 1))
            move(phone, each)
    save("second-lecture", *phones, height=PHONE["height"])


def third_seat(device):
    answers = {
        "conjecture-weighted-majority": ["2 OPT + log2 n"],
        "prove-penalty": ["n", "2/3", "(1/3)^OPT"],
    }
    pages = [device(TALL_PHONE), device(LAPTOP)]
    for page, (slug, typed) in zip(pages, answers.items(), strict=True):
        page.goto(f"/practice/{slug}")
        page.get_by_role("button", name="Start").click()
        for each in typed:
            page.get_by_role("textbox").fill(each)
            with page.expect_response("**/moves"):
                page.get_by_role("textbox").press("Enter")
            page.wait_for_timeout(1000)
        page.evaluate("scrollTo(0, 0)")
    save("third-seat", *pages)


def main():
    FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "arena.sqlite3"), "--public-url", "http://arena.test:8000") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[UNNEEDED]
        )

        def device(size):
            return browser.new_context(
                viewport=size, base_url=server.url, reduced_motion="reduce"
            ).new_page()

        classroom(device)
        solo(device)
        second_lecture(device)
        third_seat(device)


if __name__ == "__main__":
    main()
