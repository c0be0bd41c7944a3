"""A process that takes one job at a time. It starts with its first and stops when idle."""

import ctypes
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pebble import ProcessPool

IDLE_SECONDS = 300
GRACE = 1.0  # seconds for a cancelled job to stop by itself, which saves starting a new process
LONGEST_STEP = 100  # characters


class Status(NamedTuple):
    """How far a job has come."""

    share: float = 0
    step: str = ""  # nothing, while the job waits for its turn


class SharedStatus(ctypes.Structure):
    """Memory that both the server and one worker see."""

    _fields_ = (
        ("share", ctypes.c_double),
        ("step", ctypes.c_wchar * LONGEST_STEP),
        ("cancelled", ctypes.c_bool),
    )


_own = SharedStatus()  # in a worker, its own


class Worker:
    def __init__(self) -> None:
        self._pool: ProcessPool | None = None
        self._running: Future[object] | None = None
        self._idle: threading.Timer | None = None
        self._shared = SharedStatus()
        self._lock, self._closed = threading.RLock(), False

    def begin(self, seconds: float, job: Callable[[], object]) -> Future[object]:
        """Start the job. Past the deadline it is killed, and the future raises TimeoutError."""
        with self._lock:
            if self._closed:
                raise BrokenExecutor
            if self._idle:
                self._idle.cancel()
            try:
                self._pool = self._pool or self._new_pool()
                self._shared.share, self._shared.step, self._shared.cancelled = 0, "", False
                self._running = running = self._pool.schedule(job, timeout=seconds)
            except (OSError, RuntimeError):  # no process could start, or the pool has broken
                self._stop()
                raise BrokenExecutor from None
            self._idle = threading.Timer(seconds + IDLE_SECONDS, self._stop_if_idle)
            self._idle.daemon = True
            self._idle.start()
        return running

    def status(self) -> Status:
        return Status(self._shared.share, self._shared.step)

    def interrupt(self, running: Future[object]) -> None:
        """Ask the job to stop, and kill it if it does not."""
        self._shared.cancelled = True
        wait([running], GRACE)
        running.cancel()

    def close(self) -> None:
        """Stop for good, so that a late request cannot hold up the server's exit."""
        with self._lock:
            self._closed = True
            self._stop()

    def _new_pool(self) -> "ProcessPool":
        from pebble import ProcessPool  # most servers never need it

        # Forking a process that has threads can copy a held lock.
        context: Any = multiprocessing.get_context("spawn")
        self._shared = context.RawValue(SharedStatus)
        return ProcessPool(1, initializer=set_up, initargs=[self._shared], context=context)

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


def set_up(shared: SharedStatus) -> None:
    """Prepare a new worker. It leaves Ctrl-C, and first claim on the processor, to the server."""
    global _own
    _own = shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)


def tell(share: float, step: str) -> None:
    """In a job: say how far it has come. This raises if the job has been cancelled."""
    if _own.cancelled:
        raise CancelledError
    _own.share, _own.step = share, step[:LONGEST_STEP]
