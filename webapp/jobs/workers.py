"""A process that takes one job at a time. It starts with its first and stops when idle."""

import ctypes
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from typing import Any

IDLE_SECONDS = 300
GRACE = 1.0  # seconds for a cancelled job to stop by itself, which saves starting a new process
LONGEST_STEP = 100  # characters


class Status(ctypes.Structure):
    """How far a job has come, in memory that both the server and one worker see."""

    _fields_ = (
        ("share", ctypes.c_double),
        ("step", ctypes.c_wchar * LONGEST_STEP),  # nothing, while the job waits for its turn
        ("cancelled", ctypes.c_bool),
    )


_own = Status()  # in a worker, its own


class Worker:
    pool: Any = None  # of one process
    idle: threading.Timer | None = None
    closed = False

    def __init__(self) -> None:
        self.shared, self.lock = Status(), threading.RLock()

    def begin(self, seconds: float, job: Callable[[], object]) -> Future[object]:
        """Start the job. Past the deadline it is killed, and the future raises TimeoutError."""
        from pebble import ProcessPool  # most servers never need it

        with self.lock:
            if self.closed:
                raise BrokenExecutor
            if self.idle:
                self.idle.cancel()
            self.idle = threading.Timer(seconds + IDLE_SECONDS, self.stop_if_idle)
            self.idle.daemon = True
            try:
                self.idle.start()
                if not self.pool:  # forking a process that has threads can copy a held lock
                    spawn: Any = multiprocessing.get_context("spawn")
                    self.shared = spawn.RawValue(Status)
                    self.pool = ProcessPool(
                        1, initializer=set_up, initargs=[self.shared], context=spawn
                    )
                self.shared.share, self.shared.step, self.shared.cancelled = 0, "", False
                running: Future[object] = self.pool.schedule(job, timeout=seconds)
            except (OSError, RuntimeError):  # no process could start, or the pool has broken
                self.stop()
                raise BrokenExecutor from None
        return running

    def interrupt(self, running: Future[object]) -> None:
        """Ask the job to stop, and kill it if it does not."""
        self.shared.cancelled = True
        wait([running], GRACE)
        running.cancel()

    def close(self) -> None:
        """Stop for good, so that a late request cannot hold up the server's exit."""
        with self.lock:
            self.closed = True
            self.stop()

    def stop_if_idle(self) -> None:
        with self.lock:
            if threading.current_thread() is self.idle:  # no job has begun since it was set
                self.stop()

    def stop(self) -> None:
        if pool := self.pool:
            self.pool = None
            pool.stop()
            pool.join()


def set_up(shared: Status) -> None:
    """Prepare a new worker. It leaves Ctrl-C, and first claim on the processor, to the server."""
    global _own
    _own = shared
    gc.set_threshold(20_000)  # as in the server
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)


def tell(share: float, step: str) -> None:
    """In a job: say how far it has come. This raises if the job has been cancelled."""
    if _own.cancelled:
        raise CancelledError
    _own.share, _own.step = share, step[:LONGEST_STEP]
