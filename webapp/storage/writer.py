"""Reads from any thread; writes run one at a time, and all that are waiting share a commit."""

import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Concatenate, ParamSpec, TypeVar

from greenlet import getcurrent
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError, SQLAlchemyError

from webapp.storage.batched_tasks import BatchedTask, LazyRead, Waiting, is_reading
from webapp.storage.database import migrate, open_backend
from webapp.storage.deleting import UNFINISHED
from webapp.storage.prepared import run
from webapp.storage.snapshots import delete_unused
from webapp.storage.topics import Topics

Answer = TypeVar("Answer")
Rest = ParamSpec("Rest")
Job = Callable[Concatenate[Connection, Rest], Answer]  # takes a connection, then its own arguments

SCRUB_SECONDS, WATCH_SECONDS = 1, 0.1


class Store:
    """The database. A disk sync takes milliseconds, so one serves all the writes that wait."""

    def __init__(self, location: str) -> None:
        self.backend = open_backend(location)
        self.engine = self.backend.engine
        self._waiting: queue.SimpleQueue[Waiting | None] = queue.SimpleQueue()
        with self.backend.transaction(self.backend.begin_write) as db:
            migrate(db)
            self._topics = Topics(db)
        self._closing, self._writing = threading.Event(), threading.Lock()
        self._threads: list[threading.Thread] = []
        self._start(self._serve)
        self._start(self._repeat, SCRUB_SECONDS, self._scrub)

    def listen(self, *listeners: Callable[[str], None]) -> None:
        """Have these told of each topic that is announced, by this process or by any other."""
        topics = self._topics
        if not topics.listeners:
            self._start(self._repeat, WATCH_SECONDS, lambda: topics.tell(self.fetch(topics.news)))
        topics.listeners += listeners

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection that sees one moment of the database throughout."""
        task = getcurrent()
        reading = task.reading if isinstance(task, BatchedTask) else LazyRead(self.backend)
        before = is_reading.set(True)
        try:
            yield reading.connection()
        except DBAPIError:  # PostgreSQL would refuse every later statement
            reading.end()
            raise
        finally:
            is_reading.reset(before)
            if not isinstance(task, BatchedTask):
                reading.end()

    def fetch(self, query: Job[Rest, Answer], /, *args: Rest.args, **named: Rest.kwargs) -> Answer:
        """Call `query` in a read of its own."""
        with self.read() as db:
            return query(db, *args, **named)

    def write(self, job: Job[Rest, Answer], /, *args: Rest.args, **named: Rest.kwargs) -> Answer:
        """Run `job` and return its answer once it is on disk. A job that raises changes nothing.

        Jobs run one at a time, outside the request, so they should be short.
        """
        if is_reading.get():
            raise RuntimeError("End the read first. It would not see this write, or would end.")
        return self.submit(lambda db: job(db, *args, **named)).result()

    def together(self, tasks: Iterable[Callable[[], object]]) -> list[object]:
        """Run each task as far as its `write`, commit all of those at once, and let them go on.

        Returns what each returned or raised. A task must hold no lock while it writes.
        """
        reading = LazyRead(self.backend)  # which they share, from one commit to the next
        batch = [BatchedTask(task, reading) for task in tasks]
        while ready := [task for task in batch if not task.dead]:
            writes = dict[BatchedTask, Waiting]()
            while ready := [task for task in ready if not (task.dead or task in writes)]:
                writes |= {task: waiting for task in ready if (waiting := task.switch())}
            reading.end()
            if writes:
                self._commit([*writes.values()])
        return [task.result for task in batch]

    def submit(self, job: Callable[[Connection], Answer]) -> Future[Answer]:
        """Queue a write. Only a task of a batch waits here for it."""
        task, answer = getcurrent(), Future[Answer]()
        hand_in = task.parent.switch if isinstance(task, BatchedTask) else self._waiting.put
        hand_in((job, answer))
        return answer

    def erase(self, job: Job[Rest, object], /, *args: Rest.args, **named: Rest.kwargs) -> None:
        """Run a write that deletes somebody's data. The job may be `deleting.in_portions`.

        Snapshots that no game needs go too, so a job that has finished may be run again.
        `Backend.scrub` then takes the data out of the files.
        """

        def portion(db: Connection) -> object:
            with self.backend.bulk_work(db):
                return UNFINISHED if job(db, *args, **named) is UNFINISHED else delete_unused(db)

        began = time.monotonic()
        while self.write(portion) is UNFINISHED:
            # SQLite keeps no queue of writers, so another process gets in only during a pause.
            until = time.monotonic() + (time.monotonic() - began) / 3
            self._scrub(fully=False)  # so that little is left for the end
            time.sleep(max(0, until - time.monotonic()))
            began = time.monotonic()
        self._scrub()

    def close(self) -> None:
        self._closing.set()
        self._waiting.put(None)
        for thread in self._threads:
            thread.join()
        self.engine.dispose()

    def _start(self, work: Callable[..., None], *args: object) -> None:
        self._threads.append(threading.Thread(target=work, args=args, daemon=True))
        self._threads[-1].start()

    def _repeat(self, seconds: float, work: Callable[[], None]) -> None:
        while not self._closing.wait(seconds):
            with suppress(SQLAlchemyError):  # the database may be out of reach for a while
                work()

    def _scrub(self, fully: bool = True) -> None:
        with suppress(DBAPIError, OSError):  # the disk may be full, and the next try comes soon
            self.backend.scrub(self._writing, fully)

    def _serve(self) -> None:
        batch: list[Waiting | None] = []
        while None not in batch:
            batch = [self._waiting.get() for _ in range(self._waiting.qsize() or 1)]
            if jobs := list(filter(None, batch)):
                self._commit(jobs)

    def _commit(self, batch: list[Waiting]) -> None:
        done = []
        topics: set[str] = set()
        try:
            with self._writing, self.backend.transaction(self.backend.begin_write) as db:
                db.info["topics"] = topics
                for job, answer in batch:
                    run(db, "SAVEPOINT job")  # it hides the last one
                    try:
                        done.append((answer, job(db)))
                    except OperationalError:
                        raise  # a full disk may have ended the whole transaction
                    except Exception as error:
                        run(db, "ROLLBACK TO job")
                        answer.set_exception(error)
                self._topics.publish(db, topics)
        except Exception as error:
            for _, answer in batch:
                if not answer.done():
                    answer.set_exception(error)
            return
        self._topics.tell(topics)
        for answer, value in done:
            answer.set_result(value)


def announce(db: Connection, topic: str) -> None:
    """From a write job: tell the store's listeners of `topic` once the job is on disk."""
    db.info["topics"].add(topic)
