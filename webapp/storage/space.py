"""How much the database may hold, and making room in it again."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from cachetools.func import ttl_cache

from webapp.storage import Store, attempts, games, rooms, schema, tables
from webapp.storage.deleting import in_portions
from webapp.storage.people import MILESTONES
from webapp.storage.rows import Rows

GIGABYTE = 10**9
CROWDED = 4 * GIGABYTE  # past this, visitors' quotas shrink: see webapp.web.quotas
# Past the first, play outside a class stops. Past the second, only the instructor can write.
VISITORS_LIMIT, CLASSES_LIMIT = 10 * GIGABYTE, 20 * GIGABYTE
VISITORS_VENUES = ("solo", "path", "rerun", "practice")


@ttl_cache(maxsize=1, ttl=5)
def size_now(store: Store) -> int:
    """Bytes in use, at most five seconds ago."""
    return store.fetch(store.backend.size)


def delete_visitors_data(store: Store, before: float) -> tuple[int, int]:
    """Delete what visitors stored before then, and return how many games and tables went.

    They are found in reads, which delay no move.
    """
    with store.read() as db:
        game_ids, attempt_ids = (
            db.scalars(rows.keys(rows.table.c.created < before, venue=VISITORS_VENUES)).all()
            for rows in (games.GAMES, attempts.ATTEMPTS)
        )
        table, milestone = schema.tables.c, schema.milestones.c
        tokens = db.scalars(sa.select(table.token).where(table.created < before)).all()
        duels = rooms.ROOMS.all(db, rooms.OF_FRIENDS, schema.rooms.c.created < before)
    is_visitors = ~sa.exists().where(schema.people.c.id == milestone.person)
    store.erase(MILESTONES.delete, milestone.at < before, is_visitors)
    for duel in duels:
        store.erase(rooms.delete_room, duel.code)
    for token in tokens:
        tables.delete(store, token)
    store.erase(_delete_each, games.GAMES, iter(game_ids))
    store.erase(_delete_each, attempts.ATTEMPTS, iter(attempt_ids))
    return len(game_ids) + len(duels), len(tokens)


@in_portions
def _delete_each(db: sa.Connection, rows: Rows[Any], left: Iterator[str]) -> Iterator[None]:
    for each in left:
        rows.delete(db, id=each)
        yield
