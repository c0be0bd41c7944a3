"""Stand-ins for a person's browser and terminal."""

import html
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import patch

import sqlalchemy as sa

from webapp.storage.sqlite import pragma

CHECKOUT = Path(__file__).resolve().parent.parent
KEY = "a-key-for-the-tests"
HTMX = {"HX-Request": "true"}


class Visitor:
    """A browser without JavaScript, on Flask's test client."""

    def __init__(self, app):
        self.client = app.test_client()
        self.get = self.client.get
        self.token = token_in(self.get("/join").text)

    def post(self, path, headers=None, **fields):
        return self.client.post(path, data={"csrf_token": self.token, **fields}, headers=headers)

    def start(self, level, **settings):
        """Starts a game and returns its address."""
        response = self.post(f"/levels/{level}", **settings)
        assert response.status_code == 303, words(response.text)
        return response.location

    def move(self, game, round, **fields):
        return self.post(f"{game}/moves", HTMX, round=round, **fields)


def token_in(page):
    return re.search(r'"X-CSRFToken": "([^"]+)"', page)[1]


def words(page):
    """A page's text, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def shown(page, element_id):
    """The text of an element that holds no others."""
    return html.unescape(re.search(rf'id="{element_id}"[^>]*>([^<]*)', page)[1])


def eventually(is_so):
    """For what another thread or process does in its own time."""
    until = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < until, "it never happened"
        time.sleep(0.02)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


class Server:
    """`regret-arena serve` in a process of its own, on loopback."""

    def __init__(self, database, *options, port=0, command=None, cwd=CHECKOUT, key=KEY):
        self.environment = {"PYTHONUTF8": "1"} | ({"REGRET_ARENA_KEY": key} if key else {})
        self.database, self.options, self.port, self.cwd = database, options, port, cwd
        self.command = command or [sys.executable, "-m", "webapp.commands"]

    def start(self):
        options = ["--no-browser", "--port", self.port, "--database", self.database, *self.options]
        self.process = subprocess.Popen(
            [*self.command, "serve", *map(str, options)],
            cwd=self.cwd,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        greeting = self.process.stdout.readline()
        self.url, port = re.search(r"http://127\.0\.0\.1:(\d+)", greeting).group(0, 1)
        self.port = int(port)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)
        self.process.stdout.close()


def bytes_on_disk(store):
    """Another process reads them, since closing one here would drop this process's locks on it."""
    path = Path(store.engine.url.database)
    files = list(map(str, path.parent.glob(f"{path.name}*")))
    show = "import sys; [sys.stdout.buffer.write(open(each, 'rb').read()) for each in sys.argv[1:]]"
    return subprocess.check_output([sys.executable, "-c", show, *files])


def left_on_disk(store):
    """What the files hold once the server has been idle for long enough."""
    with patch("webapp.storage.sqlite.QUIET_SECONDS_PER_BYTE", 0):
        eventually(lambda: store._scrub() or is_rewritten(store))
    return bytes_on_disk(store)


def is_rewritten(store):
    with store.read() as db:
        is_clean = pragma(db, "user_version") == pragma(db, "schema_version")
    return is_clean and not Path(f"{store.backend.path}-wal").stat().st_size


def rows_in(db, table, **columns):
    return db.scalar(sa.select(sa.func.count()).select_from(table).filter_by(**columns))
