"""A room as CSV: every move, or a summary of each student in each activity."""

import math
from collections.abc import Iterator, Sequence

from flask import Response
from sqlalchemy import Connection

from webapp.rooms.activities.base import Activity, MovesOf
from webapp.rooms.activities.results import Outcome
from webapp.rooms.kinds import scored_in
from webapp.storage import rooms
from webapp.storage.schema import Room
from webapp.web.downloads import csv_download

Rows = Iterator[Sequence[object]]

COLUMNS = {
    "moves": "round choice cost missed try",
    "summary": "rounds_played cost regret score place",
}


def download(db: Connection, room: Room, table: str) -> Response:
    return csv_download(f"{room.code}-{table}.csv", rows(db, room, table))


def summary(activity: Activity) -> MovesOf:
    return lambda who: [activity.outcomes.get(who, Outcome(0))[:5]]


def rows(db: Connection, room: Room, table: str) -> Rows:
    """Some rows for each activity and each student who joined before it ended."""
    yield ["player", *COLUMNS[table].split(), "activity", "title", "status"]
    students = rooms.STUDENTS.all(db, room=room.code)
    for number, activity in enumerate(scored_in(db, room), 1):
        title = activity.export_title
        rows_of = activity.moves() if table == "moves" else summary(activity)
        for each in (s for s in students if s.joined <= (activity.row.ended or math.inf)):
            status = "bot" if each.bot else "removed" if each.removed else "student"
            yield from ([each.name, *row, number, title, status] for row in rows_of(each.id))
