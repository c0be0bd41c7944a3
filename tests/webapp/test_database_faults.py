"""What the server says of a database that is full, read-only, stuck or damaged."""

import os
import subprocess
import sys
import threading
from contextlib import closing

import pytest
from click.testing import CliRunner
from sqlalchemy import event

from tests.support import CHECKOUT, eventually
from webapp.commands import main
from webapp.server import health
from webapp.server.app import create_app
from webapp.storage import Store, space

pytestmark = pytest.mark.sqlite


@pytest.fixture
def store(new_database):
    with closing(Store(new_database())) as store:
        yield store


@pytest.fixture
def status(store, monkeypatch):
    monkeypatch.setattr(health, "SECONDS", 0.2)
    client = create_app(store).test_client()
    return lambda: client.get("/healthz").status_code


@pytest.mark.parametrize("fault", ["max_page_count = 1", "query_only = ON"])
def test_health_follows_a_full_or_read_only_database(store, fault):
    def impose(connection, *_):
        connection.execute(f"PRAGMA {fault}")

    client = create_app(store).test_client()
    event.listen(store.engine.pool, "checkout", impose)
    assert client.get("/healthz").status_code == 503
    event.remove(store.engine.pool, "checkout", impose)
    store.engine.dispose()
    eventually(lambda: client.get("/healthz").status_code == 200)


def test_health_answers_while_the_database_hangs(store, status):
    released = threading.Event()
    store.submit(lambda db: released.wait(20))
    assert [status() for _ in range(3)] == [503] * 3
    assert store._waiting.qsize() <= 1
    released.set()
    eventually(lambda: status() == 200)


def test_health_fails_at_the_size_at_which_classes_are_refused(status, monkeypatch):
    eventually(lambda: status() == 200)
    monkeypatch.setattr(space, "CLASSES_LIMIT", 0)
    eventually(lambda: status() == 503)


@pytest.fixture
def file(tmp_path):
    Store(str(path := tmp_path / "arena.sqlite3")).close()
    return path


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda whole: whole[: len(whole) // 2], "is damaged"),
        (lambda whole: whole[:200] + b"\xff" * (len(whole) - 200), "is damaged"),
        (lambda whole: whole[:8192] + b"\xff" * 16384 + whole[24576:], "is damaged"),
        (lambda whole: whole[:18] + b"\x03" + whole[19:], "is read-only"),  # its write version
    ],
)
def test_a_spoilt_file_is_named_as_such_and_left_alone(file, spoil, cause):
    file.write_bytes(spoilt := spoil(file.read_bytes()))
    result = CliRunner().invoke(main, ["serve", "--no-browser", "--port=0", f"--database={file}"])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr
    assert file.read_bytes() == spoilt


@pytest.mark.skipif(sys.platform != "linux", reason="it needs setpriv")
@pytest.mark.parametrize("whole_folder", [False, True])
def test_a_file_or_folder_without_write_permission_is_named(file, whole_folder):
    locked = file.parent if whole_folder else file
    locked.chmod(0o500)
    # Otherwise root may write to anything.
    obeying = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*obeying, sys.executable, "-m", "webapp.commands", "key", "--database", file]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    locked.chmod(0o700)
    assert result.returncode == 1
    assert result.stderr.endswith(f"read-only: this user may not write to {locked}.\n")
    assert list(file.parent.iterdir()) == [file]
