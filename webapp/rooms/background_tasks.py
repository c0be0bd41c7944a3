"""What happens in a room with nobody pressing anything: timers, and bots at a rehearsal."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from flask import Flask
from sqlalchemy import Connection

from game import Refusal
from webapp.rooms import bots, controls, timers
from webapp.rooms.kinds import activity_of
from webapp.rooms.pausing import Paused
from webapp.storage import Store, rooms
from webapp.storage.errors import Missing
from webapp.storage.rooms import Room
from webapp.web.database import store

RETRY_SECONDS = 1
REST, MOST_REST_SECONDS = 8, 0.04  # a task rests for several times as long as it last worked


class BackgroundTask:
    """A thread that does some work for a room soon after it changes, and otherwise sleeps.

    The work returns the seconds until it is due again, or None to wait for the next change.
    """

    def __init__(self, app: Flask, work: Callable[[str], float | None], pause: float) -> None:
        self._app, self._work, self._pause = app, work, pause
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
                # The room may have moved on, or been deleted or paused, since it was read.
                with self._app.test_request_context(), suppress(Refusal, Missing, Paused):
                    if (again := self._work(code)) is not None:
                        self.schedule(code, again)
            except Exception:
                self._app.logger.exception("The background task %s failed", self._thread.name)
                self.schedule(code, RETRY_SECONDS)
            self._spent = time.thread_time() - began


def is_counting(room: Room) -> bool:
    return bool(room.deadline or room.auto_reveal) and not room.paused and not room.spotlight


def keep_time(code: str) -> float | None:
    """Runs the timer, and reveals the round once time is up or all have moved."""
    with store().read() as db:
        room, row, _ = rooms.situation(db, code)
        if row is None or not is_counting(room) or activity_of(row).now.open_round is None:
            return None
        everyone = room.auto_reveal and activity_of(row).has_everyone_moved(db)
    if not everyone:
        if room.deadline is None:
            return None
        due = min(room.deadline, (room.ticked or 0) + timers.TICK_SECONDS) - time.time()
        if due > 0:
            return due
    store().write(tick, seen=room, everyone=everyone)
    return 0


def tick(db: Connection, seen: Room, everyone: bool) -> None:
    room, activity = controls.at_step(db, seen.code, seen.step)
    if room.version != seen.version:  # it may have been paused meanwhile
        return
    now = time.time()
    if everyone or (timers.deadline_of(room, now) or now) <= now:
        controls.advance(db, room, activity)
    elif timers.outage(room, now) > timers.LONG_OUTAGE_SECONDS:
        controls.adjust(db, room.code, paused=True)
    elif timers.outage(room, now):
        rooms.change(db, room, deadline=timers.deadline_of(room, now), ticked=now)
    else:
        rooms.ROOMS.change(db, {"ticked": now}, code=room.code)


def start_background_tasks(app: Flask) -> list[BackgroundTask]:
    kept: Store = app.extensions["store"]
    clock = BackgroundTask(app, keep_time, pause=0.002)
    rehearsal = BackgroundTask(app, bots.play_a_little, pause=0.3)
    kept.listen(clock.notify, rehearsal.notify)
    for room in filter(is_counting, kept.fetch(rooms.ROOMS.all)):
        clock.schedule(room.code, 0)
    for code in kept.fetch(rooms.head_counts, bot=True):
        rehearsal.schedule(code, 0)
    return [clock, rehearsal]
