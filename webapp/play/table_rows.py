"""An uploaded table as a level."""

import hashlib

from flask import abort
from pydantic import BaseModel, Field

from game import Refusal
from game.levels import LIMITS, table_setup
from game.records import Setup, Source
from game.simulation.table import scale_of
from webapp.drawing.words import clipped, shortened
from webapp.play.dealing import snapshot_of
from webapp.spreadsheets.table_rounds import TableForm
from webapp.storage import snapshots, tables
from webapp.web.database import store
from webapp.web.typed_numbers import TypedWholeNumber

MOST_EXPERTS, MOST_ROUNDS = int(LIMITS["experts"].high), int(LIMITS["rounds"].high)
LONGEST_NAME, LONGEST_TITLE = 20, 32  # characters that a phone's board can show


class RowsAsked(BaseModel):
    first: TypedWholeNumber = Field(1, ge=1, title="the first round")
    rounds: TypedWholeNumber = Field(ge=1, le=MOST_ROUNDS)


def rows_to_play(token: str, asked: RowsAsked, length: int) -> tuple[Setup, snapshots.Packed]:
    """The rules of a game on these rows, and a snapshot of up to `length` rows from the first."""
    with store().read() as db:
        stored = tables.by_link(db, token) or abort(404, tables.GONE)
        tables.require_rounds(stored)
        if asked.first + asked.rounds - 1 > stored.rounds:
            raise Refusal(
                f"This table ends at round {stored.rounds:,}. Start earlier, or play fewer."
            )
        if stored.experts < LIMITS["experts"].low:
            raise Refusal("A game needs two experts to choose between.")
        outline = stored.outline
        table = tables.window(db, stored, asked.first - 1, length)
    # By content, so that a room is not dealt the same rows from a second upload.
    origin = hashlib.sha256(repr((stored.rounds, outline.totals)).encode()).hexdigest()
    snapshot = snapshot_of(table, origin, asked.first - 1, MOST_EXPERTS)
    low, span = scale_of(outline.low, outline.high)
    names = tuple(shortened(outline.experts[:MOST_EXPERTS], LONGEST_NAME).values())
    source = Source(snapshot.id, clipped(stored.title, LONGEST_TITLE), names, low=low, span=span)
    return table_setup(source, asked.rounds, calls=outline.form is TableForm.CALLS), snapshot
