import os
import sys
import time

import psutil
import pytest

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
