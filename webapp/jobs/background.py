"""Work that the server does by itself, on a thread, with no request waiting for it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from flask import Flask

RETRY_SECONDS = 1
REST, MOST_REST_SECONDS = 8, 0.04  # a task rests for several times as long as it last worked


class BackgroundTask:
    """A thread that does some work for a room or course when that is due, and otherwise sleeps.

    The work returns the seconds until it is due again, or None to wait for the next change.
    After any error but a `harmless` one, it is tried again.
    """

    def __init__(
        self,
        app: Flask,
        work: Callable[[str], float | None],
        pause: float,
        harmless: tuple[type[Exception], ...],
    ) -> None:
        self._app, self._work, self._pause, self._harmless = app, work, pause, harmless
        self._due: dict[str, float] = {}
        self._changed = threading.Condition()
        self._stopped, self._spent = False, 0.0
        self._thread = threading.Thread(target=self._run, name=work.__name__, daemon=True)
        self._thread.start()

    def notify(self, topic: str) -> None:
        if code := topic.partition(":")[2]:
            self.schedule(code, self._pause + min(REST * self._spent, MOST_REST_SECONDS))

    def schedule(self, code: str, seconds: float) -> None:
        when = time.monotonic() + seconds
        with self._changed:
            if when < self._due.get(code, when + 1):
                self._due[code] = when
                self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify()
        self._thread.join()

    def _next(self) -> str | None:
        with self._changed:
            while not self._stopped:
                code = min(self._due, key=self._due.__getitem__, default=None)
                if code and self._due[code] <= time.monotonic():
                    del self._due[code]
                    return code
                self._changed.wait(self._due[code] - time.monotonic() if code else None)
        return None

    def _run(self) -> None:
        while code := self._next():
            began = time.thread_time()
            try:
                with self._app.test_request_context(), suppress(*self._harmless):
                    if (again := self._work(code)) is not None:
                        self.schedule(code, again)
            except Exception:
                self._app.logger.exception("The background task %s failed", self._thread.name)
                self.schedule(code, RETRY_SECONDS)
            self._spent = time.thread_time() - began
