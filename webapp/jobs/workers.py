"""A process that takes one job at a time. It starts with its first and stops when idle."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pebble import ProcessPool

IDLE_SECONDS = 300


class Worker:
    def __init__(self) -> None:
        self._pool: ProcessPool | None = None
        self._running: Future[object] | None = None
        self._idle: threading.Timer | None = None
        self._lock, self._closed = threading.RLock(), False

    def begin(self, seconds: float, job: Callable[[], object]) -> Future[object]:
        """The future raises TimeoutError past the deadline. That, or cancelling, kills the job."""
        from pebble import ProcessPool  # most servers never need it

        with self._lock:
            if self._closed:
                raise BrokenExecutor
            if self._idle:
                self._idle.cancel()
            try:
                # Forking a process that has threads can copy a held lock.
                context: Any = multiprocessing.get_context("spawn")
                self._pool = self._pool or ProcessPool(1, initializer=stand_back, context=context)
                self._running = running = self._pool.schedule(job, timeout=seconds)
            except (OSError, RuntimeError):  # no process could start, or the pool has broken
                self._stop()
                raise BrokenExecutor from None
            self._idle = threading.Timer(seconds + IDLE_SECONDS, self._stop_if_idle)
            self._idle.daemon = True
            self._idle.start()
        return running

    def close(self) -> None:
        """Stop for good, so that a late request cannot hold up the server's exit."""
        with self._lock:
            self._closed = True
            self._stop()

    def _stop_if_idle(self) -> None:
        with self._lock:
            if threading.current_thread() is self._idle:  # no job has begun since it was set
                self._stop()

    def _stop(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()
            self._pool = None
        if self._running and not self._running.done():  # pebble would leave its waiters waiting
            self._running.set_exception(BrokenExecutor())


def stand_back() -> None:
    """Leave Ctrl-C, and the first claim on the processor, to the server."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
