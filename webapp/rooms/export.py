"""A room as CSV: every move, or a summary of each student in each activity."""

import math
from collections.abc import Callable, Iterator, Sequence

from flask import Response
from sqlalchemy import Connection

from webapp.rooms.activities.base import Activity, MovesOf
from webapp.rooms.activities.results import Outcome
from webapp.rooms.kinds import scored_in
from webapp.storage import rooms
from webapp.web.database import store
from webapp.web.downloads import csv_download

Rows = Iterator[Sequence[object]]


def download(code: str, table: str) -> Response:
    with store().read() as db:
        rooms.situation(db, code)  # no room is a 404
        return csv_download(
            f"{code}-{table}.csv", (moves if table == "moves" else summary)(db, code)
        )


def rows(db: Connection, code: str, columns: str, rows_in: Callable[[Activity], MovesOf]) -> Rows:
    """Some rows for each activity and each student who joined before it ended."""
    yield ["player", *columns.split(), "activity", "title", "status"]
    students = rooms.STUDENTS.all(db, room=code)
    for number, activity in enumerate(scored_in(db, rooms.situation(db, code).room), 1):
        title, rows_of = activity.export_title, rows_in(activity)
        for each in (s for s in students if s.joined <= (activity.row.ended or math.inf)):
            status = "bot" if each.bot else "removed" if each.removed else "student"
            yield from ([each.name, *row, number, title, status] for row in rows_of(each.id))


def moves(db: Connection, code: str) -> Rows:
    return rows(db, code, "round choice cost missed try", lambda activity: activity.moves())


def summary(db: Connection, code: str) -> Rows:
    def figures(activity: Activity) -> MovesOf:
        return lambda who: [activity.outcomes.get(who, Outcome(0))[:5]]

    return rows(db, code, "rounds_played cost regret score place", figures)
