"""Uploaded tables. Anyone with the link may read one, and only its sender may change it.

A table that is read again becomes a new row under the same link, which then replaces the old.
Pieces from 0 up hold its rounds, and pieces from −1 down the file that they were read from.
"""

import time
from collections.abc import Iterable, Iterator

import sqlalchemy as sa

from game import Refusal
from webapp.spreadsheets.table_rounds import Table
from webapp.storage.deleting import in_portions
from webapp.storage.rows import On, Rows
from webapp.storage.schema import Piece, TableRow, pieces, tables
from webapp.storage.table_pieces import unpacked
from webapp.storage.writer import Store

MOST_TABLES, MOST_MEGABYTES = 20, 150
ALLOWANCE = f"A browser may keep {MOST_TABLES} tables and {MOST_MEGABYTES} MB here."
ABANDONED_AFTER = 3600  # seconds; a table still in part by then was cut short by a crash
GONE = "There is no table at this link. Its owner may have deleted it."
TABLES, PIECES = Rows(tables, TableRow, tables.c.created.desc()), Rows(pieces, Piece)


def by_link(db: sa.Connection, link: str) -> TableRow | None:
    return TABLES.first(db, link=link, whole=True)


def of_player(db: sa.Connection, player: str) -> list[TableRow]:
    """The tables that this device may change, newest first."""
    return TABLES.all(db, player=On(player), whole=True)


def file_pieces(db: sa.Connection, stored: TableRow) -> Iterable[bytes]:
    query = sa.select(pieces.c.packed).filter_by(token=stored.token).where(pieces.c.number < 0)
    return db.scalars(query.order_by(pieces.c.number.desc()), execution_options={"yield_per": 1})


def require_rounds(stored: TableRow) -> None:
    if not stored.rounds:
        raise Refusal("This table has no rounds until its sender has said how to read it.")


def window(db: sa.Connection, stored: TableRow, start: int, rounds: int) -> Table:
    """Up to that many rounds, the first at index `start`. Only their pieces are read."""
    if not 0 <= start < stored.rounds or rounds < 1:
        raise Refusal(f"This table has rounds 1 to {stored.rounds:,}.")
    each = stored.outline.piece_rounds
    wanted = pieces.c.number.between(start // each, (start + rounds - 1) // each)
    found = sorted(PIECES.all(db, wanted, token=stored.token))
    return unpacked((piece.packed for piece in found), stored.outline).window(start % each, rounds)


def save(
    store: Store, stored: TableRow, packed: Iterable[tuple[int, bytes]], replacing: str = ""
) -> None:
    """Store a table, one piece to a write, so that other people's moves go in between."""

    def reserve(db: sa.Connection) -> None:
        require_room(db, stored)
        TABLES.insert(db, stored._replace(whole=False))

    def publish(db: sa.Connection) -> None:
        if replacing and not TABLES.change(db, {"whole": False}, token=replacing, whole=True):
            raise Refusal("This table has just been changed or deleted in another tab.")
        TABLES.change(db, {"whole": True}, token=stored.token)

    old = tables.c.created < time.time() - ABANDONED_AFTER
    for abandoned in store.fetch(TABLES.all, old & ~tables.c.whole):
        delete(store, abandoned.token)
    store.write(reserve)
    try:
        for piece in packed:
            store.write(PIECES.insert, Piece(stored.token, *piece))
        store.write(publish)
    except Exception:
        delete(store, stored.token)
        raise
    if replacing:
        delete(store, replacing)


def delete(store: Store, token: str) -> None:
    """Hide it at once, then erase it a piece at a time."""

    @in_portions
    def job(db: sa.Connection) -> Iterator[object]:
        TABLES.change(db, {"whole": False}, token=token)
        yield from PIECES.delete_each(db, token=token)
        TABLES.delete(db, token=token)

    store.erase(job)


def require_room(db: sa.Connection, stored: TableRow) -> None:
    usage = sa.select(sa.func.count(), sa.func.coalesce(sa.func.sum(tables.c.size), 0))
    others = tables.c.player == stored.player, tables.c.link != stored.link
    count, size = db.execute(usage.where(*others)).one()
    if count >= MOST_TABLES or size + stored.size > MOST_MEGABYTES * 10**6:
        raise Refusal(f"There is no room. {ALLOWANCE} Delete one first.")
