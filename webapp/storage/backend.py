"""What the store needs of a kind of database."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import Lock
from typing import ClassVar

from sqlalchemy import Connection, Engine

from webapp.storage.prepared import run

# The topic that concerns the staff's screens in every room.
ANYTHING = "*"


class Backend(ABC):
    """A kind of database. Its engine is in autocommit, and these statements begin transactions."""

    begin_read: ClassVar[str]  # sees one moment throughout
    begin_write: ClassVar[str]  # waits for every other writer, in any process

    engine: Engine

    @contextmanager
    def transaction(self, begin: str) -> Iterator[Connection]:
        with self.engine.connect() as db:
            run(db, begin)
            yield db
            run(db, "COMMIT")  # after an exception the pool rolls back instead

    def bulk_work(self, db: Connection) -> AbstractContextManager[None]:
        """To hold around a job that deletes somebody's data, or reads a whole class's."""
        return nullcontext()

    def scrub(self, writing: Lock, fully: bool) -> None:  # noqa: B027 - PostgreSQL has autovacuum
        """Get rid of what is left of deleted rows, if no read is in the way.

        Holding `writing` stops this process's writer, so it may be held only for a moment.
        """

    @abstractmethod
    def size(self, db: Connection) -> int:
        """Bytes in use."""
