"""An uploaded table as a level."""

import hashlib
from collections import Counter

from flask import abort
from pydantic import BaseModel, Field

from game import Refusal
from game.levels import LIMITS, table_setup
from game.records import Setup, Source
from game.simulation.table import scale_of
from webapp.drawing.words import clipped
from webapp.play.dealing import snapshot_of
from webapp.storage import snapshots, tables
from webapp.tables import Form
from webapp.web.database import store
from webapp.web.typed_numbers import TypedWholeNumber

MOST_EXPERTS, MOST_ROUNDS = int(LIMITS["experts"].high), int(LIMITS["rounds"].high)
LONGEST_NAME, LONGEST_TITLE = 20, 32  # characters that a phone's board can show


class Rows(BaseModel):
    first: TypedWholeNumber = Field(1, ge=1, title="the first round")
    rounds: TypedWholeNumber = Field(ge=1, le=MOST_ROUNDS)


def short_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """Names that fit a button. Those that clipping would confuse get their column's number.

    >>> short_names(("Bus", "The very long way round, north", "The very long way round, south"))
    ('Bus', 'The very long wa… #2', 'The very long wa… #3')
    """
    short = [clipped(name, LONGEST_NAME) for name in names]
    alike = Counter(short)
    return tuple(
        f"{clipped(name, LONGEST_NAME - 3)} #{number}" if alike[name] > 1 else name
        for number, name in enumerate(short, 1)
    )


def rows_to_play(token: str, asked: Rows, length: int) -> tuple[Setup, snapshots.Packed]:
    """The rules of a game on these rows, and a snapshot of up to `length` rows from the first."""
    with store().read() as db:
        stored = tables.by_token(db, token) or abort(404, tables.GONE)
        if asked.first + asked.rounds - 1 > stored.rounds:
            raise Refusal(
                f"This table ends at round {stored.rounds:,}. Start earlier, or play fewer."
            )
        if stored.experts < LIMITS["experts"].low:
            raise Refusal("A game needs two experts to choose between.")
        outline = tables.outline(db, stored)
        table = tables.window(db, stored, asked.first - 1, length)
    # By content, so that a room is not dealt the same rows from a second upload.
    origin = hashlib.sha256(repr((stored.rounds, outline.totals)).encode()).hexdigest()
    snapshot = snapshot_of(table, origin, asked.first - 1, MOST_EXPERTS)
    low, span = scale_of(outline.low, outline.high)
    names = short_names(outline.experts[:MOST_EXPERTS])
    source = Source(snapshot.id, clipped(stored.title, LONGEST_TITLE), names, low=low, span=span)
    return table_setup(source, asked.rounds, calls=outline.form is Form.CALLS), snapshot
