"""Work that the server does by itself, on a thread, with no request waiting for it."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from flask import Flask

RETRY_SECONDS = 1
REST, MOST_REST_SECONDS = 8, 0.04  # a task rests for several times as long as it last worked


@dataclass
class BackgroundTask:
    """A thread that does some work for a room or course when that is due, and otherwise sleeps.

    The work returns the seconds until it is due again, or None to wait for the next change.
    After any error but a `harmless` one, it is tried again.
    """

    app: Flask
    work: Callable[[str], float | None]
    pause: float
    harmless: tuple[type[Exception], ...]

    def __post_init__(self) -> None:
        self.due, self.changed = dict[str, float](), threading.Condition()
        self.stopped, self.rest = False, 0.0
        self.thread = threading.Thread(target=self.run, name=self.work.__name__, daemon=True)
        self.thread.start()

    def notify(self, topic: str) -> None:
        if code := topic.partition(":")[2]:
            self.schedule(code, self.pause + self.rest)

    def schedule(self, code: str, seconds: float) -> None:
        with self.changed:
            if (when := time.monotonic() + seconds) < self.due.get(code, math.inf):
                self.due[code] = when
                self.changed.notify()

    def stop(self) -> None:
        self.stopped = True
        self.schedule("", 0)
        self.thread.join()

    def run(self) -> None:
        while not self.stopped:
            with self.changed:
                code = min(self.due, key=self.due.__getitem__, default="")
                if (wait := self.due.get(code, math.inf) - time.monotonic()) > 0 or not code:
                    self.changed.wait(min(wait, 3600))
                    continue
                del self.due[code]
            began = time.thread_time()
            try:
                with self.app.test_request_context(), suppress(*self.harmless):
                    if (again := self.work(code)) is not None:
                        self.schedule(code, again)
            except Exception:
                self.app.logger.exception("The background task %s failed", self.thread.name)
                self.schedule(code, RETRY_SECONDS)
            self.rest = min(REST * (time.thread_time() - began), MOST_REST_SECONDS)
