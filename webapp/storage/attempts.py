"""Stored tries at exercises, and the puzzles that instructors have written."""

from typing import NamedTuple

import sqlalchemy as sa

from webapp.storage import schema
from webapp.storage.answers import Slip
from webapp.storage.rows import Rows, fetch
from webapp.storage.schema import Attempt, StoredPuzzle, attempts

REMEMBERED = 2000  # of one browser's attempts, on its practice page


class Summary(NamedTuple):
    id: str
    exercise: str
    student_id: str | None
    answered: int
    misses: int
    over: bool
    helped: bool
    slips: tuple[Slip, ...]
    hints: int  # on its boards


ATTEMPTS = Rows(attempts, Attempt, attempts.c.created.desc())
PUZZLES = Rows(schema.puzzles, StoredPuzzle, schema.puzzles.c.created)

HINTS = (
    sa.select(sa.func.coalesce(sa.func.sum(schema.games.c.hints), 0))
    .where(schema.games.c.attempt_id == attempts.c.id)
    .scalar_subquery()
)
SUMMARIES = Rows(attempts, Summary, attempts.c.created.desc(), derived=[HINTS])
_STUDENTS = sa.select(attempts.c.student_id)
_SLIPS = sa.select(sa.func.sum(attempts.c.misses))
_PROGRESS = ("answered", "misses", "over", "helped", "slips", "game_id", "answers")


def by_id(db: sa.Connection, attempt_id: str) -> Attempt | None:
    return ATTEMPTS.first(db, id=attempt_id)


def save(db: sa.Connection, attempt: Attempt) -> None:
    ATTEMPTS.change(db, {name: getattr(attempt, name) for name in _PROGRESS}, id=attempt.id)


def students_done(db: sa.Connection, venue: str, activity_id: str) -> set[str]:
    return {who for (who,) in fetch(db, _STUDENTS, venue=venue, venue_id=activity_id, over=True)}


def slips_at(db: sa.Connection, attempt: Attempt) -> int:
    """The slips in all of a sheet's tries at this attempt's exercise."""
    return fetch(db, _SLIPS, sheet_id=attempt.sheet_id, exercise=attempt.exercise)[0][0] or 0


def is_set(db: sa.Connection, puzzle: str) -> bool:
    """Whether a homework, a room or a lesson may name one of this puzzle's exercises."""
    places = schema.assignments.c.tasks, schema.activities.c.plan, schema.lessons.c.text
    texts = (sa.func.lower(sa.type_coerce(column, sa.Text)) for column in places)
    return any(db.scalar(sa.select(sa.exists().where(each.contains(puzzle)))) for each in texts)
