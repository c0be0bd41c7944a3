"""A room as CSV: every move, or a summary of each student in each activity."""

import math
from collections.abc import Callable, Iterator, Sequence

from flask import Response
from sqlalchemy import Connection

from webapp.rooms.activities.base import Activity, MovesOf
from webapp.rooms.activities.results import Outcome
from webapp.rooms.kinds import scored_in
from webapp.storage import rooms
from webapp.storage.schema import Room
from webapp.web.downloads import csv_download

Rows = Iterator[Sequence[object]]


def download(db: Connection, room: Room, table: str) -> Response:
    found = (moves if table == "moves" else summary)(db, room)
    return csv_download(f"{room.code}-{table}.csv", found)


def rows(db: Connection, room: Room, columns: str, rows_in: Callable[[Activity], MovesOf]) -> Rows:
    """Some rows for each activity and each student who joined before it ended."""
    yield ["player", *columns.split(), "activity", "title", "status"]
    students = rooms.STUDENTS.all(db, room=room.code)
    for number, activity in enumerate(scored_in(db, room), 1):
        title, rows_of = activity.export_title, rows_in(activity)
        for each in (s for s in students if s.joined <= (activity.row.ended or math.inf)):
            status = "bot" if each.bot else "removed" if each.removed else "student"
            yield from ([each.name, *row, number, title, status] for row in rows_of(each.id))


def moves(db: Connection, room: Room) -> Rows:
    return rows(db, room, "round choice cost missed try", lambda activity: activity.moves())


def summary(db: Connection, room: Room) -> Rows:
    def figures(activity: Activity) -> MovesOf:
        return lambda who: [activity.outcomes.get(who, Outcome(0))[:5]]

    return rows(db, room, "rounds_played cost regret score place", figures)
