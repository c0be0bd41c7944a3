"""The default database: one file."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

import sqlalchemy as sa

from game import Refusal
from webapp.storage.backend import Backend
from webapp.storage.prepared import run

USUAL_CACHE = "cache_size = -500"  # KiB for each connection; the system's cache serves them all
PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # a commit is on disk when it returns
    "fullfsync = ON",  # which on macOS takes this too
    "wal_autocheckpoint = 0",  # `scrub` does it, so that no move has to
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",  # for the pages that a job may roll back
    USUAL_CACHE,
)
BUSY_SECONDS = 30  # that a write waits for another process's
FEW_PAGES = 500  # as many as a busy commit writes
QUIET_SECONDS_PER_BYTE = 1e-5  # before a rewrite, which stops writers for a small part of that


class Sqlite(Backend):
    begin_read, begin_write = "BEGIN", "BEGIN IMMEDIATE"

    def __init__(self, url: sa.URL) -> None:
        self.path = path = file_at(url)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # it holds the instructor's key and students' work
        require_writable(path)
        self._scrubbing = Lock()
        self.engine = sa.create_engine(
            url.set(database=str(path)),
            isolation_level="AUTOCOMMIT",
            pool_size=0,
            pool_use_lifo=True,
            hide_parameters=True,
            connect_args={"timeout": BUSY_SECONDS},
        )
        sa.event.listen(self.engine.pool, "connect", configure)

    @contextmanager
    def bulk_work(self, db: sa.Connection) -> Iterator[None]:
        changes = run(db, "SELECT total_changes()").fetchone()
        run(db, "PRAGMA cache_size = -16000")  # it comes back to the same pages for row after row
        try:
            yield
        finally:
            run(db, f"PRAGMA {USUAL_CACHE}")
        if run(db, "SELECT total_changes()").fetchone() != changes:
            run(db, "PRAGMA user_version = 0")  # see `_rewrite_if_due`

    def scrub(self, writing: Lock, fully: bool) -> None:
        """Copy the write-ahead log into the file, and if `fully` empty it.

        Copying stops nobody. Emptying stops every writer, so it is tried only when little is left
        to copy, and it gives up at once if somebody is reading.
        """
        with self._scrubbing:
            logged, copied = self._checkpoint(self.begin_read, "PASSIVE")
            if fully and logged > 0 and logged - copied <= FEW_PAGES:
                with writing:
                    self._checkpoint(self.begin_write, "PASSIVE")
                    # A read that begins once all is copied does not use the log, so that can go.
                    self._checkpoint(self.begin_read, "TRUNCATE")
            elif logged == 0:
                self._rewrite_if_due()

    def _rewrite_if_due(self) -> None:
        """Rebuild the file once after a deletion, when no process has written for a long time.

        `secure_delete` misses the copy that a row leaves behind when it moves to another page.
        The file is clean while its two versions agree. VACUUM adds one to the schema's version.
        """
        file = self.path.stat()
        with self.engine.connect() as db:
            (version,) = pragma(db, "schema_version")
            is_quiet = time.time() - file.st_mtime >= file.st_size * QUIET_SECONDS_PER_BYTE
            if is_quiet and pragma(db, "user_version") != (version,):
                run(db, f"PRAGMA user_version = {version + 1}")
                db.detach()  # the next setting ends with it
                run(db, "PRAGMA temp_store = FILE")
                run(db, "VACUUM")

    def _checkpoint(self, begin: str, mode: str) -> tuple[int, ...]:
        """Run a checkpoint. Returns the numbers of pages logged and copied.

        Before SQLite 3.51.3, commits are lost if a writer restarts the log just as a checkpoint
        begins (sqlite.org/wal.html#walresetbug). No mode is safe, since each goes on without the
        write lock if it is taken. So `guard`, an open transaction, reads throughout: a reader that
        uses the log forbids the restart, and one that does not forbids the copying.
        """
        with self.transaction(begin) as guard, self.engine.connect() as db:
            pragma(guard, "schema_version")  # BEGIN alone takes no lock
            pragma(db, "busy_timeout = 0")
            try:
                return pragma(db, f"wal_checkpoint({mode})")[1:]
            finally:
                pragma(db, f"busy_timeout = {BUSY_SECONDS * 1000}")

    def size(self, db: sa.Connection) -> int:
        pages = pragma(db, "page_count")[0] - pragma(db, "freelist_count")[0]
        return pages * pragma(db, "page_size")[0]


def pragma(db: sa.Connection, words: str) -> tuple[int, ...]:
    return tuple(db.exec_driver_sql(f"PRAGMA {words}").one())


def file_at(url: sa.URL) -> Path:
    if not url.database or url.database == ":memory:":
        raise Refusal("A SQLite database must be a file.")
    return Path(url.database).expanduser().absolute()


def require_writable(path: Path) -> None:
    # SQLite would open it anyway, and leave read-only files beside it that outlast the cure.
    for needed in (path, path.parent, Path(f"{path}-wal"), Path(f"{path}-shm")):
        if needed.exists() and not os.access(needed, os.W_OK):
            raise Refusal(f"The database is read-only: this user may not write to {needed}.")


def configure(connection: sqlite3.Connection, _: object) -> None:
    for each in PRAGMAS:
        connection.execute(f"PRAGMA {each}")
