"""A large delete is many short writes, and a crash between any two leaves working pages."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import pairwise

import pytest

from game.levels import LEVELS
from tests import furnishing
from tests.classroom import Instructor
from tests.homework import Homework
from tests.support import KEY, rows_in
from webapp.lab.importing import blank_entry
from webapp.lab.reader.steps import read_table
from webapp.server.app import create_app
from webapp.storage import Store, deleting, rooms, schema, snapshots, space, tables
from webapp.storage.table_pieces import outline_of

BULK = ("games", "students", "activities", "homework_students", "table_pieces")


@pytest.fixture
def store(new_database, monkeypatch):
    monkeypatch.setenv("REGRET_ARENA_KEY", KEY)
    monkeypatch.setattr(deleting, "PORTION_SECONDS", 0)
    with closing(Store(new_database())) as store:
        yield store


@pytest.fixture
def teacher(store):
    return Instructor(create_app(store))


def held(store, names=BULK):
    with store.read() as db:
        return sum(rows_in(db, schema.metadata.tables[name]) for name in names)


def watch_writes(store, teacher=None, pages=()):
    """The list of how many records are left after each write. The pages must open each time."""
    left, write = [held(store)], store.write

    def watched(job, *args, **named):
        answer = write(job, *args, **named)
        left.append(held(store))
        if left[-1]:
            with ThreadPoolExecutor(1) as elsewhere:
                statuses = elsewhere.map(lambda page: teacher.get(page).status_code, pages)
                assert dict(zip(pages, statuses, strict=True)) == dict.fromkeys(pages, 200)
        return answer

    store.write = watched
    return left


def assert_went_in_small_steps(store, left):
    assert (left[0] > 4, left[-1]) == (True, 0)
    assert max(before - after for before, after in pairwise(left)) <= 2  # an activity and its game
    assert held(store, ("rounds", "picks", "standings", "excerpts", "snapshots")) == 0


@pytest.mark.parametrize("last", ["lockstep", "selfpaced"])
def test_a_room(store, teacher, last):
    store.write(partial(furnishing.seat_students, code=teacher.code, count=3))
    for kind in ("selfpaced", "lockstep", last):
        teacher.begin(kind, level="flights", rounds=2)
        store.write(partial(furnishing.class_does_it_all, code=teacher.code))
    names = ("", "/projector", "/roster", "/report", "/moves.csv", "/summary.csv")
    left = watch_writes(store, teacher, [teacher.room + name for name in names])
    assert teacher.do("delete").headers["HX-Redirect"] == "/teach"
    assert_went_in_small_steps(store, left)
    assert teacher.get(teacher.room).status_code == 404


def test_an_assignment(store, teacher):
    homework = Homework(teacher)
    store.write(partial(furnishing.hand_in, code=homework.code, count=2))
    left = watch_writes(store, teacher, [homework.page, f"{homework.page}/gradebook.csv"])
    assert teacher.post(f"{homework.page}/delete", sure="on").status_code == 303
    assert_went_in_small_steps(store, left)
    assert teacher.get(homework.page).status_code == 404


def test_pruning_games_tables_and_copies_that_nothing_uses(store):
    setup = LEVELS["flights"].customised(rounds=2)
    for _ in range(4):
        store.write(partial(furnishing.played_game, player="Ada", level="flights", setup=setup))
    outline = outline_of(read_table(b"A,B\n0,1\n"))
    stored = blank_entry("Ada", "Trips")._replace(token="t", rounds=1, outline=outline)
    tables.save(store, stored, enumerate([b"piece"] * 4))
    store.write(partial(snapshots.save, snapshot=snapshots.Packed("unused", 2, "{}")))
    left = watch_writes(store)
    assert space.delete_visitors_data(store, time.time() + 1) == (4, 1)
    assert_went_in_small_steps(store, left)


def test_a_room_with_a_lesson_and_a_timer(store, teacher):
    store.write(partial(furnishing.seat_students, code=teacher.code, count=3))
    teacher.do("lesson", ready="short")
    teacher.begin("lockstep", level="flights", rounds=2)
    store.write(rooms.ROOMS.change, {"timer": 60, "deadline": time.time() + 60}, code=teacher.code)
    names = ("", "/projector", "/roster", "/report")
    left = watch_writes(store, teacher, [teacher.room + name for name in names])
    assert teacher.do("delete").headers["HX-Redirect"] == "/teach"
    assert_went_in_small_steps(store, left)
