"""The tasks that `Store.together` runs on one thread, and the read that they share."""

from collections.abc import Callable
from contextlib import ExitStack, suppress

from greenlet import greenlet
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from webapp.storage.backend import Backend


class LazyRead:
    """A read transaction, begun when it is first needed."""

    def __init__(self, backend: Backend) -> None:
        self.backend, self.open = backend, ExitStack()
        self.db: Connection | None = None
        self.failure: OperationalError | None = None

    def connection(self) -> Connection:
        if self.failure:  # or each task would wait out the same dead network
            raise self.failure
        if self.db is None:
            try:
                self.db = self.open.enter_context(self.backend.transaction(self.backend.begin_read))
            except OperationalError as failure:
                self.failure = failure
                raise
        return self.db

    def end(self) -> None:
        self.db = None
        with suppress(DBAPIError):  # a read has nothing to lose
            self.open.close()


class BatchedTask(greenlet):  # type: ignore[misc]
    """One of the tasks that `Store.together` runs."""

    def __init__(self, task: Callable[[], object], reading: LazyRead) -> None:
        super().__init__()
        self.task, self.reading = task, reading

    def run(self) -> object:
        try:
            return self.task()
        except Exception as error:
            return error
