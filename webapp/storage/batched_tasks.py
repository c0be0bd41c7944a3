"""The tasks that `Store.together` runs on one thread, and the read that they share."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from typing import Any

from greenlet import getcurrent, greenlet
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from webapp.storage.backend import Backend

Waiting = tuple[Callable[[Connection], object], Future[Any]]  # a write job, and its answer

is_reading = ContextVar("is_reading", default=False)  # each thread and greenlet has its own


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

    def run(self) -> None:
        try:
            self.result = self.task()
        except Exception as error:
            self.result = error


def take_turns() -> None:
    """Let the rest of the batch catch up. The caller must hold no lock.

    Code runs sooner for many requests in a row, because it stays in the processor's caches.
    """
    # Inside a read, another task's failure could end the connection that they share.
    if isinstance(task := getcurrent(), BatchedTask) and not is_reading.get():
        task.parent.switch()
