"""Tells listeners what has changed, whichever of the server's processes changed it."""

import logging
from collections.abc import Callable, Iterable

import sqlalchemy as sa

from webapp.storage.keys import new_token
from webapp.storage.prepared import Prepared
from webapp.storage.schema import topics

# Writes run one at a time, so the numbers rise in the order of the commits.
_LATEST = "(SELECT coalesce(max(number), 0) FROM topics)"
_ANNOUNCE = Prepared(
    sa.text(
        f"INSERT INTO topics VALUES (:name, {_LATEST} + 1, :sender)"
        " ON CONFLICT (name) DO UPDATE SET number = excluded.number, sender = excluded.sender"
    )
)
_FORGET_OLD = Prepared(sa.text(f"DELETE FROM topics WHERE number < {_LATEST} - 100000"))
_SINCE = Prepared(sa.select(topics).where(topics.c.number > sa.bindparam("heard")))


class Topics:
    """A process's listeners. Its own topics reach them at once, and others' by the database."""

    def __init__(self, db: sa.Connection) -> None:
        self.listeners: list[Callable[[str], None]] = []
        self.sender, self.heard = new_token(), db.scalar(sa.text(f"SELECT {_LATEST}"))

    def publish(self, db: sa.Connection, names: Iterable[str]) -> None:
        for name in names:
            _ANNOUNCE.change(db, name=name, sender=self.sender)
            _FORGET_OLD.change(db)

    def news(self, db: sa.Connection) -> list[str]:
        """What other processes have published since this was last called."""
        rows = _SINCE.rows(db, heard=self.heard)
        self.heard = max((number for _, number, _ in rows), default=self.heard)
        return [name for name, _, sender in rows if sender != self.sender]

    def tell(self, names: Iterable[str]) -> None:
        for name in names:
            for listener in self.listeners:
                try:
                    listener(name)
                except Exception:  # the writer calls this, and must outlive any listener
                    logging.getLogger(__name__).exception("A listener failed")
