"""A whole course as one zip file. It has nothing that signs anyone in."""

import tempfile
from collections.abc import Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import sqlalchemy as sa
from flask import Response, send_file
from pydantic import TypeAdapter

from webapp.courses import grade_tables
from webapp.rooms import export
from webapp.storage import homework, schema
from webapp.storage.columns import Json
from webapp.storage.courses import Course
from webapp.storage.homework import ASSIGNMENTS
from webapp.storage.rooms import ROOMS
from webapp.storage.schema import Condition
from webapp.web.downloads import csv_text

PRIVATE = {"secret", "origin", "player", "seed", "replay", "position"}
to_json = TypeAdapter(dict[str, Any]).serializer.to_json  # several times as quick as `json`


def records_of(course: str) -> dict[sa.Table, Condition]:
    s = schema
    codes = sa.select(s.assignments.c.code).filter_by(course=course)
    sheets = sa.select(s.sheets.c.id).where(s.sheets.c.assignment.in_(codes), ~s.sheets.c.preview)
    members = sa.select(s.people.c.id).filter_by(course=course)
    rooms = sa.select(s.rooms.c.code).filter_by(course=course)
    played = (s.games.c.venue == homework.VENUE) & s.games.c.venue_id.in_(codes)
    return {
        s.courses: s.courses.c.id == course,
        s.people: s.people.c.course == course,
        s.milestones: s.milestones.c.person.in_(members),
        s.assignments: s.assignments.c.course == course,
        s.rubric_items: s.rubric_items.c.assignment.in_(codes),
        s.sheets: s.sheets.c.id.in_(sheets),
        s.answers: s.answers.c.student_id.in_(sheets),
        **{each: each.c.sheet.in_(sheets) for each in (s.hand_ins, s.marks, s.overrides)},
        s.attempts: s.attempts.c.sheet_id.in_(sheets),
        s.games: played,
        s.rounds: s.rounds.c.game_id.in_(sa.select(s.games.c.id).where(played)),
        s.saved_lessons: s.saved_lessons.c.course == course,
        s.lessons: s.lessons.c.room.in_(rooms),
    }


def json_lines(db: sa.Connection, table: sa.Table, where: Condition) -> Iterator[bytes]:
    private = PRIVATE | ({"code"} if table is schema.people else set())
    private -= {"position"} if table is schema.rubric_items else set()
    columns = [
        sa.type_coerce(each, sa.Text).label(each.name) if isinstance(each.type, Json) else each
        for each in table.c
        if each.name not in private
    ]
    names = [str(each.name) for each in columns]
    found = db.execute(sa.select(*columns).where(where).execution_options(yield_per=200))
    for some in found.partitions():
        yield b"".join([to_json(dict(zip(names, row, strict=True))) + b"\n" for row in some])


def download(db: sa.Connection, course: Course) -> Response:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("grades.csv", csv_text(grade_tables.grade_rows(db, course)))
        archive.writestr("attendance.csv", csv_text(grade_tables.attendance_rows(db, course)))
        for assignment in ASSIGNMENTS.all(db, course=course.id):
            rows = grade_tables.assignment_rows(db, assignment)
            archive.writestr(f"assignments/{assignment.code}.csv", csv_text(rows))
        for room in ROOMS.all(db, course=course.id):
            for kind in (export.moves, export.summary):
                archive.writestr(
                    f"rooms/{room.code}-{kind.__name__}.csv", csv_text(kind(db, room.code))
                )
        for table, where in records_of(course.id).items():
            with archive.open(f"records/{table.name}.jsonl", "w", force_zip64=True) as part:
                part.writelines(json_lines(db, table, where))
    file.seek(0)
    return send_file(file, "application/zip", as_attachment=True, download_name="course.zip")
