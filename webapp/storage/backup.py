"""Copies a SQLite database, also while it is being served."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from game import Refusal
from webapp.storage.database import url_of
from webapp.storage.sqlite import file_at


def back_up(location: str, target: Path) -> None:
    """Copy the database to `target`, which appears only once the whole copy is on disk."""
    url = url_of(location)
    if url.get_backend_name() != "sqlite":
        raise Refusal("This command copies only SQLite files. Back up PostgreSQL with pg_dump.")
    source = file_at(url)
    try:
        if not source.is_file():
            raise Refusal(f"There is no database at {source}.")
        require_unused(target)
        with TemporaryDirectory(prefix="unfinished-backup-", dir=target.parent) as folder:
            copy = Path(folder, "copy")
            write_copy(source, copy)
            require_unused(target)  # the copy may have taken minutes
            copy.rename(target)
    except (OSError, sqlite3.Error) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise Refusal(f"Cannot copy {source} to {target}: {reason}.") from None


def require_unused(target: Path) -> None:
    if os.path.lexists(target):
        raise Refusal(f"{target} already exists. Give the backup a new name.")


def write_copy(source: Path, copy: Path) -> None:
    copy.touch(mode=0o600)  # it holds the instructor's key and students' work
    with closing(sqlite3.connect(source, timeout=30)) as db:
        if not db.execute("PRAGMA table_info(alembic_version)").fetchall():
            raise Refusal(f"{source} is not a Regret Arena database.")
        # This reads one moment. SQLite's own backup starts again after every write.
        db.execute("VACUUM INTO ?", [str(copy.absolute())])
    with copy.open("r+b") as written:
        os.fsync(written)  # VACUUM INTO does not
