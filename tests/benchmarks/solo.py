"""Start-up, the first visit and a move, alone on a real server: python -m tests.benchmarks.solo"""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import sync_playwright

from tests.support import HTMX, Server, token_in

GAMES = {
    "commute": ({}, lambda number: {"choice": number % 4}),
    "optimist-pessimist": ({}, lambda number: {"label": number % 2}),
    "market-adaptive": ({"experts": 32}, lambda number: {"choice": number % 2}),
    "traffic-randomized": ({"experts": 32}, lambda number: {"cost": [number % 7 / 10] * 32}),
    "elimination": ({"experts": 32}, lambda number: {"up": [number % 31, 31], "label": 1}),
}


def first_visit(url):
    """Kilobytes transferred, headers included, for the home page and then a first game."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tools, sizes = page.context.new_cdp_session(page), []
        tools.send("Network.enable")
        tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        page.goto(url, wait_until="networkidle")
        home = sum(sizes)
        page.locator(".seat").first.click()
        page.wait_for_selector("#game")
        page.wait_for_load_state("networkidle")
        return home / 1000, sum(sizes) / 1000


def move_times(url, level, **screen):
    """Milliseconds from sending a move to holding its reply, around rounds 10 and 1,000."""
    settings, move = GAMES[level]
    with httpx.Client(base_url=url) as http:
        http.headers["X-CSRFToken"] = token_in(http.get("/").text)
        game = http.post(f"/levels/{level}", data={"rounds": 1000, **settings}).headers["location"]
        times = []
        for number in range(1, 1001):
            fields = {"round": number, **move(number), **screen}
            reply = http.post(f"{game}/moves", data=fields, headers=HTMX)
            times.append(1000 * reply.raise_for_status().elapsed.total_seconds())
    return statistics.median(times[5:15]), statistics.median(times[-10:])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for database in ("a new", "an existing"):
            began = time.perf_counter()
            with Server(Path(folder) / "arena.sqlite3") as server:
                httpx.get(f"{server.url}/healthz").raise_for_status()
                ready = time.perf_counter() - began
                memory = psutil.Process(server.process.pid).memory_info().rss >> 20
                print(f"With {database} database: ready in {ready:.2f} s, idle at {memory} MB")
        with Server(Path(folder) / "arena.sqlite3") as server:
            print(
                "First visit: {:.0f} KB; with a first game, {:.0f} KB".format(
                    *first_visit(server.url)
                )
            )
            for level, (settings, _) in GAMES.items():
                early, late = move_times(server.url, level)
                phone = move_times(server.url, level, brief=1)[0]
                print(f"{level} {settings}: {early:.1f} ms, then {late:.1f}; phone {phone:.1f}")
