"""What a student can do in a room. Each is a write job, or part of one."""

import itertools
import time
from typing import NamedTuple

from flask import abort
from sqlalchemy import Connection

from game import Refusal
from webapp.errors import Stale
from webapp.rooms import timers
from webapp.rooms.activities import activity_of
from webapp.rooms.activities.base import Ballot
from webapp.rooms.codes import PERSONAL_CODE_LENGTH, as_code, as_name, new_alias, new_code
from webapp.storage import games, picks, rooms
from webapp.storage.keys import new_token
from webapp.storage.rooms import ActivityRow, Room, Situation, Student

# An origin is an address, with its phones and its programs counted apart. One visitor has two.
MOST_FROM_ONE_ORIGIN, MOST_STUDENTS = 5000, 15_000
THROUGH_THE_API = "api:"  # begins such a player, and such an origin
REMOVED = "The instructor has removed you from this room."
LOCKED = "This room is locked. Ask the instructor to let you in."


def join(
    db: Connection,
    code: str,
    player: str,
    name: str | None = None,
    *,
    origin: str = "",
    bot: bool = False,
    remote: bool = False,
) -> Student:
    """This player's seat, made now if they have none."""
    room, _, student = rooms.situation(db, code, player)
    if student:
        return student
    if room.locked and not bot:
        abort(403, LOCKED)
    make_room(db, code, origin)
    alias = unused(db, code, f"{new_alias()} (bot)" if bot else new_alias())
    name = unused(db, code, as_name(name)) if name else alias
    personal_code = new_code(PERSONAL_CODE_LENGTH)
    student = Student(
        new_token(), code, player, name, alias, personal_code, time.time(), bot, origin=origin
    )
    rooms.insert(db, student)
    if remote and not room.reached:
        rooms.change(db, room, reached=True)
    rooms.pulse(db, code)
    return student


def make_room(db: Connection, code: str, origin: str) -> None:
    """A visitor may share the class's address. So phones' seats that were never used give way."""
    taken = rooms.head_count(db, code)
    if taken >= MOST_STUDENTS:
        raise Refusal(f"This room is full: it holds {MOST_STUDENTS:,}.")
    if (
        taken < MOST_FROM_ONE_ORIGIN
        or rooms.head_count(db, code, origin=origin) < MOST_FROM_ONE_ORIGIN
    ):
        return
    idle = rooms.never_moved(db, code, most=1, origin=origin, seen=False, removed=False)
    if not idle or origin.startswith(THROUGH_THE_API):
        raise Refusal(
            f"This room is full: it holds {MOST_FROM_ONE_ORIGIN:,} seats from one network. "
            "The instructor can clear seats on the roster."
        )
    rooms.delete_students(db, code, idle)


def unused(db: Connection, code: str, name: str) -> str:
    """The name, numbered if somebody in the room has it already."""
    if not rooms.head_count(db, code, name=name):
        return name
    numbered = (f"{name} {number}" for number in itertools.count(rooms.head_count(db, code) + 1))
    return next(each for each in numbered if not rooms.head_count(db, code, name=each))


def reclaim(db: Connection, code: str, player: str, personal_code: str) -> None:
    """Move a seat, with its games, to this browser.

    Nobody waits for a seat that it held before, which stays on the roster only if it has played.
    """
    room, row, held = rooms.situation(db, code, player)
    found = rooms.students_of(db, code, personal_code=as_code(personal_code), bot=False)
    if not found:
        raise Refusal("Nobody in this room has that personal code. The instructor can look it up.")
    if held and held.id != found[0].id:
        withdraw_open_pick(db, row, held)
        hand_over(db, held, f"{rooms.VACANT}{held.id}")
        rooms.delete_students(db, code, rooms.never_moved(db, code, id=held.id, removed=False))
    hand_over(db, found[0], player)
    picks.forget_stamps(db, found[0].id)  # this device has another clock
    rooms.change(db, room)


def withdraw_open_pick(db: Connection, row: ActivityRow | None, student: Student) -> None:
    if row and (number := activity_of(row).open_round):
        picks.withdraw(db, row.id, number, student.id)


def hand_over(db: Connection, student: Student, player: str) -> None:
    rooms.change_student(db, student, player=player)
    for activity in rooms.activities_of(db, room=student.room):
        games.hand_over(db, player, venue="room", venue_id=activity.id, entrant=student.id)


def rename(db: Connection, room: Room, student: Student, typed: str, *, vetted: bool) -> None:
    """A name that the instructor gave is `vetted`, and may always go on the projector."""
    name = as_name(typed)
    name = name if name == student.name else unused(db, room.code, name)
    alias = name if vetted else student.alias
    rooms.change_student(db, student, name=name, alias=alias, name_fixed=vetted)
    rooms.change(db, room)


def seated(situation: Situation) -> Student:
    if situation.student is None:
        abort(403, "You have no seat in this room. Join it first.")
    if situation.student.removed:
        abort(403, REMOVED)
    return situation.student


class Pick(NamedTuple):
    activity_id: str | None  # None for whichever is running
    round: int
    value: float
    arrived: float
    stamp: int | None = None


def pick(db: Connection, code: str, player: str, made: Pick) -> Ballot | None:
    """Record a pick for the open round, in place of any earlier one."""
    room, row, _ = situation = rooms.situation(db, code, player)
    student = seated(situation)
    activity = activity_of(row) if row and made.activity_id in (None, row.id) else None
    if activity is None or activity.open_round != made.round:
        raise Stale("That round is not open, so your move did not count.")
    if room.paused:
        raise Stale("The room is paused, so your move did not count.")
    if (deadline := timers.deadline_of(room, time.time())) and made.arrived > deadline:
        raise Stale("Time was up, so your move did not count.")
    activity.described(made.value)
    stands = picks.record(db, activity.id, made.round, student.id, made.value, made.stamp)
    rooms.pulse(db, code)
    return activity.ballot(room, stands)
