"""Keeps anonymous visitors from filling the disk, and makes room again."""

import time
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import sqlalchemy as sa
from flask import Flask, abort, request

from webapp.storage import Store, games, schema, store, tables, tapes
from webapp.storage.deleting import in_portions

GIGABYTE = 10**9
CROWDED = 4 * GIGABYTE  # past this, visitors' quotas shrink: see webapp.quotas
# Past the first, play outside a class stops. Past the second, only the instructor can write.
VISITORS_LIMIT, CLASSES_LIMIT = 10 * GIGABYTE, 20 * GIGABYTE
VISITORS_VENUES = ("solo", "path", "rerun")
CLASS_BLUEPRINTS = ("phone", "api", "homework")
FULL = "This server has run out of room, so nothing new can be saved. Please tell whoever runs it."


@lru_cache(maxsize=1)
def size_of(kept: Store, moment: int) -> int:
    with kept.read() as db:
        return kept.backend.size(db)


def size_now(kept: Store) -> int:
    """Bytes in use, at most five seconds ago."""
    return size_of(kept, int(time.monotonic() / 5))


def install(app: Flask) -> None:
    @app.before_request
    def refuse_when_full() -> None:
        if request.method != "POST" or not request.endpoint:
            return
        size = size_now(store())
        if size > VISITORS_LIMIT and size > limit_for_request():
            abort(503, FULL)


def limit_for_request() -> float:
    if request.path.startswith(("/teach", "/sign-")) or request.path.endswith("/delete"):
        return float("inf")
    if request.blueprint == "games" and not request.path.endswith("/again"):
        with store().read() as db:
            game = games.by_id(db, (request.view_args or {})["game_id"])
        return CLASSES_LIMIT if game and game.venue not in VISITORS_VENUES else VISITORS_LIMIT
    return CLASSES_LIMIT if request.blueprints[-1] in CLASS_BLUEPRINTS else VISITORS_LIMIT


def delete_visitors_data(kept: Store, before: float) -> tuple[int, int]:
    """Returns how many games and tables. They are found in reads, which delay no move."""
    columns = schema.games.c
    with kept.read() as db:
        old = sa.select(columns.id).where(
            columns.venue.in_(VISITORS_VENUES), columns.created < before
        )
        game_ids, tape_ids = db.scalars(old).all(), tapes.unused(db)
        tokens = db.scalars(
            sa.select(tables.tables.c.token).where(tables.tables.c.created < before)
        ).all()
    for token in tokens:
        tables.delete(kept, token)
    for delete, ids in ((games.delete, game_ids), (tapes.delete_if_unused, tape_ids)):
        kept.erase(partial(_delete_each, delete=delete, left=iter(ids)))
    return len(game_ids), len(tokens)


@in_portions
def _delete_each(
    db: sa.Connection, delete: Callable[[sa.Connection, str], object], left: Iterator[str]
) -> Iterator[object]:
    return (delete(db, each) for each in left)
