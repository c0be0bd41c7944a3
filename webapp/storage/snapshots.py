"""Copies of the rows that games are dealt from, so that a game outlives its table or data file."""

import hashlib
from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

import sqlalchemy as sa
from cachetools import LRUCache, cached
from pydantic import TypeAdapter

from game.recordings import Snapshot
from webapp.storage.schema import activities, count, excerpts, snapshots

REMEMBERED = 32

_SHAPE = TypeAdapter(Snapshot)
_EXCERPTS = sa.select(excerpts.c.snapshot_id, excerpts.c.start, excerpts.c.rounds)
_UNUSED = ~sa.exists().where(excerpts.c.snapshot_id == snapshots.c.id)


class Excerpt(NamedTuple):
    snapshot_id: str
    start: int
    rounds: int


class Packed(NamedTuple):
    id: str
    text: str


def packed(snapshot: Snapshot) -> Packed:
    text = _SHAPE.dump_json(snapshot)
    return Packed(hashlib.sha256(text).hexdigest(), text.decode())


def is_stored(db: sa.Connection, snapshot: Packed) -> bool:
    return bool(count(db, snapshots, id=snapshot.id))


def save(db: sa.Connection, snapshot: Packed) -> None:
    """Store it once. Give it an excerpt in the same write job, or it counts as unused."""
    if not is_stored(db, snapshot):
        row = {"id": snapshot.id, "size": len(snapshot.text), "snapshot": snapshot.text}
        db.execute(snapshots.insert(), row)


def unused(db: sa.Connection) -> Sequence[str]:
    return db.scalars(sa.select(snapshots.c.id).where(_UNUSED)).all()


def delete_if_unused(db: sa.Connection, snapshot_id: str) -> None:
    db.execute(snapshots.delete().filter_by(id=snapshot_id).where(_UNUSED))


@cached(LRUCache(REMEMBERED), lambda db, snapshot_id: snapshot_id, lock=Lock())
def by_id(db: sa.Connection, snapshot_id: str) -> Snapshot:
    """The snapshot, which is remembered. An id is a hash of the content, so none goes stale."""
    query = sa.select(snapshots.c.snapshot).filter_by(id=snapshot_id)
    return _SHAPE.validate_json(db.execute(query).scalar_one())


def keep(db: sa.Connection, excerpt: Excerpt, **owner: str) -> None:
    db.execute(excerpts.insert(), excerpt._asdict() | owner)


def excerpt_of(db: sa.Connection, **owner: str) -> Excerpt | None:
    row = db.execute(_EXCERPTS.filter_by(**owner)).first()
    return Excerpt(*row) if row else None


def dealt_in(db: sa.Connection, room: str) -> list[Excerpt]:
    held = sa.select(activities.c.id).filter_by(room=room)
    return [Excerpt(*row) for row in db.execute(_EXCERPTS.where(excerpts.c.activity_id.in_(held)))]
