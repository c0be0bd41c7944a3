"""What happens in a room with nobody pressing anything: timers, and bots at a rehearsal."""

import time

from flask import Flask
from sqlalchemy import Connection

from game import Refusal
from webapp.jobs.background import BackgroundTask
from webapp.rooms import bots, controls, timers
from webapp.rooms.kinds import activity_of
from webapp.rooms.pausing import Paused
from webapp.storage import Store, rooms
from webapp.storage.errors import Missing
from webapp.storage.rooms import Room
from webapp.web.database import store

# The room may have moved on, or been deleted or paused, since it was read.
OVERTAKEN = Refusal, Missing, Paused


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
    clock = BackgroundTask(app, keep_time, pause=0.002, harmless=OVERTAKEN)
    rehearsal = BackgroundTask(app, bots.play_a_little, pause=0.3, harmless=OVERTAKEN)
    kept.listen(clock.notify, rehearsal.notify)
    for room in filter(is_counting, kept.fetch(rooms.ROOMS.all)):
        clock.schedule(room.code, 0)
    for code in kept.fetch(rooms.head_counts, bot=True):
        rehearsal.schedule(code, 0)
    return [clock, rehearsal]
