"""What is on an assignment's sheets."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa

from webapp.storage.attempts import HINTS
from webapp.storage.homework import VENUE, listed
from webapp.storage.prepared import Prepared
from webapp.storage.rows import Record, Rows, fetch
from webapp.storage.schema import Condition, answers, attempts, games, hand_ins, milestones, sheets


def _joined(*columns: Any, on: Condition | None = None) -> Any:
    return sa.select(*columns).select_from(columns[0].table).join(sheets, on)


_PLAYED_ON = sa.and_(
    games.c.venue == VENUE, games.c.venue_id == sheets.c.assignment, games.c.entrant == sheets.c.id
)
_HINTS = (HINTS + sa.cast(attempts.c.helped, sa.Integer)).label("hints")

GAMES = _joined(games.c.level, games.c.over, games.c.hints, on=_PLAYED_ON)
TRIES = _joined(attempts.c.exercise, attempts.c.over, _HINTS, attempts.c.misses)
REACHED = _joined(hand_ins.c.part, hand_ins.c.slips, hand_ins.c.share)
WRITTEN = _joined(answers.c.task).where(answers.c.text != "")
MILESTONES = _joined(milestones.c.name, milestones.c.at, on=sheets.c.member == milestones.c.person)


@cache
def _of_one_sheet(query: Any) -> Prepared:
    return Prepared(query.where(sheets.c.id == sa.bindparam("sheet")))


def _among(code: str, only: Sequence[str] | None) -> Condition:
    return sheets.c.assignment == code if only is None else sheets.c.id.in_(only)


def found(db: sa.Connection, query: Any, code: str, only: Sequence[str] | None) -> list[Any]:
    """The rows on `only` these sheets, or else on all. Each ends with the sheets that have it."""
    if only and len(only) == 1:
        return [(*row, only) for row in _of_one_sheet(query).rows(db, sheet=only[0])]
    grouped = query.add_columns(listed(sheets.c.id)).group_by(*query.selected_columns)
    return [(*row, ids.split()) for *row, ids in fetch(db, grouped, _among(code, only))]


def of_sheets(
    db: sa.Connection, rows: Rows[Record], code: str, only: Sequence[str] | None, *where: Condition
) -> list[Record]:
    if only and len(only) == 1:
        (link,) = rows.table.foreign_keys
        return rows.all(db, *where, **{link.parent.name: only[0]})
    query = rows.query.join(sheets)
    return [rows.kind(*row) for row in fetch(db, query, _among(code, only), *where)]
