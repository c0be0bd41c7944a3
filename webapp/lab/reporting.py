"""Gets a report from a worker, without holding up the server.

A small set-up is tried while the request waits. One that proves long goes to another queue, and
the page asks again until it is done.
"""

import threading
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from game import Refusal
from webapp import jobs
from webapp.jobs.workers import Status
from webapp.lab.settings import LabSettings
from webapp.lab.sources import SourceSummary
from webapp.lab.views import LabReport, answer
from webapp.web.database import store

QUICK_SECONDS, QUICK_CELLS = 0.5, 300_000
PATIENCE = 3.0  # seconds that a request waits for the quick worker, which may have to start
DEADLINE = 120
TOO_MUCH = (
    f"That would take more than the lab’s limit of {DEADLINE} seconds, or too much memory. "
    "Try fewer rounds, experts, learners or runs."
)

QUICK = jobs.Queue("quick reports", 20, places=8)
LONG = jobs.Queue("long reports", DEADLINE, places=4)
_waiting = threading.BoundedSemaphore(8)  # of the server's threads


def report_for(
    settings: LabSettings, source: SourceSummary, watcher: str | None, *, new: bool = False
) -> LabReport | Status:
    """The report, or how far it has come. A class that follows one link shares one job.

    A page has a `watcher`, and asks again. A download has none and waits, since the report that
    its page showed may be in another server process.
    """
    key, work = (settings.address, source.edition), (settings, database_url())
    try:
        if source.cells <= QUICK_CELLS:
            quick = jobs.start_once(key, QUICK, answer_if_quick, *work)
            if not is_done_within(quick, PATIENCE if watcher else DEADLINE):
                return Status()
            if not quick.exception() and (report := quick.result()):
                return report
        if watcher:
            job = jobs.watch(watcher, key, LONG, answer, *work, DEADLINE, new=new)
        else:
            job = jobs.start_once(key, LONG, answer, *work, DEADLINE)
            job.needs_watcher = False  # a page may have begun it here, and finished elsewhere
    except Refusal:  # the queue is full, and the page will ask again
        return Status()
    if is_done_within(job, 0 if watcher else DEADLINE):
        return jobs.answer_of(job, TOO_MUCH)
    return job.status


def answer_if_quick(settings: LabSettings, database: str) -> LabReport | None:
    """The report, or None if it takes long. That is remembered too, and not tried again."""
    with suppress(TimeoutError):
        return answer(settings, database, QUICK_SECONDS)
    return None


def is_done_within(job: jobs.Job[Any], seconds: float) -> bool:
    """Waits for the job, unless too many requests are waiting already."""
    if _waiting.acquire(blocking=False):
        with suppress(TimeoutError, CancelledError):
            job.exception(seconds)
        _waiting.release()
    return job.done() and not job.cancelled()


def database_url() -> str:
    return store().engine.url.render_as_string(hide_password=False)
