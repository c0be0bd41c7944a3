import os
import time

import psutil
import pytest

from game import Refusal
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
