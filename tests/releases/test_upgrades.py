"""What the migrations make of rows that a released version stored."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from game.boards.congestion import moves_of
from game.records import Move
from game.referee import Referee
from webapp.people.names import key_of
from webapp.storage import Store, games, homework, people, schema

OLD_ROWS = """
INSERT INTO assignments VALUES ('C', 'Week 3', 'Name', '["halving"]', 'UTC', true, 0, 100);
INSERT INTO homework_students VALUES
  ('a', 'C', 'O''Brien', 'o''brien', 'A', 'lot', 1, NULL),
  ('b', 'C', 'O’Brien', 'o’brien', 'B', 'lot', 2, 200),
  ('c', 'C', 'D\u00b4Arcy', 'd\u0301arcy', 'C', 'lot', 3, NULL);
INSERT INTO homework_devices VALUES ('C', 'phone', 'b');
INSERT INTO homework_answers VALUES ('b', 'halving', 'Half go')"""


@pytest.fixture(params=["0.1.0", "0.2.0"])
def db(request, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name(f"{request.param}.zip"), tmp_path)
    location = str(tmp_path / "arena.sqlite3")
    with closing(sqlite3.connect(location)) as old:
        old.executescript(OLD_ROWS)
    if request.config.getoption("--postgres"):
        location = request.getfixturevalue("cluster").copy_of(location)
    with closing(Store(location)) as store, store.read() as db:
        yield db


def foreign_keys(db):
    query = "SELECT name, `from`, `table`, `to`, on_delete"
    return set(db.exec_driver_sql(f"{query} FROM sqlite_master, pragma_foreign_key_list(name)"))


def test_an_upgraded_database_has_the_schema_of_a_new_one(db, tmp_path):
    """SQLAlchemy overlooks the ON DELETE of a column added in SQLite, so SQLite is asked itself."""
    differences = compare_metadata(MigrationContext.configure(db), schema.metadata)
    if db.dialect.name == "sqlite":
        differences = [each for each in differences if each[0] not in ("add_fk", "remove_fk")]
        with closing(Store(str(tmp_path / "new.sqlite3"))) as new:
            assert foreign_keys(db) == new.fetch(foreign_keys)
    assert differences == []


def test_counterexamples_are_tied_to_their_attempts_and_orphans_go(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("0.5.0.zip"), tmp_path)
    with closing(sqlite3.connect(location := tmp_path / "arena.sqlite3")) as old, old:
        (lost,), *kept = old.execute(
            "SELECT DISTINCT venue_id FROM games WHERE venue LIKE 'count%'"
        )
        old.execute("DELETE FROM attempts WHERE id = ?", [lost])
    with closing(Store(str(location))) as store, store.read() as db:
        left = db.exec_driver_sql("SELECT attempt_id FROM games WHERE venue LIKE 'count%'").all()
    assert kept and set(left) == set(kept)


def test_rival_sheets_become_namesakes_and_keep_their_work(db):
    sheets = [homework.sheet_called(db, "C", each) for each in "abc"]
    assert homework.answers_of(db, sheets[1]) == {"halving": "Half go"}
    assert homework.sheet_on(db, "C", "phone") == sheets[1]
    students = [people.with_code(db, code) for code in "ABC"]
    assert [each.id for each in students] == [each.member for each in sheets]
    found = [(one.name_key, sheet.extension) for one, sheet in zip(students, sheets, strict=True)]
    assert found == [("o'brien", 200), ("o'brien", 200), ("d'arcy", None)]
    assert all(each.name_key == key_of(each.name) for each in students)


def numbers_in(record):
    if isinstance(record, dict):
        record = list(record.values())
    if isinstance(record, list | tuple):
        return [number for part in record for number in numbers_in(part)]
    return [record]


def test_a_crowds_game_gets_the_records_that_the_referee_would_have_made(db):
    crowds = games.matching(db, level="congestion") + games.matching(db, level="experts")
    assert [game.played for game in crowds] == [2, 2, 2]  # the traffic has a twin
    for game in crowds:
        referee, chance = Referee(game.setup), np.random.default_rng(0)
        position = referee.begin(chance)
        for stored in games.rounds_of(db, game):
            moves = {"learner": Move(stored.choice), "adversary": referee.board.move_in(stored)}
            moves = moves_of(stored.detail) if game.level == "congestion" else moves
            played, position = referee.play_round(position, chance, **moves)
            assert numbers_in(asdict(played)) == pytest.approx(numbers_in(asdict(stored)))
        now = games.position_at(db, game, game.played)
        made, kept = (
            [each.totals, each.cost, each.best, asdict(each)["algorithms"]]
            for each in (position, now)
        )
        assert numbers_in(made) == pytest.approx(numbers_in(kept))
