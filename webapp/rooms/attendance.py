"""What a student can do in a room. Each is a write job, or part of one."""

import itertools
import time
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa
from flask import abort
from sqlalchemy import Connection

from game import Refusal
from webapp.people import persons
from webapp.people.codes import as_code
from webapp.people.merging import merge
from webapp.people.names import as_name, key_of, new_alias
from webapp.rooms import timers
from webapp.rooms.activities.base import NOT_OPEN, Activity
from webapp.rooms.kinds import activity_of
from webapp.storage import people, picks, rooms, schema
from webapp.storage.attendance import ATTENDANCE, Presence
from webapp.storage.errors import Stale
from webapp.storage.keys import new_token
from webapp.storage.people import DEVICES, PEOPLE, Particulars, Person
from webapp.storage.schema import Student

THROUGH_THE_API = "api:"  # begins such a device, and its origin: programs count apart from phones
LONGEST_ADDRESS = 200
REMOVED = "The instructor has removed you from this room."
NO_SEAT = "You have no seat in this room. Join it first."
LOCKED = "This room is locked. Ask the instructor to let you in."


def make_space(db: Connection, code: str, origin: str) -> None:
    """Refuses a newcomer to a full room. A phone, unlike a program, may take an unused seat."""

    def delete_one(**columns: str) -> bool:
        idle = rooms.never_moved(
            db, code, rooms.IS_GUEST, most=1, seen=False, removed=False, **columns
        )
        if origin.startswith(THROUGH_THE_API) or not idle:
            return False
        rooms.delete_students(db, code, idle)
        return True

    persons.make_space(partial(rooms.STUDENTS.count, db, room=code), origin, delete_one)


def join(
    db: Connection,
    code: str,
    device: str,
    name: str | None = None,
    *,
    origin: str = "",
    bot: bool = False,
    remote: bool = False,
) -> Student:
    """This device's seat, made now if it has none. A guest who has signed in keeps theirs."""
    room, _, seat = rooms.situation(db, code, device)
    member = people.student_on(db, device, room.course) if room.course else None
    if seat and member and not seat.member:
        merge_guest(db, seat, member)
        return seated(db, code, device)[1]
    if seat:
        return seat
    if room.locked and not bot:
        abort(403, LOCKED)
    rooms.pulse(db, code)
    if member and rooms.come_back(db, code, member.id):
        return seated(db, code, device)[1]
    make_space(db, code, origin)
    alias = unused(db, code, f"{new_alias()} (bot)" if bot else new_alias())
    name = unused(db, code, as_name(name)) if name else alias
    person = member or persons.new_person("", "guest", Particulars())
    seat = Student(person.id, name, time.time(), origin, code, person.id, alias, bot)
    if member:
        seat = seat._replace(id=new_token(), **as_member(db, code, member))
    rooms.STUDENTS.insert(db, seat)
    if not member:
        people.PEOPLE.insert(db, person._replace(seat=seat.id))
        people.add_device(db, device, person.id)
        seat = seat._replace(personal_code=person.code)
    if remote and not room.reached:
        rooms.change(db, room, reached=True)
    return seat


def add_bots(db: Connection, code: str, count: int) -> None:
    """Top the room up to this many bots, so that one person can rehearse."""
    for _ in range(count - rooms.STUDENTS.count(db, room=code, bot=True)):
        join(db, code, f"bot:{new_token()}", bot=True)


def merge_guest(db: Connection, seat: Student, member: Person) -> None:
    merge(db, member, seat.player)
    rooms.STUDENTS.change(db, as_member(db, seat.room, member), id=seat.id, player=member.id)


def identify(db: Connection, code: str, device: str, typed: str) -> Person:
    """The course's student who has this code. A guest on the device turns out to be them."""
    room, _, seat = rooms.situation(db, code, device)
    member = persons.holder_of(db, typed, room.course)
    if seat and not seat.member:
        merge_guest(db, seat, member)
    return member


def as_member(db: Connection, code: str, member: Person) -> dict[str, Any]:
    listed = f"{member.name} ({member.label})" if member.label else member.name
    return {"name": unused(db, code, listed), "name_fixed": True}


def join_by_name(db: Connection, /, code: str, device: str, typed: str, **arrival: Any) -> None:
    """Seat a guest, and count the student whom they name as present.

    It is for a network that others can read. Nobody is signed in, so neither what is typed nor the
    cookie opens any graded work.
    """
    seat, room = join(db, code, device, **arrival), rooms.situation(db, code).room
    member = student_known_as(db, room.course, typed)
    if seat.member or ATTENDANCE.count(db, person=member.id, room=code, seat=seat.id):
        return
    if seat.name_fixed:
        raise Refusal("This seat has a name already. Ask the instructor to count you as present.")
    ATTENDANCE.put(db, Presence(member.id, code, room.name, room.created, seat=seat.id))
    named = {"name": unused(db, code, member.name), "name_fixed": True}
    rooms.STUDENTS.change(db, named, id=seat.id)


def student_known_as(db: Connection, course: str, typed: str) -> Person:
    """The one student with this user name, address or ID, or this name in either order."""
    words, known = as_name(typed, LONGEST_ADDRESS).replace(",", " ").split(), schema.people.c
    key = key_of("".join(words))
    orders = [key_of("".join(words[at:] + words[:at])) for at in range(len(words))]
    fits = sa.or_(
        sa.func.replace(known.name_key, ",", "").in_(orders),
        *(sa.func.lower(each) == key for each in (known.number, known.login, known.email)),
        known.email.istartswith(f"{key}@", autoescape=True),
    )
    found = PEOPLE.all(db, fits, course=course, role="student", dropped=False)
    if len(found) != 1:
        raise Refusal(
            f"{'Several students are' if found else 'Nobody in this course is'} called that. "
            "Try your user name or your email address."
        )
    return found[0]


def unused(db: Connection, code: str, name: str) -> str:
    """The name, numbered if somebody in the room has it already."""
    if not rooms.STUDENTS.count(db, room=code, name=name):
        return name
    numbered = (
        f"{name} {number}" for number in itertools.count(rooms.STUDENTS.count(db, room=code) + 1)
    )
    return next(each for each in numbered if not rooms.STUDENTS.count(db, room=code, name=each))


def guest_with(db: Connection, code: str, typed: str) -> Student | None:
    """The seat in this room whose guest has that personal code."""
    person = people.with_code(db, as_code(typed))
    return rooms.STUDENTS.first(db, room=code, id=person.seat) if person and person.seat else None


def reclaim(db: Connection, code: str, device: str, seat: Student) -> None:
    """Moves a guest's seat to this device, which gives up any other that it had in the room."""
    activity, held = seat_in(db, code, device)
    if held and held.member:
        raise Refusal("You already have your own seat in this room.")
    if held and held.id != seat.id:
        withdraw_open_pick(activity, held)
        DEVICES.delete(db, person=held.player)
        rooms.vacate(db, held)
    DEVICES.delete(db, person=seat.player)
    people.add_device(db, device, seat.player)
    rooms.come_back(db, code, seat.player)
    picks.PICKS.change(db, {"stamp": None}, student_id=seat.id)  # this device has another clock
    activity.change_room()


def withdraw_open_pick(activity: Activity, student: Student) -> None:
    number = activity.now.open_round or 0
    picks.PICKS.delete(activity.db, activity_id=activity.id, round=number, student_id=student.id)


def rename(activity: Activity, student: Student, typed: str, *, vetted: bool) -> None:
    """Rename a student. The instructor's names are `vetted`, and may go on the projector."""
    name = as_name(typed)
    changes: dict[str, object] = {"alias": name}
    if not student.member:  # the roster has a member's name, so only their alias changes
        name = name if name == student.name else unused(activity.db, student.room, name)
        changes = {"name": name, "alias": name if vetted else student.alias, "name_fixed": vetted}
    rooms.STUDENTS.change(activity.db, changes, id=student.id)
    activity.change_room()


def seat_in(db: Connection, code: str, player: str) -> tuple[Activity, Student | None]:
    """What the room is doing, and this player's seat in it."""
    room, row, student = rooms.situation(db, code, player)
    return activity_of(db, room, row), student


def seated(db: Connection, code: str, player: str) -> tuple[Activity, Student]:
    """The same, for a player who must have a seat."""
    activity, student = seat_in(db, code, player)
    if student is None or student.removed:
        abort(403, REMOVED if student else NO_SEAT)
    return activity, student


class TimedPick(NamedTuple):
    activity_id: str | None  # None for whichever is running
    round: int
    value: float
    arrived: float
    stamp: int | None = None


def pick(db: Connection, code: str, player: str, made: TimedPick) -> tuple[Activity, float]:
    """Record a pick for the open round, in place of any earlier one. Returns what stands."""
    activity, student = seated(db, code, player)
    if made.activity_id not in (None, activity.id) or activity.now.open_round != made.round:
        raise Stale(NOT_OPEN)
    if (deadline := timers.deadline_of(activity.room, time.time())) and made.arrived > deadline:
        raise Stale("Time was up, so your move did not count.")
    activity.described(made.value)
    activity.require_running()
    rooms.pulse(db, code)
    return activity, picks.record(db, activity.id, made.round, student.id, made.value, made.stamp)
