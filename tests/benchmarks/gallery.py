"""Every screen on a phone, a laptop and a projector, light and dark, side by side in one picture.

python -m tests.benchmarks.gallery FOLDER [PART OF A NAME …]

It prints any screen that scrolls sideways or that axe finds fault with.
"""

import io
import os
import re
import shutil
import sys
import tempfile
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from game.levels import LEVELS
from tests import furnishing
from tests.browser.conftest import UNNEEDED
from tests.browser.driving import LAPTOP, PHONE, PROJECTOR, assert_accessible
from tests.classroom import Instructor
from tests.homework import Homework, turn_dial
from tests.path import BEST_PLAY
from tests.releases.record import ACTIVITIES, course_under_way, own_table
from tests.support import KEY, Server
from webapp.lab.settings import VIEWS
from webapp.rooms.lessons.reader import read_lesson
from webapp.rooms.lessons.ready import ready_text
from webapp.server.app import create_app
from webapp.storage import Store

TALL = 720  # of a picture: a phone shows a little past its fold, and two wide screens stack


def solo_screens(user, write):
    played = partial(furnishing.played_game, player=furnishing.player_of(user))
    boards = {level.setup.board: slug for slug, level in reversed(LEVELS.items())}
    ended = {}
    for slug in {*boards.values(), "weighted-majority", "fog", "peek", "jam-dice"}:
        game = partial(played, level=slug, setup=LEVELS[slug].setup)
        ended[slug] = write(game)
        yield f"play {slug}", f"/games/{write(partial(game, rounds=2)).id}"
        yield f"ended {slug}", f"/games/{ended[slug].id}"
    replay = f"/replays/{ended['optimist-pessimist'].replay}"
    for page in ("against", "proof", "fast-forward"):
        yield f"study {page}", f"{replay}/{page}"
    yield "study replay", f"{replay}?round=3"
    yield "study review", f"/replays/{ended['weighted-majority'].replay}/review"
    yield "study luck", f"/replays/{ended['commute'].replay}/review"
    yield "study history", f"/games/{ended['commute'].id}/history"
    for page in ("", "games", "levels/commute", "nowhere", "sign-in", "join"):
        yield f"page {page or 'home'}", f"/{page}"
    for view in VIEWS:
        yield f"lab {view}", f"/lab?view={view}"
    yield "lab game", f"/lab?source=game:{ended['commute'].replay}"
    yield from zip(("lab table", "play table", "lab tables"), own_table(user), strict=True)


def path_screens(user, write):
    chapter = "/learn/weighted-majority"
    page = user.get(user.post(chapter).location).text
    game = re.search(r'action="(/games/[^/]+)/moves"', page)[1]
    for number, (up, label) in enumerate(BEST_PLAY["weighted-majority"], 1):
        user.move(game, number, up=list(up), label=label)
    user.post(f"{chapter}/bet", option=0)
    turn_dial(user, 0.5)
    for step in ("play", "bet", "reveal/1", "reveal/2", "theorem", "proof"):
        yield f"path {step}", f"{chapter}/{step}"
    for page in ("", "halving", "tune/play", "free-play"):
        yield f"path {page or 'contents'}", f"/learn/{page}"


def room_screens(user, write):
    for kind, settings in [("lobby", None), *ACTIVITIES.items()]:
        user.room = user.post("/teach").location
        code = user.room.rpartition("/")[2]
        seat = user.post("/join", code=code).location
        write(partial(furnishing.seat_students, code=code, count=29))
        if settings is not None:
            user.do("settings", leaderboard=1)
            user.begin(kind, **settings)
        if kind == "duel":
            user.press()
        if kind == "selfpaced":
            write(partial(furnishing.everyone_plays, code=code))
        elif kind == "exercise":
            write(partial(furnishing.everyone_answers, code=code))
            user.press()
        elif kind not in ("lobby", "competition"):
            write(partial(furnishing.everyone_picks, code=code, rounds=1 if kind == "bet" else 4))
        for _ in range(3 * (kind == "bet")):
            user.press()
        yield f"room {kind} phone", seat
        yield f"room {kind} projector", f"{user.room}/projector"
        if kind in ("lobby", "lockstep"):
            yield f"room {kind} console", user.room
        if kind == "lockstep":
            yield from ((f"room {page}", f"{user.room}/{page}") for page in ("roster", "report"))
            yield from ((f"room {page}", f"{seat}/{page}") for page in ("seat", "results"))
    yield "room list", "/teach"


def lesson_screens(user, write):
    """A room for each step, whose class has played all the steps before it."""
    for number in range(1, len(read_lesson(ready_text("full")).steps) + 1):
        user.room = user.post("/teach").location
        code = user.room.rpartition("/")[2]
        seat = user.post("/join", code=code).location
        write(partial(furnishing.seat_students, code=code, count=9))
        user.do("lesson", ready="full")
        for step in range(1, number + 1):
            user.press("jump", to=step)
            write(partial(furnishing.class_does_it_all, code=code))
        yield f"lesson {number:02} projector", f"{user.room}/projector"
        yield f"lesson {number:02} phone", seat
    yield "lesson console", user.room
    yield "lesson editor", user.post("/teach/lessons", ready="full").location


def homework_screens(user, write):
    yield "homework entrance", Homework(user, title="Week 4").link
    assignment = Homework(user, deadline="2090-01-10T12:00")
    page, link = assignment.page, assignment.link
    write(partial(furnishing.hand_in, code=assignment.code, count=29))
    user.post(f"{page}/preview")
    user.post(f"{link}/parts/short/try", epsilon=0.2)
    yield "homework game", user.post(f"{link}/parts/halving/play").location
    yield from [("homework tasks", link), ("homework overview", page)]
    yield from ((f"homework {task}", f"{link}/tasks/{task}") for task in ("halving", "epsilon"))
    yield "homework answers", f"{page}/answers/halving"
    merging = f"{assignment.person('Pupil 1')}/merge"
    other = assignment.person("Pupil 2").rpartition("/")[2]
    yield from [("merge choice", merging), ("merge preview", f"{merging}/{other}")]
    yield "homework student", assignment.sheet("Pupil 1")
    yield "homework new", "/teach/homework/new"


def course_screens(user, write):
    course, assignment, tasks, answer, sheet, *_ = course_under_way(user)
    yield from [("course", course), ("course assignment", assignment), ("course tasks", tasks)]
    yield from [("course answer", answer), ("course rubric", answer.partition("/answers")[0])]
    yield from [("course sheet", sheet), ("course mistakes", f"{assignment}/mistakes")]
    for end in ("students", "roster", "roster/slips", "grades", "attendance", "staff", "settings"):
        yield f"course {end.rpartition('/')[2]}", f"{course}/{end}"
    yield from [("course platforms", "/teach/platforms"), ("course code", "/me")]


@contextmanager
def furnished():
    """A running server, the cookie of a browser that may see it all, and each screen's address."""
    os.environ["REGRET_ARENA_KEY"] = KEY
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "arena.sqlite3")
        with closing(Store(str(database))) as store:
            user = Instructor(create_app(store))
            parts = (
                solo_screens,
                path_screens,
                room_screens,
                lesson_screens,
                homework_screens,
                course_screens,
            )
            screens = dict(screen for part in parts for screen in part(user, store.write))
            cookie = user.client.get_cookie(user.app.config["SESSION_COOKIE_NAME"])
        with Server(database, "--public-url", "http://arena.test:8000") as server:
            yield server.url, {"name": cookie.key, "value": cookie.value}, screens


def shot(page, name, size, theme):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=theme)
    page.evaluate("document.fonts.ready.then(() => scrollTo(0, 0))")
    try:
        assert_accessible(page)
    except AssertionError as fault:
        print(f"{name}, {size['width']} wide, {theme}: {fault}", flush=True)
    if size is PHONE:
        clip = {"x": 0, "y": 0, "width": size["width"], "height": TALL}
        return Image.open(io.BytesIO(page.screenshot(full_page=True, clip=clip)))
    return Image.open(io.BytesIO(page.screenshot())).resize((TALL * 8 // 9, TALL // 2))


def main(folder, *wanted):
    Path(folder).mkdir(exist_ok=True)
    with furnished() as (url, cookie, screens), sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[UNNEEDED]
        )
        page = browser.new_context(base_url=url, reduced_motion="reduce").new_page()
        page.context.add_cookies([cookie | {"url": url}])
        for name, address in screens.items():
            if wanted and not any(part in name for part in wanted):
                continue
            page.goto(address)
            page.wait_for_selector("#working", state="detached")
            picture = Image.new("RGB", (2016, TALL), "gray")
            for row, theme in enumerate(("light", "dark")):
                picture.paste(shot(page, name, PHONE, theme), (364 * row, 0))
                for left, size in ((728, LAPTOP), (1372, PROJECTOR)):
                    picture.paste(shot(page, name, size, theme), (left, TALL // 2 * row))
            picture.save(Path(folder, re.sub(r"\W", "-", name) + ".png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
