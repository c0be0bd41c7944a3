"""No kind of deletion leaves a row that belonged to what was deleted.

Each is tried on a copy of one database, in which every table has rows. Afterwards no cell of any
table may hold the key of a row that has gone.
"""

import io
import sqlite3
import time
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from game.levels import LEVELS
from tests import furnishing
from tests.classroom import Instructor, Student
from tests.courses import Assignment, Course, went_to
from tests.exercises import Work
from tests.forms import submit
from tests.homework import Homework, Pupil
from tests.remote import Program
from tests.support import HTMX, KEY, Visitor, rows_in
from webapp.exercises.puzzles import ready_text
from webapp.people.progress import reach
from webapp.people.staff import offer_pairing
from webapp.server.app import create_app
from webapp.storage import Store, courses, games, rooms, schema, snapshots, space
from webapp.storage.columns import Json
from webapp.storage.writer import announce

PROOF, BREAK = "proof-halving", "break-halving"
# These name a row without belonging to it: an open board, a rival in a duel, an author, and
# the news that a room has gone.
MENTIONS = {"attempts.game_id", "standings.standing", "puzzles.added_by", "topics.name"}

# By the rule's endpoint, and filled in from `places`.
DELETIONS = {
    "solo.delete": "{game}/delete",
    "lab.tables.delete": "{table}/delete",
    "console.delete": "{room}/delete",
    "editor.delete": "{lesson}/delete",
    "console.rehearse": "{room}/bots",
    "console.change_seat": "{room}/students/{seat}/delete",
    "console.delete_group": "{room}/groups/api/delete",
    "courses.erase_idle": "{by_link}/idle-students/delete",
    "courses.delete_assignment": "{assignment}/delete",
    "courses.end_preview": "{assignment}/preview/end",
    "courses.erase_student": "{member}/delete",
    "courses.erase": "{course}/delete",
    "lti.platforms.delete": "/teach/platforms/a-platform/delete",
}


def open_a_board(work):
    work.answer([str(next(at for at, line in enumerate(work.question.lines) if line.false))])
    assert work.attempt.game_id


def play_alone(visitor, store):
    """A game, a counterexample and a table."""
    player, setup = furnishing.player_of(visitor), LEVELS["flights"].customised(rounds=2)
    game = store.write(furnishing.played_game, player, "flights", setup)
    open_a_board(Work.on(visitor, BREAK))
    table = went_to(visitor.post("/lab/tables", text="Bus,Bike\n31,25\n28,26\n"))
    return {"game": f"/games/{game.id}", "table": table}


def hold_class(teacher, store, student):
    teacher.do("lesson", ready="short"), teacher.do("bots", count=1)
    Program(teacher.app, teacher.code)
    for kind, level in (("lockstep", "flights"), ("selfpaced", "sp500"), ("duel", "duel")):
        teacher.begin(kind, level=level, rounds=2)
        store.write(furnishing.class_does_it_all, teacher.code)
    teacher.begin("exercise", exercise=BREAK)
    open_a_board(Work.in_class(student))
    seat = store.fetch(rooms.situation, teacher.code, furnishing.player_of(student)).student
    return {"room": teacher.room, "seat": seat.id}


def do_homework(pupil):
    open_a_board(Work(pupil, pupil.post(f"{pupil.link}/parts/{BREAK}/play").location))
    pupil.open("halving"), pupil.try_epsilon("short", 0.2), pupil.answer("halving", "Half go.")


def set_homework(teacher):
    homework = Homework(teacher, task=["halving", "epsilon", PROOF])
    homework.admit("Nobody"), do_homework(pupil := homework.admit("Ada"))
    homework.merge(pupil, homework.admit("Ada", afresh=1))
    homework.admit("Nobody", afresh=1)
    return {"by_link": homework.course}


def teach_course(teacher, store):
    course = Course(teacher)
    assignment, member = Assignment(course, "halving", "epsilon", PROOF), course.member("Ada")
    teacher.post(f"{assignment.tasks}/level", level="sp500", share=90)
    play_alone(ada := Pupil(assignment), store)  # which is hers once she signs in
    do_homework(course.student("Ada", ada))
    ada.solve("halving"), ada.open("level-sp500")
    Visitor(teacher.app).post(ada.post("/duel").location.replace("rooms", "duel"))
    store.write(reach, member.id, {"halving": [0, True]})
    submit(teacher, assignment.next_answer(teacher, "halving"), item=assignment.rubric("halving"))
    sheet = assignment.sheet("Ada")
    submit(teacher, sheet, f"{sheet}/overrides/halving", points=1, reason="On paper.")
    colleague = course.invite("instructor")
    colleague.post("/teach/puzzles", file=(io.BytesIO(ready_text("halving").encode()), "a.toml"))
    teacher.code = course.open_room()
    teacher.room, ada.room = f"/teach/{teacher.code}", ada.post("/join", code=teacher.code).location
    teacher.begin("exercise", exercise=BREAK)
    ada.screen = ada.get(ada.room, headers=HTMX).text
    open_a_board(Work.in_class(ada))
    store.write(offer_pairing, teacher.code, colleague.member)
    teacher.post(f"{assignment.page}/preview")
    open_a_board(Work(teacher, teacher.post(f"{ada.link}/parts/{BREAK}/play").location))
    store.write(courses.PLATFORMS.insert, courses.Platform("a-platform", *[""] * 8))
    store.write(courses.COURSES.change, {"platform": "a-platform"}, id=course.id)
    store.write(courses.NONCES.insert, courses.Nonce("a-nonce", 0))
    member_page = f"{course.page}/students/{member.id}"
    teacher.post(f"{member_page}/attendance/{teacher.code}")
    lesson = teacher.post("/teach/lessons", course=course.id, ready="short").location
    places = {"course": course.page, "assignment": assignment.page, "member": member_page}
    return places | {"lesson": lesson.removesuffix("/edit")}


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    file = tmp_path_factory.mktemp("furnished") / "arena.sqlite3"
    with pytest.MonkeyPatch.context() as patch, closing(Store(str(file))) as store:
        patch.setenv("REGRET_ARENA_KEY", KEY)
        teacher = Instructor(create_app(store))
        places = play_alone(teacher, store) | set_homework(teacher)
        places |= hold_class(teacher, store, Student(teacher.app, teacher.code))
        places |= teach_course(teacher, store)
        store.write(announce, "news")
    return SimpleNamespace(file=file, places=places, teacher=teacher)


@pytest.fixture
def store(request, furnished, tmp_path, monkeypatch):
    monkeypatch.setenv("REGRET_ARENA_KEY", KEY)
    location = str(tmp_path / "arena.sqlite3")
    with closing(sqlite3.connect(furnished.file)) as original:
        original.execute("VACUUM INTO ?", [location])
    if request.config.getoption("--postgres"):
        location = request.getfixturevalue("cluster").copy_of(location)
    with closing(Store(location)) as store:
        yield store


def texts_in(db):
    """The values of each column of text, JSON included."""
    columns = (each for table in schema.metadata.tables.values() for each in table.c)
    return {
        each: set(db.scalars(sa.select(sa.type_coerce(each, sa.Text)))) - {None, ""}
        for each in columns
        if isinstance(each.type, sa.Text | Json)
    }


def names_a_row(column):
    """A person's code and a table's link stand for their rows, as keys do."""
    is_key = list(column.table.primary_key) == [column] and not column.foreign_keys
    return is_key or (column.unique and not column.foreign_keys) or column is schema.tables.c.link


def assert_leaves_nothing(store, delete):
    before = store.fetch(texts_in)
    delete()
    after = store.fetch(texts_in)
    gone = {key: str(at) for at in filter(names_a_row, before) for key in before[at] - after[at]}
    assert gone
    left = {
        (str(column), origin)
        for column, texts in after.items()
        for key, origin in gone.items()
        if str(column) not in MENTIONS and any(key in text for text in texts)
    }
    needed = {each.snapshot_id for each in store.fetch(snapshots.EXCERPTS.all)}
    assert (left, {each.id for each in store.fetch(snapshots.SNAPSHOTS.all)}) == (set(), needed)


def test_every_table_has_rows_and_every_deletion_is_tried(furnished, store):
    """A new table or a new route that deletes must be added above."""
    with store.read() as db:
        assert [name for name, t in schema.metadata.tables.items() if not rows_in(db, t)] == []
    rules = furnished.teacher.app.url_map.iter_rules()
    untried = {rule.endpoint for rule in rules if "delete" in rule.rule} - DELETIONS.keys()
    assert untried == {"courses.delete_attendance"}  # no other row can name what that deletes


@pytest.mark.parametrize("endpoint", DELETIONS)
def test_a_deletion_leaves_nothing(furnished, store, endpoint):
    teacher, cookie = Visitor(app := create_app(store)), app.config["SESSION_COOKIE_NAME"]
    teacher.client.set_cookie(cookie, furnished.teacher.client.get_cookie(cookie).value)
    teacher.token, address = furnished.teacher.token, DELETIONS[endpoint].format(**furnished.places)
    send = partial(teacher.post, address, sure="on", title="Learning", count=0)
    assert_leaves_nothing(store, lambda: went_to(send()))


def test_pruning_leaves_nothing(store):
    assert_leaves_nothing(store, partial(space.delete_visitors_data, store, time.time()))


def test_pruning_an_attempt_takes_its_newer_counterexample(store):
    store.write(lambda db: db.execute(schema.attempts.update().values(created=0)).close())
    assert_leaves_nothing(store, partial(space.delete_visitors_data, store, 1))
    assert store.fetch(games.count, venue="solo")
