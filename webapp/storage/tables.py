"""Uploaded tables. Anyone with the link may read one, and only its sender may change it.

A table that is read again becomes a new row under the same link, which then replaces the old.
Pieces from 0 up hold its rounds, and pieces from −1 down the file that they were read from.
"""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from typing import NamedTuple

import sqlalchemy as sa

from game import Refusal
from webapp.storage.deleting import in_portions
from webapp.storage.keys import new_token
from webapp.storage.people import held_by
from webapp.storage.rows import Rows
from webapp.storage.schema import Piece, pieces, tables
from webapp.storage.table_pieces import TableOutline, unpacked
from webapp.storage.table_rounds import Table
from webapp.storage.writer import Store


class Allowance(NamedTuple):
    tables: int
    megabytes: int


PER_BROWSER = Allowance(20, 150)
ABANDONED_AFTER = 3600  # seconds; a table still in part by then was cut short by a crash
GONE = "There is no table at this link. Its owner may have deleted it."


@dataclass(frozen=True)
class Stored:
    """A table's entry in a list."""

    player: str
    title: str
    rounds: int  # none while a question about the file is open
    experts: int
    size: int  # bytes
    link: str = field(default_factory=new_token)
    token: str = field(default_factory=new_token)
    created: float = field(default_factory=time.time)


PIECES = Rows(pieces, Piece)
_ENTRIES = sa.select(*(tables.c[each.name] for each in fields(Stored))).where(tables.c.whole)


def by_link(db: sa.Connection, link: str) -> Stored | None:
    row = db.execute(_ENTRIES.filter_by(link=link)).first()
    return Stored(*row) if row else None


def of_player(db: sa.Connection, player: str) -> list[Stored]:
    """The tables that this device may change, newest first."""
    query = _ENTRIES.where(held_by(tables.c.player, player)).order_by(tables.c.created.desc())
    return [Stored(*row) for row in db.execute(query)]


def outline(db: sa.Connection, stored: Stored) -> TableOutline:
    found: TableOutline | None = db.scalar(
        sa.select(tables.c.outline).filter_by(token=stored.token)
    )
    if found is None:
        raise Refusal(GONE)
    return found


def reading(db: sa.Connection, stored: Stored) -> str | None:
    """How the file was read, as JSON. None if it was stored before 0.3.0, without its file."""
    found: str | None = db.scalar(sa.select(tables.c.reading).filter_by(token=stored.token))
    return found


def file_pieces(db: sa.Connection, stored: Stored) -> Iterable[bytes]:
    query = sa.select(pieces.c.packed).filter_by(token=stored.token).where(pieces.c.number < 0)
    return db.scalars(query.order_by(pieces.c.number.desc()), execution_options={"yield_per": 1})


def require_rounds(stored: Stored) -> None:
    if not stored.rounds:
        raise Refusal("This table has no rounds until its sender has said how to read it.")


def window(db: sa.Connection, stored: Stored, start: int, rounds: int) -> Table:
    """Up to that many rounds, the first at index `start`. Only their pieces are read."""
    if not 0 <= start < stored.rounds or rounds < 1:
        raise Refusal(f"This table has rounds 1 to {stored.rounds:,}.")
    whole = outline(db, stored)
    first, skipped = divmod(start, whole.piece_rounds)
    wanted = pieces.c.number.between(first, (start + rounds - 1) // whole.piece_rounds)
    query = sa.select(pieces.c.packed).filter_by(token=stored.token).where(wanted)
    return unpacked(db.scalars(query.order_by(pieces.c.number)), whole).window(skipped, rounds)


def save(
    store: Store,
    stored: Stored,
    whole: TableOutline,
    packed: Iterable[tuple[int, bytes]],
    reading: str | None = None,
    replacing: Stored | None = None,
) -> None:
    """Store a table, one piece to a write, so that other people's moves go in between."""
    with store.read() as db:
        old = tables.c.created < time.time() - ABANDONED_AFTER
        abandoned = db.scalars(sa.select(tables.c.token).where(~tables.c.whole, old)).all()
    for token in abandoned:
        delete(store, token)
    store.write(_reserve, stored, whole, reading)
    try:
        for number, piece in packed:
            _write(store, pieces.insert().values(token=stored.token, number=number, packed=piece))
        store.write(_publish, stored, replacing)
    except Exception:
        delete(store, stored.token)
        raise
    if replacing:
        delete(store, replacing.token)


def delete(store: Store, token: str) -> None:
    """Hide it at once, then erase it a piece at a time."""

    @in_portions
    def job(db: sa.Connection) -> Iterator[object]:
        db.execute(tables.update().filter_by(token=token, whole=True).values(whole=False))
        yield from PIECES.delete_each(db, token=token)
        db.execute(tables.delete().filter_by(token=token))

    store.erase(job)


def require_room(db: sa.Connection, stored: Stored) -> None:
    usage = sa.select(sa.func.count(), sa.func.coalesce(sa.func.sum(tables.c.size), 0))
    others = tables.c.player == stored.player, tables.c.link != stored.link
    count, size = db.execute(usage.where(*others)).one()
    if count >= PER_BROWSER.tables or size + stored.size > PER_BROWSER.megabytes * 10**6:
        raise Refusal(
            f"There is no room. A browser keeps at most {PER_BROWSER.tables:,} tables and "
            f"{PER_BROWSER.megabytes:,} MB, so one has to be deleted first."
        )


def _write(store: Store, statement: sa.Executable) -> None:
    store.write(lambda db: db.execute(statement).close())


def _reserve(db: sa.Connection, stored: Stored, whole: TableOutline, reading: str | None) -> None:
    require_room(db, stored)
    row = {**vars(stored), "whole": False, "outline": whole, "reading": reading}
    db.execute(tables.insert(), row)


def _publish(db: sa.Connection, stored: Stored, replacing: Stored | None) -> None:
    if replacing:
        old = tables.update().filter_by(token=replacing.token, whole=True)
        if not db.execute(old.values(whole=False)).rowcount:
            raise Refusal("This table has just been changed or deleted in another tab.")
    db.execute(tables.update().filter_by(token=stored.token).values(whole=True))
