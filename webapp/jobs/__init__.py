"""Long work runs in a worker process, with a deadline, so that it never stalls a class.

The jobs in one queue run one after another, and the queues take turns at the workers. So a flood
of jobs fills only its own queue.
"""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import BrokenExecutor, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from game import Refusal
from webapp.jobs.workers import Worker

Answer = TypeVar("Answer")

NOT_STARTED = "The server could not start that sum. Try again in a moment."


class Queue(NamedTuple):
    name: str
    seconds: float  # that a job may run for
    places: int  # a request may be waiting for each job, and holds one of the server's threads
    owner: str = ""  # owners have a queue each, and between them half as many places again


_workers = [Worker() for _ in range(5)]
_free = list(_workers)  # the last one used comes first, so that a quiet server starts only one
_jobs: dict[Queue, dict[Future[Any], Callable[[], object]]] = {}
_turns = deque[Queue]()  # those that wait for a worker
_shared = LRUCache[Hashable, Future[Any]](128)
_lock = threading.RLock()


def start(queue: Queue, job: Callable[..., Answer], *args: object) -> Future[Answer]:
    """The future raises TimeoutError past the deadline. Cancelling it stops the work."""
    future = Future[Answer]()
    with _lock:
        alike = sum(len(jobs) for each, jobs in _jobs.items() if each.name == queue.name)
        if len(_jobs.get(queue, ())) >= queue.places or alike >= 1.5 * queue.places:
            raise Refusal("The server is busy with other people’s sums. Try again in a moment.")
        if queue not in _jobs:
            _turns.append(queue)
        _jobs.setdefault(queue, {})[future] = partial(job, *args)
        future.add_done_callback(partial(_give_up_place, _jobs[queue]))
        _hand_out()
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


def _give_up_place(waiting: dict[Future[Any], Any], future: Future[Any]) -> None:
    with _lock:
        waiting.pop(future)


def _hand_out() -> None:
    while _turns and _free:
        queue = _turns.popleft()
        if first := next(iter(_jobs[queue].items()), None):
            threading.Thread(target=_run, args=(_free.pop(), queue, *first), daemon=True).start()
        else:
            del _jobs[queue]


def _run(worker: Worker, queue: Queue, future: Future[Any], job: Callable[[], object]) -> None:
    with suppress(InvalidStateError):  # it has been cancelled
        try:
            running = worker.begin(queue.seconds, job)
            future.add_done_callback(lambda _: running.cancel())
            answer = running.result()
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(answer)
    with _lock:
        _free.append(worker)
        _turns.append(queue)
        _hand_out()
