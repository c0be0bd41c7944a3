"""Worker processes for solving and simulating, so that long sums never stall a class."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from typing import TYPE_CHECKING, Any, TypeVar

from game import Refusal

if TYPE_CHECKING:
    from pebble import ProcessPool

Answer = TypeVar("Answer")

IDLE_SECONDS = 300
NOT_STARTED = "The server could not start that sum. Try again in a moment."

POOLS: list["Workers"] = []


class Workers:
    """Processes that start with a job and stop when idle. A job past its deadline is killed."""

    def __init__(self, processes: int, most_waiting: int) -> None:
        self._processes, self._most_waiting = processes, most_waiting
        self._waiting, self._counting = 0, threading.Lock()
        self._unfinished: set[Future[Any]] = set()
        self._idle: threading.Timer | None = None
        self._pool: ProcessPool | None = None
        self._lock, self._closed = threading.Lock(), False
        POOLS.append(self)

    def submit(self, seconds: float, job: Callable[..., Answer], *args: Any) -> Future[Answer]:
        """The future raises TimeoutError past the deadline. Cancelling it stops the work."""
        with self._counting:
            if self._waiting >= self._most_waiting:
                raise Refusal("The server is busy with other people’s sums. Try again in a moment.")
            self._waiting += 1
        try:
            with self._lock:
                future: Future[Answer] = self._started().schedule(job, list(args), timeout=seconds)
                self._unfinished.add(future)
        except (OSError, RuntimeError):  # no process could start, or the pool has broken
            self._finished()
            self.stop()
            raise Refusal(NOT_STARTED) from None
        future.add_done_callback(self._unfinished.discard)
        future.add_done_callback(lambda _: self._finished())
        return future

    def stop(self) -> None:
        with self._lock:
            if self._pool:
                self._pool.stop()  # type: ignore[no-untyped-call]
                self._pool.join()
                self._pool = None
            for future in self._unfinished.copy():
                if not future.done():  # pebble would leave whoever waits for it waiting
                    future.set_exception(BrokenExecutor())

    def close(self) -> None:
        """Stop for good, so that a late request cannot hold up the server's exit."""
        self._closed = True
        self.stop()

    def _finished(self) -> None:
        with self._counting:
            self._waiting -= 1
            if self._idle:
                self._idle.cancel()
            self._idle = threading.Timer(IDLE_SECONDS, self._stop_if_idle)
            self._idle.daemon = True
            self._idle.start()

    def _stop_if_idle(self) -> None:
        with self._counting:  # a job that arrives meanwhile waits, and then starts a new pool
            if not self._waiting:
                self.stop()

    def _started(self) -> "ProcessPool":
        from pebble import ProcessPool  # most servers never need it

        if self._closed:
            raise BrokenExecutor
        # Forking a process that has threads can copy a held lock.
        context: Any = multiprocessing.get_context("spawn")
        self._pool = self._pool or ProcessPool(
            self._processes, initializer=stand_back, context=context
        )
        return self._pool


def stand_back() -> None:
    """Leave Ctrl-C, and the first claim on the processor, to the server."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)


def stop_all() -> None:
    for workers in POOLS:
        workers.close()
