"""What is on an assignment's sheets. Each query's rows begin with their sheet's id."""

from functools import cache
from typing import Any

import sqlalchemy as sa

from webapp.storage import schema
from webapp.storage.attempts import HINTS
from webapp.storage.homework import VENUE
from webapp.storage.prepared import Prepared
from webapp.storage.schema import Condition, answers, attempts, games, milestones, sheets


def _joined(*columns: Any, on: Condition | None = None) -> Any:
    return sa.select(sheets.c.id, *columns).join_from(columns[0].table, sheets, on)


_PLAYED_ON = sa.and_(
    games.c.venue == VENUE, games.c.venue_id == sheets.c.assignment, games.c.entrant == sheets.c.id
)
_HINTS = HINTS + sa.cast(attempts.c.helped, sa.Integer)

GAMES = _joined(games.c.level, games.c.over, games.c.hints, on=_PLAYED_ON)
TRIES = _joined(attempts.c.exercise, attempts.c.over, _HINTS, attempts.c.misses)
MILESTONES = _joined(milestones.c.name, milestones.c.at, on=sheets.c.member == milestones.c.person)
ANSWERED = _joined(answers.c.task).where(answers.c.text != "")
TEXTS = _joined(answers.c.task, answers.c.text)
HAND_INS, MARKS, OVERRIDES = (
    _joined(*table.c[1:]) for table in (schema.hand_ins, schema.marks, schema.overrides)
)


@cache
def _narrowed(query: Any, column: str) -> Prepared:
    return Prepared(query.where(sheets.c[column] == sa.bindparam("which")))


def found(db: sa.Connection, query: Any, code: str, sheet: str = "") -> list[Any]:
    """A query's rows on one sheet, or else on all of the assignment's."""
    return _narrowed(query, "id" if sheet else "assignment").rows(db, which=sheet or code)
