"""Which excerpt of real data or of a table a game is dealt. Each function is part of a write job.

A game alone gets any excerpt. The games of a room's activity share one, and no row is dealt to
the same room twice, so that a restart never ranks anybody on rounds that they have seen. A lesson
must not stop halfway, so once the real data has run out it repeats as few rows as it can.
"""

import secrets
from functools import cache

from sqlalchemy import Connection

from game import Refusal
from game.recordings import Snapshot, repeats
from game.records import Setup
from webapp.boards.data import DATA_SETS
from webapp.spreadsheets.table_rounds import Table
from webapp.storage import rooms, snapshots
from webapp.storage.games import Game
from webapp.storage.rooms import ActivityRow
from webapp.storage.snapshots import Excerpt


def snapshot_of(
    table: Table, origin: str, offset: int = 0, experts: int | None = None
) -> snapshots.Packed:
    amounts = tuple(map(tuple, table.costs[:, :experts].tolist()))
    outcomes = None if table.outcomes is None else tuple(table.outcomes.tolist())
    return snapshots.packed(Snapshot(origin, offset, table.labels, amounts, outcomes))


@cache
def shipped(name: str) -> snapshots.Packed:
    return snapshot_of(DATA_SETS[name].recorded, name)


def excerpt_for(db: Connection, game: Game) -> Excerpt:
    held = rooms.ACTIVITIES.all(db, id=game.venue_id)
    return reserved(db, held[0], game.setup) if held else chosen(db, game.setup, [])


def reserved(db: Connection, activity: ActivityRow, setup: Setup) -> Excerpt:
    """The activity's excerpt, chosen when it is first asked for."""
    if not (excerpt := snapshots.excerpt_of(db, activity_id=activity.id)):
        in_lesson = activity.lesson_step is not None
        excerpt = chosen(db, setup, snapshots.dealt_in(db, activity.room), in_lesson)
        snapshots.keep(db, excerpt, activity_id=activity.id)
    return excerpt


def chosen(db: Connection, setup: Setup, dealt: list[Excerpt], in_lesson: bool = False) -> Excerpt:
    """Choose an excerpt: from a random day of real data, or a table's first row that will do."""
    assert setup.source
    snapshot_id, real = setup.source.key, setup.source.key in DATA_SETS
    if real:
        copy = shipped(snapshot_id)
        snapshots.save(db, copy)
        snapshot_id = copy.id
    snapshot = snapshots.by_id(db, snapshot_id)
    seen = [
        range(earlier.offset + each.start, earlier.offset + each.start + each.rounds)
        for each in dealt
        if (earlier := snapshots.by_id(db, each.snapshot_id)).origin == snapshot.origin
    ]
    repeated = repeats(snapshot, setup.rounds, seen)
    allowed = min(repeated) if real and in_lesson else 0
    starts = [start for start, count in enumerate(repeated) if count == allowed]
    if real and in_lesson:  # excerpts that lie end to end leave the most for later steps
        starts = [start for start in starts if start % setup.rounds == 0] or starts
    if not starts:
        raise Refusal(
            f"“{setup.source.title}” has no excerpt of {setup.rounds:,} left that this room has "
            "not been dealt. Ask for fewer rounds, or open a new room."
        )
    return Excerpt(snapshot_id, secrets.choice(starts) if real else starts[0], setup.rounds)
