"""What is on an assignment's sheets. Each query's rows begin with their sheet's id."""

from typing import Any

import sqlalchemy as sa

from webapp.storage import schema
from webapp.storage.attempts import HINTS
from webapp.storage.homework import IS_WRITTEN, VENUE
from webapp.storage.schema import Condition, answers, attempts, games, milestones, sheets


def _joined(*columns: Any, on: Condition | None = None) -> Any:
    """A query for `rows.fetch`, which can pick by a sheet's `id` or `assignment`."""
    query = sa.select(sheets.c.assignment, sheets.c.id, *columns)
    return sa.select(*query.join_from(columns[0].table, sheets, on).subquery().c[1:])


_PLAYED_ON = sa.and_(
    games.c.venue == VENUE, games.c.venue_id == sheets.c.assignment, games.c.entrant == sheets.c.id
)
_HINTS = HINTS + sa.cast(attempts.c.helped, sa.Integer)

GAMES = _joined(games.c.level, games.c.over, games.c.hints, sa.null(), sa.null(), on=_PLAYED_ON)
TRIES = _joined(attempts.c.exercise, attempts.c.over, _HINTS, attempts.c.misses, attempts.c.slips)
MILESTONES = _joined(milestones.c.name, milestones.c.at, on=sheets.c.member == milestones.c.person)
ANSWERS = _joined(
    answers.c.task, answers.c.text, on=(answers.c.student_id == sheets.c.id) & IS_WRITTEN
)
HAND_INS, MARKS, OVERRIDES = (
    _joined(*table.c[1:]) for table in (schema.hand_ins, schema.marks, schema.overrides)
)
