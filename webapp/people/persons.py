"""Adding a person, and signing a device in to them. A name proves nothing: only a code does.

Whatever changes something here is a write job, or part of one.
"""

import time
from collections.abc import Callable

from sqlalchemy import Connection

from game import Refusal
from webapp.people.codes import as_code, new_code
from webapp.people.merging import merge
from webapp.people.names import key_of
from webapp.storage import rooms
from webapp.storage.backend import ANYTHING
from webapp.storage.courses import PAIRINGS
from webapp.storage.keys import new_token
from webapp.storage.people import DEVICES, IDENTIFIERS, PEOPLE, add_device, with_code
from webapp.storage.rows import On
from webapp.storage.schema import Particulars, Person, Role
from webapp.storage.writer import announce

CODE_LENGTH, STAFF_CODE_LENGTH = 12, 24
MOST_DEVICES = 20
# An origin is a network address, which a visitor may share with the whole class.
MOST_FROM_ONE_ORIGIN, MOST_JOINERS = 5000, 15_000
DROPPED = "You are no longer on this course’s roster. Your work is kept, so ask your instructor."


def code_for(role: Role) -> str:
    return new_code(CODE_LENGTH if role in ("guest", "student") else STAFF_CODE_LENGTH)


def new_person(course: str, role: Role, particulars: Particulars) -> Person:
    """A person who is not stored yet. If they have no name, an identifier stands in for it."""
    person = Person(new_token(), course, role, code_for(role), *particulars)
    name = person.name or person.label or person.canvas_id or "No name"
    return person._replace(name=name, name_key=key_of(name), joined=time.time(), secret=new_token())


def make_space(count: Callable[..., int], origin: str, delete_one: Callable[..., object]) -> None:
    """Refuses a newcomer to a full room or course, unless somebody who has done nothing gives way.

    Both functions take columns that pick some of its people. `delete_one` is false if it fails.
    """
    everyone = count()
    if everyone >= MOST_FROM_ONE_ORIGIN and count(origin=origin) >= MOST_FROM_ONE_ORIGIN:
        if not delete_one(origin=origin):
            raise Refusal(
                f"This class is full: it holds {MOST_FROM_ONE_ORIGIN:,} people from your network. "
                "Start on another, such as mobile data, and tell your instructor."
            )
    elif everyone >= MOST_JOINERS and not delete_one():
        raise Refusal(f"This class is full: it holds {MOST_JOINERS:,} people.")


def holder_of(db: Connection, typed: str, course: str | None = None) -> Person:
    """The student who has this code, in the course if one is given."""
    found = with_code(db, as_code(typed))
    if not found or found.role != "student":
        raise Refusal(
            "Nobody here has that personal code. Check it, or ask your instructor for yours."
        )
    if course not in (None, found.course):
        raise Refusal("That personal code is for another course. Each course has its own.")
    if found.dropped:
        raise Refusal(DROPPED)
    return found


def sign_in(db: Connection, device: str, student: Person, *, takes_visitor: bool) -> str:
    """Sign a device in to a student, and return the token that it is to use from now on.

    A classmate who was signed in there is signed out first, with all that was theirs. The device
    gives up a guest's seat in any room where the student has one already. With `takes_visitor`,
    its work alone becomes theirs.
    """
    held = PEOPLE.first(db, id=On(device), course=student.course)
    if held and held.id == student.id:
        return device
    if held:
        DEVICES.delete(db, device=device)
    for seat in rooms.spare_seats(db, device, student.id):
        DEVICES.delete(db, person=seat.player)
        rooms.vacate(db, seat)
    if takes_visitor:
        merge(db, student, device)
        device = renewed(db, device)
    if DEVICES.count(db, person=student.id) >= MOST_DEVICES:
        DEVICES.delete(db, person=student.id)
    add_device(db, device, student.id)
    return device


def renewed(db: Connection, device: str) -> str:
    """A new token for a device, so that an earlier copy of its cookie gains nothing.

    The old one keeps what it had, because the reply that brings the new one may be lost.
    """
    token = new_token()
    DEVICES.insert_all(db, (each._replace(device=token) for each in DEVICES.all(db, device=device)))
    return token


def reset_code(db: Connection, person: Person) -> Person:
    """Gives them a new code, and signs every device out."""
    code, secret = code_for(person.role), new_token()
    PEOPLE.change(db, {"code": code, "secret": secret}, id=person.id)
    IDENTIFIERS.delete(db, person=person.id, kind="code")
    DEVICES.delete(db, person=person.id)
    PAIRINGS.delete(db, member=person.id)
    announce(db, ANYTHING)
    return person._replace(code=code, secret=secret)
