"""Long work runs in a worker process, with a deadline, so that it never stalls a class.

The jobs in one queue run one after another, and the queues take turns at the workers. So a flood
of jobs fills only its own queue. Nothing is stored: each server process has its own jobs.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import BrokenExecutor, Future, InvalidStateError, wait
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache, TTLCache

from game import Refusal
from webapp.jobs.workers import Status, Worker

Answer = TypeVar("Answer")

NOT_STARTED = "The server could not start that sum. Try again in a moment."
BUSY = "The server is busy with other people’s sums. Try again in a moment."
LOOK_EVERY = 0.2  # seconds between looks at a running job
WATCHED_FOR = 6  # seconds after a page last asked about a job


class Queue(NamedTuple):
    name: str
    seconds: float  # that a job may run for
    places: int  # a request may be waiting for each job, and holds one of the server's threads
    owner: str = ""  # owners have a queue each, and between them half as many places again


class Job(Future[Answer]):
    """Work in a queue. Its result raises TimeoutError past the deadline. Cancelling stops it."""

    queue: Queue
    work: Callable[[], object]
    status = Status()
    needs_watcher = False  # it is cancelled when nobody watches it


_workers = [Worker() for _ in range(5)]
_free = list(_workers)  # the last one used comes first, so that a quiet server starts only one
_jobs: list[Job[Any]] = []  # in the order of their turns
_served: set[Queue] = set()  # those that have a worker
_shared = defaultdict[str, LRUCache[Hashable, Job[Any]]](lambda: LRUCache(128))  # by queue name
_watching = TTLCache[str, Job[Any]](10_000, WATCHED_FOR)  # each watcher's one job
_lock = threading.RLock()


def start(queue: Queue, work: Callable[..., Answer], *args: object) -> Job[Answer]:
    """Put `work(*args)` in the queue, or refuse if the queue is full."""
    job = Job[Answer]()
    job.queue, job.work = queue, partial(work, *args)
    with _lock:
        alike = [each.queue for each in _jobs if each.queue.name == queue.name and not each.done()]
        if alike.count(queue) >= queue.places or len(alike) >= 1.5 * queue.places:
            raise Refusal(BUSY)
        _jobs.append(job)
        _hand_out()
    return job


def start_once(
    key: Hashable, queue: Queue, work: Callable[..., Answer], *args: object
) -> Job[Answer]:
    """Start a job, or share the one that has this work and key, unless it broke off."""
    with _lock:
        job = _shared[queue.name].get((work, key))
        if job is None or broke_off(job):
            job = _shared[queue.name][work, key] = start(queue, work, *args)
    return job


def watch(
    watcher: str, key: Hashable, queue: Queue, work: Callable[..., Answer], *args: object, new: bool
) -> Job[Answer]:
    """As `start_once`, for a page that keeps asking. The job stops when no page asks any more.

    A watcher has one job at a time. A `new` question replaces it, but an old one is refused for
    now, or else two tabs would cancel each other for ever.
    """
    with _lock:
        job, own = _shared[queue.name].get((work, key)), _watching.get(watcher)
        if job and job.done():
            if job is own or not (job.cancelled() or job.exception()):
                return job
            del _shared[queue.name][work, key]  # its own watcher hears of a failure; others retry
        if own and own is not job and not own.done():
            if not new:
                raise Refusal(BUSY)
            stop_watching(watcher)
        job = _watching[watcher] = start_once(key, queue, work, *args)
        job.needs_watcher = True
    return job


def stop_watching(watcher: str = "") -> None:
    """Cancel each job that has no watcher left without this one."""
    with _lock:
        _watching.pop(watcher, None)
        for job in _jobs:
            if job.needs_watcher and job not in _watching.values():
                job.cancel()


def answer_of(job: Job[Answer], too_much: str, seconds: float | None = None) -> Answer:
    """Wait for the job. If it runs out of time or memory, refuse with that sentence."""
    from pebble import ProcessExpired

    try:
        return job.result(seconds)
    except (TimeoutError, ProcessExpired, MemoryError):
        raise Refusal(too_much) from None


def broke_off(job: Job[Any]) -> bool:
    """Whether it was cancelled, or its worker died or ran out of time, which are OSErrors."""
    failures = OSError | BrokenExecutor | MemoryError
    return job.cancelled() or (job.done() and isinstance(job.exception(), failures))


def stop_all() -> None:
    for worker in _workers:
        worker.close()


def _hand_out() -> None:
    _jobs[:] = [job for job in _jobs if not job.done()]
    for job in _jobs:
        if _free and job.queue not in _served:
            _served.add(job.queue)
            threading.Thread(target=_run, args=(_free.pop(), job), daemon=True).start()


def _run(worker: Worker, job: Job[Any]) -> None:
    with suppress(InvalidStateError):  # it has been cancelled
        try:
            running = worker.begin(job.queue.seconds, job.work)
            while not wait([running], LOOK_EVERY).done:
                job.status = Status.from_buffer_copy(worker.shared)
                stop_watching()
                if worker.closed:  # pebble would leave the job waiting
                    raise BrokenExecutor
                if job.cancelled():
                    worker.interrupt(running)
                    break
            job.set_result(running.result())
        except BaseException as error:
            job.set_exception(error)
    with _lock:
        _free.append(worker)
        _served.remove(job.queue)
        _jobs.sort(key=lambda each: each.queue == job.queue)  # the other queues go first
        _hand_out()
