"""Long work runs in a worker process, with a deadline, so that it never stalls a class.

The jobs in one queue run one after another, and all queues share the workers. So a flood of jobs
delays only its own queue.
"""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import BrokenExecutor, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from queue import LifoQueue
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from game import Refusal
from webapp.jobs.workers import Worker

Answer = TypeVar("Answer")

MOST_JOBS = 44  # in all queues: a request may be waiting for each, and holds a thread
NOT_STARTED = "The server could not start that sum. Try again in a moment."


class Queue(NamedTuple):
    name: str
    seconds: float  # that a job may run for
    places: int


_workers = [Worker() for _ in range(5)]
_free = LifoQueue[Worker]()  # so that a quiet server starts only one
_free.queue.extend(_workers)
_jobs: dict[Queue, deque[tuple[Callable[[], object], Future[Any]]]] = {}
_shared = LRUCache[Hashable, Future[Any]](128)
_lock = threading.RLock()


def start(queue: Queue, job: Callable[..., Answer], *args: object) -> Future[Answer]:
    """The future raises TimeoutError past the deadline. Cancelling it stops the work."""
    future = Future[Answer]()
    with _lock:
        if len(_jobs.get(queue, ())) >= queue.places or sum(map(len, _jobs.values())) >= MOST_JOBS:
            raise Refusal("The server is busy with other people’s sums. Try again in a moment.")
        waiting = _jobs.setdefault(queue, deque())
        waiting.append((partial(job, *args), future))
        if len(waiting) == 1:
            threading.Thread(target=_work_through, args=(queue,), daemon=True).start()
    return future


def start_once(
    key: Hashable, queue: Queue, job: Callable[..., Answer], *args: object
) -> Future[Answer]:
    """One run serves all who ask for this job with the same key, unless its worker failed."""
    with _lock:
        future = _shared.get((job, key))
        if future is None or broke_off(future):
            future = _shared[job, key] = start(queue, job, *args)
    return future


def broke_off(future: Future[Any]) -> bool:
    """Whether its worker died or ran out of time, both of which pebble reports as an OSError."""
    return future.done() and isinstance(future.exception(), OSError | BrokenExecutor | MemoryError)


def stop_all() -> None:
    for worker in _workers:
        worker.close()


def _work_through(queue: Queue) -> None:
    waiting = _jobs[queue]
    while True:
        worker = _free.get()
        with suppress(InvalidStateError):  # it has been cancelled
            _run(worker, queue.seconds, *waiting[0])
        _free.put(worker)
        with _lock:
            waiting.popleft()
            if not waiting:
                del _jobs[queue]
                return


def _run(worker: Worker, seconds: float, job: Callable[[], object], future: Future[Any]) -> None:
    if future.cancelled():
        return
    try:
        running = worker.begin(seconds, job)
        future.add_done_callback(lambda _: running.cancel())
        answer = running.result()
    except Exception as error:
        future.set_exception(error)
    else:
        future.set_result(answer)
