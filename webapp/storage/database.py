"""Opens the database and brings its schema up to date."""

from pathlib import Path

import sqlalchemy as sa

from game import Refusal
from webapp.storage import schema
from webapp.storage.backend import Backend
from webapp.storage.postgres import Postgres
from webapp.storage.sqlite import Sqlite

# A migration's file name starts with its revision, and revisions count up.
REVISION = max(
    path.name[:4] for path in Path(__file__).parent.glob("migrations/versions/[0-9]*.py")
)


def url_of(location: str) -> sa.URL:
    """The URL for a location, which is a file's path or already a URL."""
    try:
        is_url = "://" in location
        return sa.make_url(location) if is_url else sa.URL.create("sqlite", database=location)
    except (sa.exc.ArgumentError, ValueError):  # their messages may quote the password
        raise Refusal("A database URL looks like postgresql://user:password@host/name.") from None


def open_backend(location: str | sa.URL) -> Backend:
    url = url_of(location) if isinstance(location, str) else location
    if url.get_backend_name() == "sqlite":
        return Sqlite(url)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise Refusal("The database must be a SQLite file or a PostgreSQL URL.")
    try:
        return Postgres(url)
    except ImportError:
        raise Refusal('PostgreSQL needs an extra: pip install ".[postgres]" in a clone.') from None


def migrate(db: sa.Connection) -> None:
    if not sa.inspect(db).has_table(schema.revision.name):
        schema.metadata.create_all(db)
        db.execute(schema.revision.insert(), {"version_num": REVISION})
        return
    found = db.execute(schema.revision.select()).scalar_one()
    if found == REVISION:
        # It changes nothing, but a read-only database refuses it now and not at the first move.
        db.execute(schema.revision.delete().filter_by(version_num=""))
        return
    if found > REVISION:
        raise Refusal("This database belongs to a newer Regret Arena. Upgrade to open it.")
    # Importing Alembic is a fifth of the start-up time, so it waits until there is work.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "webapp.storage:migrations")
    command.upgrade(config, REVISION)
