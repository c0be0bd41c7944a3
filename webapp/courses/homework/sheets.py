"""Starting a sheet, and getting back to it. Those that take a connection are write jobs."""

import hashlib
from collections.abc import Iterator

from sqlalchemy import Connection

from game import Refusal
from webapp.courses.homework import answers
from webapp.people.names import as_name, key_of
from webapp.people.students import Roster, new_personal_code
from webapp.storage import games, homework, schema
from webapp.storage.attempts import ATTEMPTS
from webapp.storage.deleting import FOUND_AT_ONCE, in_portions
from webapp.storage.homework import DEVICES, SHEETS, Device, Student, games_of
from webapp.storage.rooms import VACANT

MOST_DEVICES = 20
LONGEST_NAME = 100  # room for an email address


class NameInUse(Refusal):
    """Most often the same student on a second device, who should use their code instead."""


def delete_empty(db: Connection, code: str, most: int, **columns: str) -> int:
    """Returns how many there were."""
    ids = homework.empty_sheets(db, code, most, **columns)
    SHEETS.delete(db, schema.sheets.c.id.in_(ids))
    return len(ids)


@in_portions
def delete_all_empty(db: Connection, code: str) -> Iterator[object]:
    while delete_empty(db, code, FOUND_AT_ONCE):
        yield None


ROSTER = Roster(
    schema.sheets.c.assignment,
    delete_empty,
    "This homework holds {most:,} sheets from your network already. "
    "Start on another, such as mobile data, and tell your instructor.",
    "This homework is full: it holds {most:,} sheets.",
)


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
    origin: str = "",
    sheet: str = "",
    *,
    afresh: bool,
) -> None:
    """A name in use can always be claimed `afresh`, so that taking one locks nobody out.

    A form that is sent twice gives the same ID for its `sheet`, and starts one.
    """
    homework.assignment_at(db, code)
    name, key = named(typed).values()
    held = homework.student_on(db, code, player)
    if held and (held.id, held.name_key) == (sheet, key):
        return
    first = SHEETS.first(db, assignment=code, name_key=key)
    if first and not afresh:
        raise NameInUse("Somebody has already started with that name or ID.")
    identity = ROSTER.newcomer(db, code, origin)
    if sheet and not SHEETS.count(db, id=sheet):
        identity["id"] = sheet
    # The lot comes from the name, so starting again does not deal easier settings.
    lot = first.lot if first else hashlib.sha256(f"{code} {key}".encode()).hexdigest()[:16]
    extension = first.extension if first else None
    student = Student(
        **identity, name=name, assignment=code, name_key=key, lot=lot, extension=extension
    )
    SHEETS.insert(db, student)
    add_device(db, student, player)


def sign_in(db: Connection, code: str, player: str, personal_code: str) -> None:
    student = homework.student_called(db, code, ROSTER.holder_of(db, code, personal_code))
    if homework.student_on(db, code, player) != student:
        add_device(db, student, player)


def add_device(db: Connection, student: Student, player: str) -> None:
    """Whoever was signed in on that browser is signed out of it."""
    leave(db, student.assignment, player)
    if DEVICES.count(db, student_id=student.id) >= MOST_DEVICES:
        sign_out(db, student)
    DEVICES.insert(db, Device(student.assignment, player, student.id, student.id))


def leave(db: Connection, code: str, player: str) -> None:
    if student := homework.student_on(db, code, player):
        sign_out(db, student, player=player)


def sign_out(db: Connection, student: Student, **device: str) -> None:
    """From the browser given as `player`, or else from all. They lose hold of the games too."""
    DEVICES.delete(db, student_id=student.id, **device)
    games.hand_over(db, f"{VACANT}{student.id}", **games_of(student), **device)


def reset_code(db: Connection, student: Student) -> None:
    sign_out(db, student)
    SHEETS.change(db, {"personal_code": new_personal_code(), "merged_codes": ""}, id=student.id)


def extend(db: Connection, student: Student, until: float | None) -> None:
    """For every sheet under the name."""
    SHEETS.change(
        db, {"extension": until}, assignment=student.assignment, name_key=student.name_key
    )


def rename(db: Connection, student: Student, typed: str) -> None:
    renamed = named(typed)
    SHEETS.change(db, renamed, id=student.id)
    claims = homework.students_of(db, student.assignment, name_key=renamed["name_key"])
    extend(db, claims[0], max(each.extension or 0 for each in claims) or None)


def merge(db: Connection, kept: Student, other: Student) -> None:
    """Two claims were one person. Every game, answer, code and device ends up with `kept`."""
    if kept.id == other.id or kept.name_key != other.name_key:
        raise Refusal("Only two claims to the same name or ID can be merged.")
    db.execute(schema.games.update().filter_by(**games_of(other)).values(entrant=kept.id))
    DEVICES.change(db, {"student_id": kept.id}, student_id=other.id)
    ATTEMPTS.change(db, {"sheet_id": kept.id}, sheet_id=other.id)
    answers.combine(db, kept, other)
    codes = " ".join([*kept.merged_codes.split(), *other.merged_codes.split(), other.personal_code])
    changes = {"merged_codes": codes, "joined": min(kept.joined, other.joined)}
    SHEETS.change(db, changes, id=kept.id)
    homework.delete_student(db, other)
