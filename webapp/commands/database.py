"""The --database option that several commands share."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click
import platformdirs

from game import Refusal

if TYPE_CHECKING:
    from webapp.storage import Store

VARIABLE = "REGRET_ARENA_DATABASE"

database_option = click.option(
    "--database",
    metavar="PATH_OR_URL",
    help=f"A SQLite file or a PostgreSQL URL.  [default: ${VARIABLE}, or your data folder]",
)


def location_of(database: str | None) -> str:
    usual = platformdirs.user_data_path("regret-arena", appauthor=False) / "arena.sqlite3"
    return database or os.environ.get(VARIABLE) or str(usual)


@contextmanager
def opened(database: str | None) -> Iterator["Store"]:
    """Open the store. A fault of the database is a refusal, on opening or at any later query."""
    from sqlalchemy.exc import DBAPIError

    from webapp.storage import Store

    location = location_of(database)
    try:
        try:
            store = Store(location)
        except OSError as error:
            raise Refusal(f"Cannot open the database at {location}: {error.strerror}.") from None
        with closing(store):
            yield store
    except DBAPIError as error:
        raise Refusal(explained(error.orig, location)) from None


def explained(fault: BaseException | None, location: str) -> str:
    """The fault in a sentence. It quotes only a SQLite location: a URL may hold a password."""
    code = getattr(fault, "sqlite_errorname", "") or getattr(fault, "sqlstate", "") or ""
    if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return (
            f"{location} is damaged or is not a database. "
            "Restore a backup, or give another file with --database."
        )
    if code.startswith(("SQLITE_READONLY", "25006")):  # the second is PostgreSQL's
        return "The database is read-only, so nothing could be saved in it."
    return f"Cannot use the database: {str(fault).splitlines()[0]}"
