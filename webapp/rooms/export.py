"""A room as CSV: every move, or a summary of each student in each activity."""

from collections.abc import Iterator, Sequence

from flask import Response
from sqlalchemy import Connection

from webapp.rooms.activities.base import Activity
from webapp.rooms.activities.results import Outcome
from webapp.rooms.kinds import scored_in
from webapp.storage import rooms
from webapp.storage.schema import Student
from webapp.web.database import store
from webapp.web.downloads import csv_download

ABOUT = "activity", "title", "status"  # the last columns of both tables
Rows = Iterator[Sequence[object]]


def download(code: str, table: str) -> Response:
    with store().read() as db:
        rooms.situation(db, code)
        rows = moves(db, code) if table == "moves" else summary(db, code)
        return csv_download(f"{code}-{table}.csv", rows)


def held(db: Connection, code: str) -> Iterator[tuple[int, Activity, list[Student]]]:
    """Each activity, numbered from 1, with the students who joined before it ended."""
    students = rooms.STUDENTS.all(db, room=code)
    for number, activity in enumerate(scored_in(db, rooms.situation(db, code).room), 1):
        ended = activity.row.ended
        yield number, activity, [each for each in students if not ended or each.joined <= ended]


def status(student: Student) -> str:
    if student.bot:
        return "bot"
    return "removed" if student.removed else "student"


def moves(db: Connection, code: str) -> Rows:
    yield ["player", "round", "choice", "cost", "missed", "try", *ABOUT]
    for number, activity, students in held(db, code):
        title, moves_of = activity.export_title, activity.moves()
        for student in students:
            for move in moves_of(student.id):
                played = (move.round, move.choice, move.cost, int(move.missed), move.game)
                yield [student.name, *played, number, title, status(student)]


def summary(db: Connection, code: str) -> Rows:
    yield ["player", "rounds_played", "cost", "regret", "score", "place", *ABOUT]
    for number, activity, students in held(db, code):
        for student in students:
            each = activity.outcomes.get(student.id, Outcome(0))
            figures = each.played, each.cost, each.regret, each.score, each.place
            yield [student.name, *figures, number, activity.export_title, status(student)]
