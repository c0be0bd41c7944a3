"""How much the database may hold, and making room in it again."""

import time
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import sqlalchemy as sa

from webapp.storage import Store, games, schema, snapshots, tables
from webapp.storage.deleting import in_portions

GIGABYTE = 10**9
CROWDED = 4 * GIGABYTE  # past this, visitors' quotas shrink: see webapp.web.quotas
# Past the first, play outside a class stops. Past the second, only the instructor can write.
VISITORS_LIMIT, CLASSES_LIMIT = 10 * GIGABYTE, 20 * GIGABYTE
VISITORS_VENUES = ("solo", "path", "rerun")


@lru_cache(maxsize=1)
def size_of(kept: Store, moment: int) -> int:
    with kept.read() as db:
        return kept.backend.size(db)


def size_now(kept: Store) -> int:
    """Bytes in use, at most five seconds ago."""
    return size_of(kept, int(time.monotonic() / 5))


def delete_visitors_data(kept: Store, before: float) -> tuple[int, int]:
    """Returns how many games and tables. They are found in reads, which delay no move."""
    columns = schema.games.c
    with kept.read() as db:
        old = sa.select(columns.id).where(
            columns.venue.in_(VISITORS_VENUES), columns.created < before
        )
        game_ids, snapshot_ids = db.scalars(old).all(), snapshots.unused(db)
        tokens = db.scalars(
            sa.select(schema.tables.c.token).where(schema.tables.c.created < before)
        ).all()
    for token in tokens:
        tables.delete(kept, token)
    for delete, ids in ((games.delete, game_ids), (snapshots.delete_if_unused, snapshot_ids)):
        kept.erase(partial(_delete_each, delete=delete, left=iter(ids)))
    return len(game_ids), len(tokens)


@in_portions
def _delete_each(
    db: sa.Connection, delete: Callable[[sa.Connection, str], object], left: Iterator[str]
) -> Iterator[object]:
    return (delete(db, each) for each in left)
