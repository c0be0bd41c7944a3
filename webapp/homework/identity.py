"""Who a student is. A name proves nothing: only a personal code opens somebody's work.

Those that take a connection are write jobs, or parts of one.
"""

import hashlib
import re
import time
import unicodedata

from sqlalchemy import Connection

from game import Refusal
from webapp.homework import answers, capacity
from webapp.rooms.codes import PERSONAL_CODE_LENGTH, as_code, as_name, new_code
from webapp.storage import homework, schema
from webapp.storage.homework import Device, Student, games_of
from webapp.storage.keys import new_token
from webapp.storage.schema import count

MOST_DEVICES = 20
LONGEST_NAME = 100  # room for an email address
APOSTROPHES = "[\u2018\u2019\u02bc\u2032\u00b4`]"  # what keyboards give in place of a straight one


class NameInUse(Refusal):
    """Most often the same student on a second device, who should use their code instead."""


def key_of(name: str) -> str:
    """What makes two names the same student. It is stored, so a change needs a migration.

    >>> key_of("AB 123") == key_of("ab123"), key_of("O’Brien")
    (True, "o'brien")
    """
    folded = unicodedata.normalize("NFKC", re.sub(APOSTROPHES, "'", name)).casefold()
    return "".join(letter for letter in folded if letter.isprintable() and not letter.isspace())


def named(typed: str) -> dict[str, str]:
    name = as_name(typed, LONGEST_NAME)
    if not key_of(name):
        raise Refusal("A name needs a character that can be seen.")
    return {"name": name, "name_key": key_of(name)}


def join(
    db: Connection,
    code: str,
    player: str,
    typed: str,
    *,
    afresh: bool,
    origin: str = "",
    sheet: str = "",
) -> None:
    """A name in use can always be claimed `afresh`, so that taking one locks nobody out.

    A form that is sent twice gives the same ID for its `sheet`, and starts one.
    """
    homework.assignment_at(db, code)
    name, key = named(typed).values()
    held = homework.student_on(db, code, player)
    if held and (held.id, held.name_key) == (sheet, key):
        return
    first = next(iter(homework.students_of(db, code, most=1, name_key=key)), None)
    if first and not afresh:
        raise NameInUse("Somebody has already started with that name or ID.")
    capacity.make_room(db, code, origin)
    if not sheet or count(db, homework.students, id=sheet):
        sheet = new_token()
    # The lot comes from the name, so starting again does not deal easier settings.
    lot = first.lot if first else hashlib.sha256(f"{code} {key}".encode()).hexdigest()[:16]
    personal_code, extension = new_code(PERSONAL_CODE_LENGTH), first.extension if first else None
    student = Student(sheet, code, name, key, personal_code, lot, time.time(), extension, origin)
    homework.insert(db, student)
    add_device(db, student, player)


def sign_in(db: Connection, code: str, player: str, personal_code: str) -> None:
    student = homework.student_with(db, code, as_code(personal_code))
    if not student:
        raise Refusal("Nobody here has that personal code. Your instructor can look yours up.")
    if homework.student_on(db, code, player) != student:
        add_device(db, student, player)


def add_device(db: Connection, student: Student, player: str) -> None:
    """Whoever was signed in on that browser is signed out of it."""
    if held := homework.student_on(db, student.assignment, player):
        sign_out(db, held, player=player)
    if count(db, homework.devices, student_id=student.id) >= MOST_DEVICES:
        sign_out(db, student)
    homework.insert(db, Device(student.assignment, player, student.id, student.id))


def sign_out(db: Connection, student: Student, **device: str) -> None:
    """From the browser given as `player`, or else from all. They lose hold of the games too."""
    homework.delete(db, homework.devices, student_id=student.id, **device)
    nobody = {"player": f"left:{student.id}"}
    homework.change(db, schema.games, nobody, **games_of(student), **device)


def reset_code(db: Connection, student: Student) -> None:
    sign_out(db, student)
    fresh = {"personal_code": new_code(PERSONAL_CODE_LENGTH), "merged_codes": ""}
    homework.change(db, homework.students, fresh, id=student.id)


def extend(db: Connection, student: Student, until: float | None) -> None:
    """For every sheet under the name."""
    name = {"assignment": student.assignment, "name_key": student.name_key}
    homework.change(db, homework.students, {"extension": until}, **name)


def rename(db: Connection, student: Student, typed: str) -> None:
    renamed = named(typed)
    homework.change(db, homework.students, renamed, id=student.id)
    claims = homework.students_of(db, student.assignment, name_key=renamed["name_key"])
    extend(db, claims[0], max(each.extension or 0 for each in claims) or None)


def merge(db: Connection, kept: Student, other: Student) -> None:
    """Two claims were one person. Every game, answer, code and device ends up with `kept`."""
    if kept.id == other.id or kept.name_key != other.name_key:
        raise Refusal("Only two claims to the same name or ID can be merged.")
    homework.change(db, schema.games, {"entrant": kept.id}, **games_of(other))
    for table in (homework.devices, homework.trials):
        homework.change(db, table, {"student_id": kept.id}, student_id=other.id)
    answers.combine(db, kept, other)
    codes = f"{kept.merged_codes} {other.merged_codes} {other.personal_code}".strip()
    changes = {"merged_codes": codes, "joined": min(kept.joined, other.joined)}
    homework.change(db, homework.students, changes, id=kept.id)
    homework.delete_student(db, other)
