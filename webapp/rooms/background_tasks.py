"""What happens in a room with nobody pressing anything: timers, and bots at a rehearsal."""

import random
import time

from flask import Flask
from sqlalchemy import Connection

from game import Refusal
from webapp.jobs.background import BackgroundTask
from webapp.rooms import attendance, controls, timers
from webapp.rooms.activities.base import Activity, Paused
from webapp.rooms.kinds import current, write_in
from webapp.storage import Store, rooms
from webapp.storage.errors import Missing
from webapp.storage.schema import Room
from webapp.web.database import store

BOTS_PAUSE_SECONDS = 0.3
# The room may have moved on, or been deleted or paused, since it was read.
OVERTAKEN = Refusal, Missing, Paused


def is_counting(room: Room) -> bool:
    return bool(room.deadline or room.auto_reveal) and not room.paused and not room.spotlight


def keep_time(code: str) -> float | None:
    """Runs the timer, and reveals the round once time is up or all have moved."""
    with store().read() as db:
        room = (activity := current(db, code)).room
        if not (is_counting(room) and activity.now.open_round):
            return None
        everyone = room.auto_reveal and activity.has_everyone_moved()
    if not everyone:
        if room.deadline is None:
            return None
        due = min(room.deadline, (room.ticked or 0) + timers.TICK_SECONDS) - time.time()
        if due > 0:
            return due
    write_in(code, tick, room.version, everyone)
    return 0


def tick(activity: Activity, version: int, everyone: bool) -> None:
    room, now = activity.room, time.time()
    if room.version != version:  # it may have been paused meanwhile
        return
    if everyone or (timers.deadline_of(room, now) or now) <= now:
        controls.advance(activity)
    elif timers.outage(room, now) > timers.LONG_OUTAGE_SECONDS:
        controls.retimed(activity, paused=True)
    elif timers.outage(room, now):
        activity.change_room(deadline=timers.deadline_of(room, now), ticked=now)
    else:
        rooms.ROOMS.change(activity.db, {"ticked": now}, code=room.code)


def move_bots(code: str) -> float | None:
    """Move some of the bots that have yet to, so that the projector fills as it would in class."""
    with store().read() as db:
        bots, activity = (
            rooms.STUDENTS.all(db, room=code, bot=True, removed=False),
            current(db, code),
        )
        number, is_open = (
            activity.now.open_round,
            activity.at_own_pace and activity.ended_at is None,
        )
        if activity.room.paused or not bots or not (number or is_open):
            return None
        done = activity.done()
        waiting = [bot for bot in bots if bot.id not in done]
        some = random.sample(waiting, min(len(waiting), len(bots) // 3 + 1))
        made = {
            bot.player: attendance.TimedPick(
                activity.id, number, activity.bot_pick(bot), time.time()
            )
            for bot in some
            if number
        }

    def job(db: Connection) -> None:
        for player, pick in made.items():
            attendance.pick(db, code, player, pick)

    try:
        if made:
            store().write(job)
        for bot in waiting[: activity.bots_at_once] if is_open else ():
            activity.move_bot(bot)
    except Refusal:  # they would be refused again, until the room changes
        return None
    return BOTS_PAUSE_SECONDS if waiting else None


def start_background_tasks(app: Flask) -> list[BackgroundTask]:
    kept: Store = app.extensions["store"]
    clock = BackgroundTask(app, keep_time, pause=0.002, harmless=OVERTAKEN)
    rehearsal = BackgroundTask(app, move_bots, pause=BOTS_PAUSE_SECONDS, harmless=OVERTAKEN)
    kept.listen(clock.notify, rehearsal.notify)
    for room in filter(is_counting, kept.fetch(rooms.ROOMS.all)):
        clock.schedule(room.code, 0)
    for code in kept.fetch(rooms.head_counts, bot=True):
        rehearsal.schedule(code, 0)
    return [clock, rehearsal]
