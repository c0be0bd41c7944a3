"""The one way to make two persons one. It keeps the best of both persons' work."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection

from webapp.people.progress import work_added
from webapp.storage import rooms, schema
from webapp.storage.attempts import ATTEMPTS
from webapp.storage.attendance import ATTENDANCE
from webapp.storage.games import GAMES
from webapp.storage.grades import HAND_INS, MARKS, OVERRIDES, RUBRIC_ITEMS, Mark
from webapp.storage.homework import ANSWERS, SHEETS, Sheet, WrittenAnswer, answer_of, answers_of
from webapp.storage.people import (
    DEVICES,
    IDENTIFIERS,
    IDENTIFYING,
    MILESTONES,
    PEOPLE,
    Identifier,
    Person,
)
from webapp.storage.rooms import STUDENTS, Student
from webapp.storage.rows import Record, Rows


def merge(db: Connection, kept: Person, other_id: str) -> None:
    """Move a classmate's, a guest's or a visitor's work to `kept`, in a write job.

    Only a classmate's codes and devices are kept, because a guest's cross a hall's open network.
    """
    for table in (schema.games, schema.attempts, schema.tables):
        db.execute(table.update().filter_by(player=other_id).values(player=kept.id))
    GAMES.change(db, {"entrant": kept.id}, player=kept.id, venue="path", entrant=other_id)
    has_progress = keep_best(db, MILESTONES, kept.id, other_id, lambda each: -each.at)
    if other := PEOPLE.first(db, id=other_id):
        if other.course:
            keep_best(db, ATTENDANCE, kept.id, other.id, lambda each: each.came)
        for seat in STUDENTS.all(db, player=other.id):
            merge_seat(db, kept, seat)
        for sheet in SHEETS.all(db, member=other.id):
            if own := SHEETS.first(db, member=kept.id, assignment=sheet.assignment):
                merge_sheets(db, own, sheet)
        if other.course == kept.course:
            merge_identities(db, kept, other)
        PEOPLE.delete(db, id=other.id)
    if has_progress or (other and other.course):
        work_added.send(db, person=kept.id)


def keep_best(
    db: Connection, rows: Rows[Record], kept: str, other: str, merit: Callable[[Record], Any]
) -> bool:
    """Moves rows whose key is an owner and a name. Returns whether the other had any."""
    owner, name = rows.table.primary_key.columns.keys()
    theirs = rows.all(db, **{owner: other})
    for row in theirs:
        own = rows.first(db, **{owner: kept, name: getattr(row, name)})
        rows.delete(db, **{owner: other, name: getattr(row, name)})
        if own is None or merit(row) > merit(own):
            rows.put(db, rows.kind(**row._asdict() | {owner: kept}))
    return bool(theirs)


def merge_identities(db: Connection, kept: Person, other: Person) -> None:
    """Give the kept person the other's identifiers and devices. If two differ, both are known."""
    for each in IDENTIFIERS.all(db, person=other.id):
        IDENTIFIERS.put(db, each._replace(person=kept.id))
    for kind in ("code", *IDENTIFYING):
        values = {getattr(kept, kind), getattr(other, kind)} - {""}
        for value in values if len(values) > 1 else ():
            IDENTIFIERS.put(db, Identifier(kept.id, kind, value))
    theirs = other.particulars._asdict()
    filled = {name: getattr(kept, name) or value for name, value in theirs.items()}
    PEOPLE.change(db, filled, id=kept.id)
    # A device holds one student of a course at most, so none has both.
    DEVICES.change(db, {"person": kept.id}, person=other.id)


def merge_seat(db: Connection, kept: Person, seat: Student) -> None:
    """Give the kept person this seat, unless they have one in its room that has been used."""
    own = STUDENTS.first(db, room=seat.room, player=kept.id)
    if own and not rooms.never_moved(db, seat.room, id=own.id):
        move_work(db, kept.id, seat.id, own.id, "student_id")
        # Its picks are part of the room's rounds, so it may stay, under no one's name.
        nobodys = {"player": seat.id, "name": f"{seat.alias} ({seat.id[:4]})"}
        STUDENTS.change(db, nobodys, id=seat.id)
        rooms.vacate(db, seat)
    else:
        rooms.delete_students(db, seat.room, [own.id] if own else [])
        STUDENTS.change(db, {"player": kept.id}, id=seat.id)
    rooms.change(db, rooms.situation(db, seat.room).room, spotlight=None)


def move_work(db: Connection, person: str, old: str, new: str, column: str) -> None:
    """Moves the games and attempts of a seat or a sheet, which attempts name in `column`."""
    GAMES.change(db, {"entrant": new}, player=person, entrant=old)
    ATTEMPTS.change(db, {column: new}, **{column: old})


def merge_sheets(db: Connection, kept: Sheet, other: Sheet) -> None:
    """Join two sheets. The better hand-in, higher mark and override, and later extension stand."""
    worth = {each.id: each.points for each in RUBRIC_ITEMS.all(db, assignment=kept.assignment)}

    def points(mark: Mark) -> float:
        return sum(worth.get(item, 0) for item in mark.items.split())

    move_work(db, kept.member, other.id, kept.id, "sheet_id")
    keep_best(db, HAND_INS, kept.id, other.id, lambda each: (each.share, -each.slips, -each.at))
    keep_best(db, MARKS, kept.id, other.id, points)
    keep_best(db, OVERRIDES, kept.id, other.id, lambda each: each.points)
    own, theirs = answers_of(db, kept), answers_of(db, other)
    for task, text in theirs.items():
        if task not in own:  # the page that wrote it may go on editing it
            ANSWERS.put(db, answer_of(db, other, task)._replace(student_id=kept.id))
        elif own[task] != text:
            ANSWERS.put(db, WrittenAnswer(kept.id, task, f"{own[task]}\n\n{text}"))
            MARKS.change(db, {"outdated": True}, sheet=kept.id, task=task)
    extension = max(kept.extension or 0, other.extension or 0) or None
    lot = other.lot if theirs and not own else kept.lot  # it chose the questions that were answered
    SHEETS.change(
        db,
        {"extension": extension, "lot": lot, "excused": kept.excused or other.excused},
        id=kept.id,
    )
    SHEETS.delete(db, id=other.id)
