import os
import sys
import time

import psutil
import pytest
from cachetools import TTLCache

from game import Refusal
from tests.support import eventually
from webapp import jobs
from webapp.jobs import workers
from webapp.play import solving


def test_an_idle_worker_stops_and_the_next_job_starts_another(monkeypatch):
    worker = workers.Worker()
    monkeypatch.setattr(workers, "IDLE_SECONDS", 60)
    first = psutil.Process(worker.begin(60, os.getpid).result())
    monkeypatch.setattr(workers, "IDLE_SECONDS", -59.5)
    worker.begin(60, os.getpid)
    first.wait(60)
    monkeypatch.undo()
    assert worker.begin(60, os.getpid).result() != first.pid
    worker.close()


def test_one_address_cannot_hold_the_solver(app):
    def queue_of(address):
        with app.test_request_context(environ_base={"REMOTE_ADDR": address}):
            return solving.own_queue()

    flooded = queue_of("192.0.2.1")
    flood = [jobs.start(flooded, time.sleep, 600) for _ in range(flooded.places)]
    with pytest.raises(Refusal, match="busy"):
        jobs.start(flooded, abs, -1)
    assert jobs.start(queue_of("192.0.2.2"), abs, -2).result(60) == 2
    assert all(job.cancel() for job in reversed(flood))


def test_a_job_past_its_deadline_is_killed_and_may_be_tried_again():
    queue = jobs.Queue("a test", seconds=0.2, places=4)
    late = jobs.start_once("late", queue, time.sleep, 600)
    assert jobs.start_once("late", queue, time.sleep, 600) is late
    assert isinstance(late.exception(60), TimeoutError)
    assert jobs.start_once("late", queue._replace(seconds=60), time.sleep, 0).result(60) is None


def test_many_addresses_cannot_fill_the_queues_of_other_work():
    queues = [jobs.Queue("flooded", 600, 4, owner=name) for name in "ab"]
    flood = [jobs.start(queue, time.sleep, 600) for queue in queues for _ in range(3)]
    with pytest.raises(Refusal, match="busy"):
        jobs.start(queues[0]._replace(owner="c"), abs, -1)
    assert jobs.start(jobs.Queue("other", 60, 1), abs, -2).result(60) == 2
    assert all(job.cancel() for job in reversed(flood))


def test_queues_take_turns_and_a_cancelled_job_gives_up_its_place(monkeypatch):
    eventually(lambda: len(jobs._free) >= len(jobs._workers))  # or one would come back to this list
    monkeypatch.setattr(jobs, "_free", [workers.Worker()])
    (worker,), busy, other = jobs._free, jobs.Queue("busy", 600, 2), jobs.Queue("idle", 60, 1)
    running = jobs.start(busy, time.sleep, 600)
    assert jobs.start(busy, abs, -1).cancel()
    second, between = jobs.start(busy, time.time), jobs.start(other, time.time)
    running.cancel()
    assert between.result(60) <= second.result(60)
    assert isinstance(jobs.start(busy, sys.exit).exception(60), SystemExit)
    assert jobs.start(busy, abs, -3).result(60) == 3
    worker.close()


TELLING = """
import time
from webapp.jobs.workers import tell
while True:
    tell(0.5, "Halfway")
    time.sleep(0.01)
"""


def test_a_job_tells_its_status_and_stops_without_losing_its_process(monkeypatch):
    eventually(lambda: len(jobs._free) >= len(jobs._workers))
    monkeypatch.setattr(jobs, "_free", [worker := workers.Worker()])
    monkeypatch.setattr(workers, "GRACE", 60)
    queue = jobs.Queue("telling", 600, 2)
    process = jobs.start(queue, os.getpid).result(60)
    job = jobs.start(queue, exec, TELLING)
    eventually(lambda: (job.status.share, job.status.step) == (0.5, "Halfway"))
    job.cancel()
    assert jobs.start(queue, os.getpid).result(60) == process
    worker.close()


def test_a_watched_job_runs_only_while_somebody_watches(monkeypatch):
    now, queue = 0, jobs.Queue("watched", 600, 4)
    monkeypatch.setattr(jobs, "_watching", TTLCache(9, jobs.WATCHED_FOR, lambda: now))

    def watch(watcher, key, new=True):
        return jobs.watch(watcher, key, queue, time.sleep, 600, new=new)

    shared = watch("Ada", "first")
    assert watch("Bo", "first") is shared
    with pytest.raises(Refusal, match="busy"):
        watch("Ada", "second", new=False)
    second = watch("Ada", "second")
    assert not shared.done()
    jobs.stop_watching("Bo")
    assert (shared.cancelled(), second.done()) == (True, False)
    now = jobs.WATCHED_FOR + 1
    eventually(second.cancelled)


def test_a_failure_is_shown_to_its_watcher_and_tried_again_for_the_next():
    queue = jobs.Queue("failing", 60, 4)
    failed = jobs.watch("Cy", "key", queue, int, "no number", new=True)
    assert isinstance(failed.exception(60), ValueError)
    assert jobs.watch("Cy", "key", queue, int, "7", new=True) is failed
    assert jobs.watch("Di", "key", queue, int, "7", new=True).result(60) == 7
