"""Copies of the rows that games are dealt from, so that a game outlives its table or data file."""

import hashlib
from collections.abc import Iterator
from threading import Lock

import sqlalchemy as sa
from cachetools import LRUCache, cached
from pydantic import TypeAdapter

from game.recordings import Snapshot
from webapp.storage.deleting import in_portions
from webapp.storage.rows import Rows
from webapp.storage.schema import Excerpt, Packed, activities, excerpts, snapshots

SNAPSHOTS, EXCERPTS = Rows(snapshots, Packed), Rows(excerpts, Excerpt)

_SHAPE = TypeAdapter(Snapshot)

excerpt_of = EXCERPTS.first


def packed(snapshot: Snapshot) -> Packed:
    text = _SHAPE.dump_json(snapshot)
    return Packed(hashlib.sha256(text).hexdigest(), len(text), text.decode())


def is_stored(db: sa.Connection, snapshot: Packed) -> bool:
    return bool(SNAPSHOTS.count(db, id=snapshot.id))


def save(db: sa.Connection, snapshot: Packed) -> None:
    """Store it once. Give it an excerpt in the same write job, or it counts as unused."""
    if not is_stored(db, snapshot):
        SNAPSHOTS.insert(db, snapshot)


@in_portions
def delete_unused(db: sa.Connection) -> Iterator[None]:
    return SNAPSHOTS.delete_each(db, ~sa.exists().where(excerpts.c.snapshot_id == snapshots.c.id))


@cached(LRUCache(32), lambda db, snapshot_id: snapshot_id, lock=Lock())
def by_id(db: sa.Connection, snapshot_id: str) -> Snapshot:
    """The snapshot, which is remembered. An id is a hash of the content, so none goes stale."""
    return _SHAPE.validate_json(SNAPSHOTS.all(db, id=snapshot_id)[0].snapshot)


def keep(
    db: sa.Connection, excerpt: Excerpt, game_id: str | None = None, activity_id: str | None = None
) -> None:
    EXCERPTS.insert(db, Excerpt(*excerpt[:3], game_id, activity_id))


def dealt_in(db: sa.Connection, room: str) -> list[Excerpt]:
    held = sa.select(activities.c.id).filter_by(room=room)
    return EXCERPTS.all(db, activity_id=held)
