"""What the store needs of a kind of database."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import Event, Lock
from typing import ClassVar

from sqlalchemy import Connection, Engine

from webapp.storage.prepared import run

# In place of a topic: another process has changed something, and it is not known what.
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

    def turn(self) -> AbstractContextManager[None]:
        """A lock to hold around each run of statements. It is for speed: nothing may rely on it."""
        return nullcontext()

    @abstractmethod
    def publish(self, db: Connection, topics: set[str]) -> None:
        """In a write transaction: have other processes hear of these topics once it commits."""

    @abstractmethod
    def watch(self, tell: Callable[[str], None], stop: Event) -> None:
        """Pass on other processes' topics, until `stop` is set."""

    @abstractmethod
    def scrub(self, writing: Lock, *, now: bool) -> None:
        """Get rid of what is left of deleted rows, if no read is in the way.

        Holding `writing` stops this process's writer, so it may be held only for a moment.
        Unless it is wanted `now`, that can wait until the writer is idle.
        """

    @abstractmethod
    def size(self, db: Connection) -> int:
        """Bytes in use."""
