"""Which stretch of real data or of a table a game is dealt. Each function is part of a write job.

A game alone gets any stretch. The games of a room's activity share one, and no row is dealt to
the same room twice, so that a restart never ranks anybody on rounds that they have seen. A lesson
must not stop halfway, so once the real data has run out it repeats as few rows as it can.
"""

import secrets
from functools import cache

from sqlalchemy import Connection

from game import Refusal
from game.recordings import Tape, repeats
from game.records import Setup
from webapp.data import DATA_SETS
from webapp.storage import rooms, tapes
from webapp.storage.games import Game
from webapp.storage.rooms import ActivityRow
from webapp.storage.tapes import Stretch
from webapp.tables import Table


def tape_of(table: Table, origin: str, offset: int = 0, experts: int | None = None) -> tapes.Packed:
    amounts = tuple(map(tuple, table.costs[:, :experts].tolist()))
    outcomes = None if table.outcomes is None else tuple(table.outcomes.tolist())
    return tapes.packed(Tape(origin, offset, table.labels, amounts, outcomes))


@cache
def shipped(name: str) -> tapes.Packed:
    return tape_of(DATA_SETS[name].recorded, name)


def stretch_for(db: Connection, game: Game) -> Stretch:
    held = rooms.activities_of(db, id=game.venue_id)
    return reserved(db, held[0], game.setup) if held else chosen(db, game.setup, [])


def reserved(db: Connection, activity: ActivityRow, setup: Setup) -> Stretch:
    """The activity's stretch, chosen when it is first asked for."""
    if not (stretch := tapes.stretch_of(db, activity_id=activity.id)):
        in_lesson = activity.lesson_step is not None
        stretch = chosen(db, setup, tapes.dealt_in(db, activity.room), in_lesson)
        tapes.keep(db, stretch, activity_id=activity.id)
    return stretch


def chosen(db: Connection, setup: Setup, dealt: list[Stretch], in_lesson: bool = False) -> Stretch:
    """Real data starts on a random day, and a table at its first row that will do."""
    assert setup.source
    tape_id, real = setup.source.key, setup.source.key in DATA_SETS
    if real:
        tapes.save(db, copy := shipped(tape_id))
        tape_id = copy.id
    tape = tapes.by_id(db, tape_id)
    seen = [
        range(earlier.offset + each.start, earlier.offset + each.start + each.rounds)
        for each in dealt
        if (earlier := tapes.by_id(db, each.tape_id)).origin == tape.origin
    ]
    repeated = repeats(tape, setup.rounds, seen)
    allowed = min(repeated) if real and in_lesson else 0
    starts = [start for start, count in enumerate(repeated) if count == allowed]
    if real and in_lesson:  # stretches that lie end to end leave the most for later steps
        starts = [start for start in starts if start % setup.rounds == 0] or starts
    if not starts:
        raise Refusal(
            f"“{setup.source.title}” has no stretch of {setup.rounds:,} left that this room has "
            "not been dealt. Ask for fewer rounds, or open a new room."
        )
    return Stretch(tape_id, secrets.choice(starts) if real else starts[0], setup.rounds)
