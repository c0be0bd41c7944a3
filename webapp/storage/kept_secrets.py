"""The secrets that a server keeps across restarts."""

from secrets import token_hex

from sqlalchemy import Connection

from webapp.storage.rows import Rows
from webapp.storage.schema import Secret, secrets

SECRETS = Rows(secrets, Secret)


def read_secret(db: Connection, name: str) -> str | None:
    found = SECRETS.first(db, name=name)
    return found.value if found else None


def kept_secret(db: Connection, name: str, fresh: str = "") -> str:
    """The secret of that name. If there is none yet, it becomes `fresh`, or else random."""
    if (value := read_secret(db, name)) is None:
        SECRETS.insert(db, Secret(name, value := fresh or token_hex(16)))
    return value


def forget_secret(db: Connection, name: str) -> None:
    SECRETS.delete(db, name=name)
