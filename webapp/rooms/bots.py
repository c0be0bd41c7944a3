"""Bot students, so that one person can rehearse. They move by the same paths as people."""

import random
import time

from sqlalchemy import Connection

from game import Refusal
from webapp.rooms import attendance
from webapp.rooms.kinds import activity_of
from webapp.storage import rooms
from webapp.storage.keys import new_token
from webapp.web.database import store

PAUSE_SECONDS = 0.3

luck = random.Random()


def add(db: Connection, code: str, count: int) -> None:
    """Top the room up to this many bots."""
    for _ in range(count - rooms.STUDENTS.count(db, room=code, bot=True)):
        attendance.join(db, code, f"bot:{new_token()}", bot=True)


def play_a_little(code: str) -> float | None:
    """Move some of the bots that have yet to, so that the projector fills as it would in class."""
    with store().read() as db:
        room, row, _ = rooms.situation(db, code)
        bots = rooms.students_of(db, code, bot=True, removed=False)
        if row is None or room.paused or not bots:
            return None
        activity = activity_of(row)
        done = activity.done(db)
        waiting = [bot for bot in bots if bot.id not in done]
        if not waiting or activity.now.next_step is None:
            return None
        picker = activity.bot_picker(db, luck) if activity.now.open_round else None
    if activity.at_own_pace and activity.ended_at is None:
        try:
            for bot in waiting[: activity.bots_at_once]:
                activity.move_bot(bot, luck)
        except Refusal:  # they would be refused again
            return None
    elif picker and (number := activity.now.open_round):
        some = luck.sample(waiting, min(len(waiting), len(bots) // 3 + 1))
        made = {bot: attendance.Pick(activity.id, number, picker(bot), time.time()) for bot in some}

        def job(db: Connection) -> None:
            for bot, pick in made.items():
                attendance.pick(db, code, bot.player, pick)

        store().write(job)
    else:
        return None
    return PAUSE_SECONDS
