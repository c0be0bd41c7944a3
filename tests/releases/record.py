"""Keeps what this version stores, for later ones to open: python -m tests.releases.record

It writes one user's data to VERSION.zip, and a class's to classes/VERSION.zip. Run it once, on the
commit that is released.
"""

import io
import json
import os
import re
import sqlite3
import tempfile
import tomllib
import zipfile
from contextlib import closing
from functools import partial
from pathlib import Path

from game import AdaHedge
from game.levels import LEVELS
from tests import furnishing
from tests.classroom import Instructor, field, rows_of
from tests.courses import Assignment, Course
from tests.exercises import Work
from tests.forms import submit
from tests.homework import Homework, turn_dial
from tests.releases.record_class import record_class
from tests.remote import Program
from tests.support import CHECKOUT, HTMX, KEY, Visitor
from webapp.exercises.puzzles import ready_text
from webapp.rooms.lessons import ready
from webapp.server.app import create_app
from webapp.storage import Store

ACTIVITIES = {
    "lockstep": {"level": "flights"},
    "experts": {},
    "congestion": {},
    "duel": {},
    "competition": {"rounds": 20},
    "jury": {"level": "jam-dice"},
    "bet": {"question": "Which?", "options": "Left\nRight", "answer": "Neither"},
    "selfpaced": {"level": "commute", "rounds": 2},
    "exercise": {"exercise": "break-halving"},
}


def own_games(user, write):
    """A finished game and an unfinished one of every level."""
    player = furnishing.player_of(user)
    for slug, level in LEVELS.items():
        setup = level.customised(rounds=4) if "rounds" in level.settings else level.setup
        played = partial(furnishing.played_game, player=player, level=slug, setup=setup)
        finished, begun = write(played), write(partial(played, rounds=1))
        yield from (f"/games/{finished.id}", f"/games/{begun.id}")
        yield from (f"/replays/{finished.replay}", f"/replays/{finished.replay}/rounds.csv")
    user.post("/learn/halving")
    turn_dial(user, 0.1)
    yield from ("/", "/games", "/learn/halving/play", "/learn/tune/play")


def own_exercises(user):
    """A finished try and an unfinished one of every kind, and a puzzle of the instructor's."""
    user.post("/teach/puzzles", file=(io.BytesIO(ready_text("halving").encode()), "mine.toml"))
    for slug in ("build-tuning", "fill-own-halving", "break-halving", "drill-vote"):
        yield Work.on(user, slug).solve().address
        begun = Work.on(user, slug)
        begun.answer(begun.question.key()[:4])
        yield begun.address
    yield from ("/practice", "/teach/puzzles")


def own_table(user):
    text = io.BytesIO("Day;Bus;Vélo\nMon;10,5;12\nTue;14;9\nWed;11;13\n".encode())
    table = user.post("/lab/tables", file=(text, "commute.csv")).location
    game = user.post(f"{table}/play", rounds=3).location
    user.move(game, 1, choice=0)
    return [table, game, "/lab/tables"]


def rooms_under_way(user, write):
    """A room for each kind of activity, and one in the middle of a lesson."""
    for kind, settings in [*ACTIVITIES.items(), ("lesson", {})]:
        user.room = user.post("/teach").location
        code = user.room.rpartition("/")[2]
        seat = user.post("/join", code=code).location
        write(partial(furnishing.seat_students, code=code, count=3))
        if kind == "lesson":
            user.do("lesson", ready="short")
            for _ in range(12):
                user.press()
        else:
            user.begin(kind, **settings)
        if kind == "duel":
            user.press()
        if kind == "competition":
            program = Program(user.app, code)
            program.enter(AdaHedge()), program.post("games")
        elif kind == "selfpaced":
            write(partial(furnishing.everyone_plays, code=code))
        elif kind == "exercise":
            write(partial(furnishing.everyone_answers, code=code))
        elif kind != "lesson":
            write(partial(furnishing.everyone_picks, code=code, rounds=1 if kind == "bet" else 3))
            assert field(user.get(seat, headers=HTMX).text, "round")
        yield from (seat, f"{seat}/results", user.room)
        for page in ("projector", "roster", "report", "moves.csv", "summary.csv"):
            yield f"{user.room}/{page}"


def duel_with_a_friend(user):
    room = user.post("/duel").location
    Visitor(user.app).post(room.replace("rooms", "duel"))
    return [room, "/duel"]


def homework_handed_in(user, write):
    assignment = Homework(user)
    write(partial(furnishing.hand_in, code=assignment.code, count=4))
    user.post(f"{assignment.page}/preview")
    user.post(f"{assignment.link}/tasks/halving/answer", answer="It halves.")
    user.post(f"{assignment.link}/parts/short/try", epsilon=0.2)
    sheets = re.findall(
        r'href="([^"]+/students/[^"]+)"', user.get(f"{assignment.course}/grades").text
    )
    return [assignment.link, assignment.page, f"{assignment.page}/gradebook.csv", *sheets]


def course_under_way(user):
    """Every kind of task, with a mark, an override and attendance."""
    course = Course(user)
    assignment = Assignment(course, "halving", "epsilon", "chapter-halving", "drill-coin")
    user.post(f"{assignment.tasks}/level", level="jam-dice", share=90)
    question, ada = assignment.ask("Why [[this|that]]?"), assignment.pupil("Ada")
    ada.solve("halving"), ada.solve("level-jam-dice"), ada.try_epsilon("short", 0.2)
    ada.answer(question, "Because."), ada.post("/join", code=course.open_room())
    answer, sheet = assignment.next_answer(user, question), assignment.sheet("Ada")
    submit(user, answer, item=assignment.rubric(question)[1], comment="Say more.")
    submit(user, sheet, f"{sheet}/overrides/drill-coin", points=1, reason="On paper.")
    course.invite("assistant")
    yield from (course.page, assignment.page, assignment.tasks, answer, sheet)
    yield from (f"{course.page}/{each}" for each in ("staff", "grades.csv", "attendance.csv"))
    yield f"{assignment.page}/work.csv"


def record(folder, archive):
    store = Store(str(folder / "arena.sqlite3"))
    user, write = Instructor(app := create_app(store)), store.write
    pages = [*own_games(user, write), *own_table(user), *rooms_under_way(user, write)]
    pages += [*own_exercises(user), *homework_handed_in(user, write), *course_under_way(user)]
    pages += duel_with_a_friend(user)
    answers = {page: user.get(page, follow_redirects=True) for page in pages}
    assert not (failed := [page for page in pages if answers[page].status_code != 200]), failed
    kept = {
        "cookie": user.client.get_cookie(app.config["SESSION_COOKIE_NAME"]).value,
        "pages": [page for page in pages if not page.endswith(".csv")],
        "downloads": {page: rows_of(answers[page]) for page in pages if page.endswith(".csv")},
    }
    store.close()
    with closing(sqlite3.connect(folder / "arena.sqlite3")) as database:
        database.execute("VACUUM")
    archive.write(folder / "arena.sqlite3", "arena.sqlite3")
    archive.writestr("kept.json", json.dumps(kept))
    archive.writestr("lesson.toml", ready.ready_text("full"))


if __name__ == "__main__":
    os.environ["REGRET_ARENA_KEY"] = KEY
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    for recorder, name in (record, f"{version}.zip"), (record_class, f"classes/{version}.zip"):
        with (
            tempfile.TemporaryDirectory() as folder,
            zipfile.ZipFile(Path(__file__).parent / name, "x", zipfile.ZIP_LZMA) as out,
        ):
            recorder(Path(folder), out)
