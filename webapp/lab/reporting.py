"""Gets a report made without holding up the server.

A small job is tried while the request waits. One that proves long is noted in the database, and
the page asks again until it is done.
"""

import logging
import threading
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time
from typing import NamedTuple

from game import Refusal
from webapp import jobs
from webapp.lab.progress import TooLong, read_note
from webapp.lab.settings import Settings
from webapp.lab.sources import Origin
from webapp.lab.views import answer
from webapp.storage import Store, lab_jobs
from webapp.storage.lab_reports import Report

QUICK_SECONDS, QUICK_CELLS = 0.5, 300_000
PATIENCE = 3.0  # seconds that a request waits for the quick worker, which may have to start
DEADLINE = 120
BEAT = 0.3  # seconds between reports of progress
GRACE = 1.0  # seconds for a cancelled job to stop before its process is killed
TOO_LONG = (
    f"That would take more than the lab’s limit of {DEADLINE} seconds. "
    "Try fewer rounds, experts, learners or runs."
)

QUICK = jobs.Queue("quick reports", 20, places=8)
LONG = jobs.Queue("long reports", DEADLINE, places=4)
_waiting = threading.BoundedSemaphore(8)  # of the server's threads


class Pending(NamedTuple):
    share: float = 0
    doing: str = ""  # nothing, while the job waits for its turn


def outcome(
    store: Store, settings: Settings, origin: Origin, player: str, *, again: bool
) -> Report | Pending:
    """The report, or how far it has come.

    A browser has one long job at a time. A new question replaces it, but one that is only being
    asked `again` waits, or else two tabs would cancel each other for ever.
    """
    address = f"{settings.address}#{origin.edition}"
    with store.read() as db:
        job, busy = lab_jobs.by_address(db, address), lab_jobs.running_for(db, player)
    if job and not job.report:
        if time() - job.asked > 1 or job.player not in (player, lab_jobs.SHARED):
            store.write(lab_jobs.note_interest, job, player)
        return Pending(job.share, job.doing)
    if busy and not again:
        store.write(lab_jobs.cancel, player)
    if job and job.report:
        return job.report
    if origin.cells <= QUICK_CELLS:
        with suppress(TooLong):
            return quickly(store, settings, address)
    if not (busy and again):
        with suppress(Refusal):  # the queue is full, and the page will ask again
            begin(store, settings, address, player)
    return Pending()


def quickly(store: Store, settings: Settings, address: str) -> Report | Pending:
    try:  # a class that follows one link shares one piece of work
        future = jobs.start_once(address, QUICK, answer, settings, location(store), QUICK_SECONDS)
    except Refusal:
        return Pending()
    if not future.done() and _waiting.acquire(blocking=False):
        wait([future], PATIENCE)
        _waiting.release()
    if not future.done():
        return Pending()
    if future.exception():  # whatever went wrong, the long way has the time and the words for it
        raise TooLong
    return future.result()


def begin(store: Store, settings: Settings, address: str, player: str) -> None:
    folder = TemporaryDirectory(prefix="regret-arena-", ignore_cleanup_errors=True)
    note = Path(folder.name, "progress")
    try:
        future = jobs.start(LONG, answer, settings, location(store), DEADLINE, note)
    except Refusal:
        folder.cleanup()
        raise
    job_id = None

    def watch() -> None:
        try:
            with folder:
                if job_id:
                    follow(store, job_id, future, note)
            wait([future], GRACE)  # it will miss its folder and stop, which saves a restart
        finally:
            future.cancel()

    try:
        job_id = store.write(lab_jobs.begin, address, player, settings.source)
    finally:
        threading.Thread(target=watch, name="lab job", daemon=True).start()


def follow(store: Store, job_id: str, future: Future[Report], note: Path) -> None:
    """Copy the worker's progress to the database until it has finished or is no longer wanted."""
    while not wait([future], BEAT).done:
        if not store.write(lab_jobs.record_news, job_id, **read_note(note)):
            return
    store.write(lab_jobs.record_news, job_id, report=report_of(future))


def report_of(future: Future[Report]) -> Report:
    try:
        return future.result()
    except (TooLong, TimeoutError):
        return Report(failure=TOO_LONG)
    except BrokenExecutor:
        return Report(failure=jobs.NOT_STARTED)
    except Exception:
        logging.getLogger(__name__).exception("A lab job failed")
        return Report(
            failure="The work failed, perhaps because memory ran out. Try a smaller game."
        )


def location(store: Store) -> str:
    return store.engine.url.render_as_string(hide_password=False)
