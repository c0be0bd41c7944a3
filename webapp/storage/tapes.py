"""Copies of the rows that games are dealt from, so that a game outlives its table or data file."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter

from game.recordings import Tape
from webapp.storage.schema import activities, count, metadata, required

REMEMBERED = 32

tapes = sa.Table(
    "tapes",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("size", sa.Integer),
    required("tape", sa.Text),
)

# A stretch belongs to one game, or to the activity whose games all share it.
stretches = sa.Table(
    "stretches",
    metadata,
    sa.Column("game_id", sa.Text, sa.ForeignKey("games.id", ondelete="CASCADE"), unique=True),
    sa.Column(
        "activity_id", sa.Text, sa.ForeignKey("activities.id", ondelete="CASCADE"), unique=True
    ),
    required("tape_id", sa.Text, sa.ForeignKey("tapes.id")),
    required("start", sa.Integer),
    required("rounds", sa.Integer),
    sa.Index("stretches_by_tape", "tape_id"),
)

_SHAPE = TypeAdapter(Tape)
_STRETCHES = sa.select(stretches.c.tape_id, stretches.c.start, stretches.c.rounds)
_UNUSED = ~sa.exists().where(stretches.c.tape_id == tapes.c.id)
_known: dict[str, Tape] = {}  # an id is a hash of the content, so none goes stale


class Stretch(NamedTuple):
    tape_id: str
    start: int
    rounds: int


class Packed(NamedTuple):
    id: str
    text: str


def packed(tape: Tape) -> Packed:
    text = _SHAPE.dump_json(tape)
    return Packed(hashlib.sha256(text).hexdigest(), text.decode())


def is_stored(db: sa.Connection, tape: Packed) -> bool:
    return bool(count(db, tapes, id=tape.id))


def save(db: sa.Connection, tape: Packed) -> None:
    """Give it a stretch in the same write job, since it is deleted with its last one."""
    if not is_stored(db, tape):
        db.execute(tapes.insert(), {"id": tape.id, "size": len(tape.text), "tape": tape.text})


def unused(db: sa.Connection) -> Sequence[str]:
    return db.scalars(sa.select(tapes.c.id).where(_UNUSED)).all()


def delete_if_unused(db: sa.Connection, tape_id: str) -> None:
    db.execute(tapes.delete().filter_by(id=tape_id).where(_UNUSED))


def by_id(db: sa.Connection, tape_id: str) -> Tape:
    with suppress(KeyError):
        return _known[tape_id]
    text = db.execute(sa.select(tapes.c.tape).filter_by(id=tape_id)).scalar_one()
    if len(_known) >= REMEMBERED:
        _known.clear()
    _known[tape_id] = tape = _SHAPE.validate_json(text)
    return tape


def keep(db: sa.Connection, stretch: Stretch, **owner: str) -> None:
    db.execute(stretches.insert(), stretch._asdict() | owner)


def stretch_of(db: sa.Connection, **owner: str) -> Stretch | None:
    row = db.execute(_STRETCHES.filter_by(**owner)).first()
    return Stretch(*row) if row else None


def dealt_in(db: sa.Connection, room: str) -> list[Stretch]:
    held = sa.select(activities.c.id).filter_by(room=room)
    return [
        Stretch(*row) for row in db.execute(_STRETCHES.where(stretches.c.activity_id.in_(held)))
    ]
