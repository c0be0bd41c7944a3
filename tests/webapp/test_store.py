import os
import random
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import pytest
import sqlalchemy as sa

from game import Refusal
from tests.support import bytes_on_disk, eventually, is_rewritten, left_on_disk, rows_in
from webapp.server import app  # noqa: F401 - it imports every module that declares a table
from webapp.storage import Store, schema
from webapp.storage.batched_tasks import take_turns
from webapp.storage.writer import announce


@pytest.fixture
def store(new_database):
    store = Store(new_database())
    yield store
    store.close()


def adding(name, then=lambda: None):
    def job(db):
        db.execute(schema.secrets.insert(), {"name": name, "value": "x" * 5000})
        then()

    return job


def names(store):
    with store.read() as db:
        return set(db.scalars(sa.select(schema.secrets.c.name)))


def somebody_reading(store):
    return store.backend.transaction(store.backend.begin_read)


def refuse():
    raise Refusal("no")


def test_a_newer_database_is_refused(store):
    store.write(lambda db: db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Refusal, match="newer"):
        Store(store.engine.url.render_as_string())


def test_tasks_share_a_commit_and_each_hears_its_own_answer(store):
    commits, real_commit = [], store._commit
    store._commit = lambda batch: (commits.append(len(batch)), real_commit(batch))

    def twice():
        store.write(adding("first"))
        assert "first" in names(store)  # so it was on disk before the task went on
        return store.write(lambda db: "second")

    writes = [partial(store.write, job) for job in (adding("a"), adding("b", refuse))]
    kept, refused, again, idle = store.together([*writes, twice, lambda: "no write"])
    assert (kept, type(refused), again, idle) == (None, Refusal, "second", "no write")
    assert (commits, names(store)) == ([3, 1], {"a", "first"})


def test_tasks_take_turns_but_not_inside_a_read_and_still_share_a_commit(store):
    steps, commits, real_commit = [], [], store._commit
    store._commit = lambda batch: (commits.append(len(batch)), real_commit(batch))

    def task(name, turns):
        for _ in range(turns):
            with store.read():
                steps.append(name)
                take_turns()
                steps.append(name)
            take_turns()
        store.write(adding(name, take_turns))
        return name

    assert store.together([partial(task, "a", 3), partial(task, "b", 1)]) == ["a", "b"]
    assert ("".join(steps), commits) == ("aabbaaaa", [2])


def test_a_failed_read_spoils_no_other_task(store):
    store.write(adding("a"))
    broken = partial(store.fetch, lambda db: db.exec_driver_sql("SELECT * FROM nowhere"))
    before, failed, after = store.together([partial(names, store), broken, partial(names, store)])
    assert before == after == {"a"} and isinstance(failed, sa.exc.DBAPIError)


def test_each_process_hears_each_topic_once_whoever_announced_it(store):
    store.write(announce, "before anyone listened")
    here, there = [], []
    with closing(Store(store.engine.url.render_as_string())) as other:
        store.listen(here.append), other.listen(there.append)
        for count, (sender, topic) in enumerate([(store, "a"), (other, "a"), (store, "b")], 1):
            sender.write(announce, topic)
            eventually(lambda count=count: min(len(here), len(there)) >= count)
    assert here == there == ["a", "a", "b"]


def test_waiting_jobs_share_one_commit_and_a_failed_one_spoils_no_other(store):
    started, release, commits = threading.Event(), threading.Event(), []
    real_commit = store._commit
    store._commit = lambda batch: (commits.append(len(batch)), real_commit(batch))
    with ThreadPoolExecutor(6) as pool:
        pool.submit(store.write, adding("first", lambda: (started.set(), release.wait())))
        started.wait()
        jobs = [adding("a"), adding("b", refuse), adding("c")]
        answers = [pool.submit(store.write, job) for job in jobs]
        while store._waiting.qsize() < 3:
            pass
        assert names(store) == set()
        release.set()
    assert commits == [1, 3]
    assert isinstance(answers[1].exception(), Refusal)
    assert names(store) == {"first", "a", "c"}


@pytest.mark.sqlite
def test_a_full_disk_is_never_acknowledged(store):
    def fill_up(db):
        db.exec_driver_sql("PRAGMA max_page_count = 1")
        adding("lost")(db)

    with pytest.raises(sa.exc.OperationalError, match="full"):
        store.write(fill_up)
    assert names(store) == set()


def test_a_read_sees_one_moment(store):
    with store.read() as db:
        before = db.scalar(sa.select(sa.func.count()).select_from(schema.secrets))
        store.submit(adding("later")).result()
        assert db.scalar(sa.select(sa.func.count()).select_from(schema.secrets)) == before


def test_a_failed_read_leaves_no_transaction_open(store):
    with pytest.raises(Refusal), store.read():
        refuse()
    store.write(adding("after"))
    assert names(store) == {"after"}


def test_a_failing_listener_does_not_stop_the_writer(store):
    store.listen(lambda topic: refuse())
    store.write(lambda db: announce(db, "news"))
    store.write(adding("after"))
    assert names(store) == {"after"}


def on_disk(store, text):
    return text.encode() in bytes_on_disk(store)


@pytest.mark.sqlite
def test_a_delete_during_a_long_read_stops_no_write_and_leaves_the_files_after_it(store):
    store.write(adding("a-name-to-erase"))
    with ThreadPoolExecutor(1) as pool, somebody_reading(store) as db:
        assert rows_in(db, schema.secrets) == 1
        erased = pool.submit(store.erase, lambda db: db.execute(schema.secrets.delete()))
        erased.result(timeout=20)  # a checkpoint that waited for the read would take 30 s
        store.write(adding("a move"))
        assert rows_in(db, schema.secrets, name="a-name-to-erase") == 1
    eventually(lambda: not on_disk(store, "a-name-to-erase"))
    assert names(store) == {"a move"}


@pytest.mark.sqlite
def test_copies_that_rows_left_on_other_pages_go_once_the_server_is_idle(new_database):
    draw, place, table = random.Random(1), new_database(), schema.secrets
    rows = [{"name": f"{draw.getrandbits(64):016x}", "value": ""} for _ in range(4000)]
    erased = [row["name"] for row in rows[::2]]
    with closing(Store(place)) as store:
        left_on_disk(store)
        store.write(lambda db: db.execute(table.insert(), rows))
        store.erase(lambda db: db.execute(table.delete().where(table.c.name.in_(erased))))
        store._scrub()
        assert not is_rewritten(store), "a class may be playing"
    os.utime(place, (0, 0))
    with closing(Store(place)) as store:
        eventually(lambda: is_rewritten(store))
        left = bytes_on_disk(store)
        assert not [name for name in erased if name.encode() in left]
        assert names(store) == {row["name"] for row in rows[1::2]}
        store.erase(lambda db: db.execute(table.delete().filter_by(name="nobody")))
        assert is_rewritten(store), "nothing was deleted"


@pytest.mark.sqlite
def test_a_long_log_is_emptied_although_the_writer_is_never_idle(store):
    log = Path(f"{store.engine.url.database}-wal")
    for number in range(20):
        store.write(adding(str(number)))
        store.backend.scrub(threading.Lock(), fully=True)
        assert log.stat().st_size < 11 * 4096


@pytest.mark.sqlite
@pytest.mark.parametrize("copied", [False, True])
def test_the_log_cannot_be_both_restarted_and_copied_while_a_checkpoint_runs(store, copied):
    """Together they are SQLite's WAL-reset bug. The rival shares none of the store's own locks."""
    could = []

    def interfere(db, cursor, statement, *_):
        if "wal_checkpoint" in statement:
            with suppress(sqlite3.OperationalError):  # the guard may hold the write lock
                rival.execute("INSERT INTO lti_nonces VALUES (random(), 0)")
            could.append(not rival.execute("PRAGMA wal_checkpoint(RESTART)").fetchone()[0])

    store.write(adding("a"))
    path = store.engine.url.database
    rival = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    with closing(rival):
        if copied:
            rival.execute("PRAGMA wal_checkpoint(PASSIVE)")
        sa.event.listen(store.engine, "before_cursor_execute", interfere)
        store.backend.scrub(threading.Lock(), fully=True)
        store.close()
    assert could and not any(could)


@pytest.mark.sqlite
def test_a_delete_that_a_read_held_up_leaves_the_files_although_writes_go_on(store):
    store.write(lambda db: [adding(f"a-name-to-erase {number}")(db) for number in range(20)])
    with somebody_reading(store) as db:
        rows_in(db, schema.secrets)
        store.erase(lambda db: db.execute(schema.secrets.delete()))
    store.write(adding("a move"))
    store.backend.scrub(threading.Lock(), fully=True)
    assert not on_disk(store, "a-name-to-erase")
