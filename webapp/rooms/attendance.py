"""What a student can do in a room. Each is a write job, or part of one."""

import itertools
import time
from typing import Any, NamedTuple

from flask import abort
from sqlalchemy import Connection

from game import Refusal
from webapp.people import members
from webapp.people.names import as_name, new_alias
from webapp.people.students import Roster
from webapp.rooms import timers
from webapp.rooms.activities.base import NOT_OPEN, Ballot
from webapp.rooms.kinds import activity_of
from webapp.rooms.pausing import require_running
from webapp.storage import games, picks, rooms, schema
from webapp.storage.courses import Member
from webapp.storage.errors import Stale
from webapp.storage.rooms import ActivityRow, Room, Situation, Student

THROUGH_THE_API = "api:"  # begins such a player, and its origin: programs count apart from phones
REMOVED = "The instructor has removed you from this room."
LOCKED = "This room is locked. Ask the instructor to let you in."


def delete_unused(db: Connection, code: str, most: int, **columns: str) -> bool:
    idle = rooms.never_moved(db, code, most, seen=False, removed=False, member="", **columns)
    rooms.delete_students(db, code, idle)
    return bool(idle)


ROSTER = Roster(
    schema.students.c.room,
    delete_unused,
    "This room is full: it holds {most:,} seats from one network. "
    "The instructor can clear seats on the roster.",
    "This room is full: it holds {most:,}.",
)


def join(
    db: Connection,
    code: str,
    player: str,
    name: str | None = None,
    *,
    origin: str = "",
    bot: bool = False,
    remote: bool = False,
    formerly: str = "",
) -> Student:
    """This player's seat, made now if they have none. A guest who has signed in keeps theirs."""
    room, _, student = rooms.situation(db, code, player)
    if student:
        return student
    member = members.student_on(db, player, course=room.course) if room.course else None
    if member and (guest := rooms.situation(db, code, formerly).student):
        hand_over(db, guest, player)
        rooms.STUDENTS.change(db, as_member(db, code, member), id=guest.id)
        rooms.change(db, room)
        return join(db, code, player)
    if room.locked and not bot:
        abort(403, LOCKED)
    identity = ROSTER.newcomer(db, code, origin, replaces=not origin.startswith(THROUGH_THE_API))
    alias = unused(db, code, f"{new_alias()} (bot)" if bot else new_alias())
    name = unused(db, code, as_name(name)) if name else alias
    student = Student(**identity, name=name, room=code, player=player, alias=alias, bot=bot)
    if member:
        student = student._replace(**as_member(db, code, member))
    rooms.STUDENTS.insert(db, student)
    if remote and not room.reached:
        rooms.change(db, room, reached=True)
    rooms.pulse(db, code)
    return student


def as_member(db: Connection, code: str, member: Member) -> dict[str, Any]:
    listed = f"{member.name} ({member.label})" if member.label else member.name
    return {"name": unused(db, code, listed), "member": member.id, "name_fixed": True}


def count_as_present(db: Connection, code: str, member: Member) -> None:
    """With a seat that no device holds, for somebody who came without joining."""
    room = rooms.situation(db, code).room
    if room.course == member.course and not rooms.STUDENTS.count(db, room=code, member=member.id):
        identity = ROSTER.newcomer(db, code, "")
        nobody, listed = rooms.VACANT + identity["id"], as_member(db, code, member)
        seat = Student(**identity, **listed, room=code, player=nobody, alias=new_alias())
        rooms.STUDENTS.insert(db, seat)


def unused(db: Connection, code: str, name: str) -> str:
    """The name, numbered if somebody in the room has it already."""
    if not rooms.STUDENTS.count(db, room=code, name=name):
        return name
    numbered = (
        f"{name} {number}" for number in itertools.count(rooms.STUDENTS.count(db, room=code) + 1)
    )
    return next(each for each in numbered if not rooms.STUDENTS.count(db, room=code, name=each))


def reclaim(db: Connection, code: str, player: str, personal_code: str) -> None:
    """Move a seat, with its games, to this browser.

    Nobody waits for a seat that it held before, which stays on the roster only if it has played.
    """
    room, row, held = rooms.situation(db, code, player)
    (found,) = rooms.students_of(db, code, id=ROSTER.holder_of(db, code, personal_code))
    if found.member:
        raise Refusal("Use the personal code that your course gave you.")
    if held and held.member:
        raise Refusal("You already have your own seat in this room.")
    if held and held.id != found.id:
        withdraw_open_pick(db, row, held)
        hand_over(db, held, f"{rooms.VACANT}{held.id}")
        rooms.delete_students(db, code, rooms.never_moved(db, code, id=held.id, removed=False))
    hand_over(db, found, player)
    picks.forget_stamps(db, found.id)  # this device has another clock
    rooms.change(db, room)


def withdraw_open_pick(db: Connection, row: ActivityRow | None, student: Student) -> None:
    if row and (number := activity_of(row).now.open_round):
        picks.withdraw(db, row.id, number, student.id)


def hand_over(db: Connection, student: Student, player: str) -> None:
    rooms.STUDENTS.change(db, {"player": player}, id=student.id)
    for activity in rooms.ACTIVITIES.all(db, room=student.room):
        games.hand_over(db, player, venue="room", venue_id=activity.id, entrant=student.id)


def rename(db: Connection, room: Room, student: Student, typed: str, *, vetted: bool) -> None:
    """A name that the instructor gave is `vetted`, and may always go on the projector."""
    name = as_name(typed)
    if student.member:  # the roster has their name, so only the alias changes
        rooms.STUDENTS.change(db, {"alias": name}, id=student.id)
        rooms.change(db, room)
        return
    name = name if name == student.name else unused(db, room.code, name)
    alias = name if vetted else student.alias
    rooms.STUDENTS.change(db, {"name": name, "alias": alias, "name_fixed": vetted}, id=student.id)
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
    if activity is None or activity.now.open_round != made.round:
        raise Stale(NOT_OPEN)
    if (deadline := timers.deadline_of(room, time.time())) and made.arrived > deadline:
        raise Stale("Time was up, so your move did not count.")
    activity.described(made.value)
    require_running(room)
    stands = picks.record(db, activity.id, made.round, student.id, made.value, made.stamp)
    rooms.pulse(db, code)
    return activity.ballot(room, stands)
