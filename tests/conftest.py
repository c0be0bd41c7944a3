import gc
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from flask import g, has_request_context
from hypothesis import settings

from tests.classroom import Instructor
from tests.support import KEY, Server, Visitor
from webapp.server.app import create_app
from webapp.storage import Store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="use PostgreSQL in place of SQLite")


def pytest_configure(config):
    config.addinivalue_line("markers", "reuses_pages: see `device` in tests/browser/conftest.py")
    gc.set_threshold(20_000)  # as the server does


def pytest_collection_finish():
    gc.freeze()  # or the collector walks every module and every test, again and again


@pytest.fixture(scope="session")
def cluster():
    from tests.postgres import Cluster

    cluster = Cluster()
    yield cluster
    cluster.remove()


@pytest.fixture(scope="session")
def new_database(request, tmp_path_factory):
    if request.config.getoption("--postgres"):
        return request.getfixturevalue("cluster").new_database
    return lambda: str(tmp_path_factory.mktemp("database") / "arena.sqlite3")


@pytest.fixture(scope="session")
def app(new_database):
    """One application for all the tests of a process. Each test brings its own visitors."""
    store = Store(new_database())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGRET_ARENA_KEY", KEY)
        app = create_app(store)
    app.testing = True
    yield app
    store.close()


@pytest.fixture(autouse=True)
def one_connection_at_a_time(monkeypatch):
    """A request that holds one connection while it waits for another can exhaust the pool."""

    @contextmanager
    def read(store, real=Store.read):
        marks = g if has_request_context() else SimpleNamespace()
        assert not getattr(marks, "reading", False), "inside another read"
        with real(store) as db:
            marks.reading = True
            try:
                yield db
            finally:
                marks.reading = False

    monkeypatch.setattr(Store, "read", read)


@pytest.fixture
def visitor(app):
    return Visitor(app)


@pytest.fixture
def teacher(app):
    return Instructor(app)


@pytest.fixture
def commute(teacher):
    """An instructor whose class is in round 1 of a lock-step game."""
    teacher.begin("lockstep", level="commute", rounds=5)
    return teacher


@pytest.fixture
def own_server(new_database):
    """A real server that a test may kill and restart."""
    with Server(new_database()) as server:
        yield server
