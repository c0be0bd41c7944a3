"""`regret-arena backup`, and the restore that docs/hosting.md describes."""

import shutil
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest
from click.testing import CliRunner

from tests.remote import Room
from tests.support import KEY, Server, eventually
from webapp.commands import main
from webapp.server.app import create_app
from webapp.storage import Store

pytestmark = pytest.mark.sqlite


def backup(target, database):
    return CliRunner().invoke(main, ["backup", str(target), "--database", str(database)])


def test_a_backup_taken_during_play_restores_a_room_that_plays_on(tmp_path):
    database, copy = tmp_path / "arena.sqlite3", tmp_path / "copy"
    answers, done = [], threading.Event()

    def keep_moving():
        while not done.is_set() and len(answers) < 5000:
            answers.append(room.post("moves", token, round=2, choice=1).status_code)

    server = Server(database).start()
    try:
        with httpx.Client(base_url=server.url, timeout=20) as http, ThreadPoolExecutor() as pool:
            token = (room := Room(http)).join()
            room.post("moves", token, round=1, choice=2)
            room.post("reveal", KEY, round=1)
            pool.submit(keep_moving)
            eventually(lambda: answers)
            result = backup(copy, database)
            done.set()
            room.post("reveal", KEY, round=2)
    finally:
        server.kill()  # which leaves its log behind
    assert (result.exit_code, answers[0], set(answers) <= {200, 409}) == (0, 200, True)
    assert sys.platform == "win32" or copy.stat().st_mode & 0o077 == 0
    for file in tmp_path.glob("arena.sqlite3*"):
        file.unlink()
    copy.rename(database)
    with Server(database) as server, httpx.Client(base_url=server.url) as room.http:
        state = room.state(token)
        assert (state["round"], state["choice"], state["history"][0]["choice"]) == (2, 1, 2)
        assert room.post("reveal", KEY, round=2).status_code == 200


def test_a_backup_neither_waits_for_a_write_nor_holds_part_of_one(tmp_path):
    database, copy = tmp_path / "arena.sqlite3", tmp_path / "copy"

    def job(db):
        db.exec_driver_sql("INSERT INTO secrets VALUES ('uncommitted', '')")
        return backup(copy, database)

    with closing(Store(str(database))) as store:
        assert store.write(job).exit_code == 0
    with closing(sqlite3.connect(copy)) as db:
        assert db.execute("SELECT count(*) FROM secrets").fetchone() == (0,)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_the_file_alone_holds_every_move_after_a_stop(tmp_path):
    with Server(tmp_path / "arena") as server, httpx.Client(base_url=server.url) as http:
        token = (room := Room(http)).join()
        room.post("moves", token, round=1, choice=2)
    assert server.process.returncode == 0
    with closing(Store(str(shutil.copy(tmp_path / "arena", tmp_path / "copy")))) as store:
        room.http = create_app(store).test_client()
        assert room.state(token)["choice"] == 2


@pytest.mark.parametrize(
    ("target", "database", "cause"),
    [
        ("essay", "arena", "already exists"),
        ("arena", "arena", "already exists"),
        ("nowhere/copy", "arena", "Cannot copy"),
        ("copy", "missing", "no database"),
        ("copy", "essay", "not a database"),
        ("copy", "postgresql:///arena", "pg_dump"),
    ],
)
def test_a_refused_backup_changes_no_file(tmp_path, monkeypatch, target, database, cause):
    monkeypatch.chdir(tmp_path)
    Store("arena").close()
    (tmp_path / "essay").write_text("Somebody's work. " * 50)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    result = backup(target, database)
    assert (result.exit_code, result.stderr.count("\n"), cause in result.stderr) == (1, 1, True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
