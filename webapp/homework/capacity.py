"""Keeps one visitor from filling an assignment. Each function is part of a write job."""

from collections.abc import Iterator

from sqlalchemy import Connection

from game import Refusal
from webapp.storage import homework
from webapp.storage.deleting import FOUND_AT_ONCE, in_portions
from webapp.storage.schema import count

MOST_FROM_ONE_ORIGIN, MOST_SHEETS = 5000, 15_000


def make_room(db: Connection, code: str, origin: str) -> None:
    """A visitor may share the class's address, so the oldest empty sheet gives way."""
    from_there = count(db, homework.students, assignment=code, origin=origin)
    if from_there >= MOST_FROM_ONE_ORIGIN and not delete_empty(db, code, 1, origin=origin):
        raise Refusal(
            f"This homework holds {MOST_FROM_ONE_ORIGIN:,} sheets from your network already. "
            "Start on another, such as mobile data, and tell your instructor."
        )
    is_full = count(db, homework.students, assignment=code) >= MOST_SHEETS
    if is_full and not delete_empty(db, code, 1):
        raise Refusal(f"This homework is full: it holds {MOST_SHEETS:,} sheets.")


def delete_empty(db: Connection, code: str, most: int, **columns: str) -> int:
    """Returns how many there were."""
    ids = homework.empty_sheets(db, code, most, **columns)
    db.execute(homework.students.delete().where(homework.students.c.id.in_(ids)))
    return len(ids)


@in_portions
def delete_all_empty(db: Connection, code: str) -> Iterator[object]:
    while delete_empty(db, code, FOUND_AT_ONCE):
        yield None
