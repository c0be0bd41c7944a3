"""How much the database may hold, and making room in it again."""

import time
from collections.abc import Callable, Iterator
from functools import lru_cache

import sqlalchemy as sa

from webapp.storage import Store, attempts, games, rooms, schema, snapshots, tables
from webapp.storage.deleting import in_portions
from webapp.storage.people import MILESTONES

GIGABYTE = 10**9
CROWDED = 4 * GIGABYTE  # past this, visitors' quotas shrink: see webapp.web.quotas
# Past the first, play outside a class stops. Past the second, only the instructor can write.
VISITORS_LIMIT, CLASSES_LIMIT = 10 * GIGABYTE, 20 * GIGABYTE
VISITORS_VENUES = ("solo", "path", "rerun", "practice")


@lru_cache(maxsize=1)
def size_of(store: Store, moment: int) -> int:
    return store.fetch(store.backend.size)


def size_now(store: Store) -> int:
    """Bytes in use, at most five seconds ago."""
    return size_of(store, int(time.monotonic() / 5))


def delete_visitors_data(store: Store, before: float) -> tuple[int, int]:
    """Delete what visitors stored before then, and return how many games and tables went.

    They are found in reads, which delay no move.
    """
    table = schema.tables.c
    with store.read() as db:
        game_ids, attempt_ids = (
            db.scalars(
                sa.select(row.id).where(row.venue.in_(VISITORS_VENUES), row.created < before)
            ).all()
            for row in (schema.games.c, schema.attempts.c)
        )
        snapshot_ids = snapshots.unused(db)
        tokens = db.scalars(sa.select(table.token).where(table.created < before)).all()
        duels = rooms.ROOMS.all(db, rooms.OF_FRIENDS, schema.rooms.c.created < before)
    store.erase(_forget_milestones, before)
    for duel in duels:
        store.erase(rooms.delete_room, duel.code)
    for token in tokens:
        tables.delete(store, token)
    for delete, ids in (
        (games.delete, game_ids),
        (snapshots.delete_if_unused, snapshot_ids),
        (lambda db, each: attempts.ATTEMPTS.delete(db, id=each), attempt_ids),
    ):
        store.erase(_delete_each, delete, iter(ids))
    return len(game_ids) + len(duels), len(tokens)


def _forget_milestones(db: sa.Connection, before: float) -> None:
    row = schema.milestones.c
    MILESTONES.delete(db, row.at < before, ~sa.exists().where(schema.people.c.id == row.person))


@in_portions
def _delete_each(
    db: sa.Connection, delete: Callable[[sa.Connection, str], object], left: Iterator[str]
) -> Iterator[object]:
    return (delete(db, each) for each in left)
