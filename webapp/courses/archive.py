"""A whole course as one zip file. It has nothing that signs anyone in."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import sqlalchemy as sa
from flask import Response, send_file
from pydantic_core import to_json

from webapp import jobs
from webapp.courses import grade_tables
from webapp.rooms import export
from webapp.storage import Store, homework, schema
from webapp.storage.columns import Json
from webapp.storage.courses import Course
from webapp.storage.database import open_backend
from webapp.storage.homework import ASSIGNMENTS
from webapp.storage.people import PEOPLE
from webapp.storage.rooms import ROOMS
from webapp.storage.schema import Condition
from webapp.web.downloads import csv_text

Files = Iterator[tuple[str, Iterable[bytes]]]  # each a name, and its content in pieces
Half = Callable[[sa.Connection, Course], Files]

PRIVATE = {"secret", "origin", "player", "seed", "replay", "position"}
SMALL_COURSE = 50  # people: so few that their export is quicker than starting a worker
TOO_MUCH = "This course is too large to download as one file. Make a backup instead."


def records_of(course: str) -> dict[sa.Table, Condition]:
    s = schema
    codes = ASSIGNMENTS.keys(course=course)
    sheets = homework.SHEETS.keys(assignment=codes, preview=False)
    played = (s.games.c.venue == homework.VENUE) & s.games.c.venue_id.in_(codes)
    return {
        s.courses: s.courses.c.id == course,
        s.people: s.people.c.course == course,
        s.milestones: s.milestones.c.person.in_(PEOPLE.keys(course=course)),
        s.assignments: s.assignments.c.course == course,
        s.rubric_items: s.rubric_items.c.assignment.in_(codes),
        s.sheets: s.sheets.c.id.in_(sheets),
        s.answers: s.answers.c.student_id.in_(sheets),
        **{each: each.c.sheet.in_(sheets) for each in (s.hand_ins, s.marks, s.overrides)},
        s.attempts: s.attempts.c.sheet_id.in_(sheets),
        s.games: played,
        s.rounds: s.rounds.c.game_id.in_(sa.select(s.games.c.id).where(played)),
        s.saved_lessons: s.saved_lessons.c.course == course,
        s.lessons: s.lessons.c.room.in_(ROOMS.keys(course=course)),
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


def records(db: sa.Connection, course: Course) -> Files:
    for table, where in records_of(course.id).items():
        yield f"records/{table.name}.jsonl", json_lines(db, table, where)


def tables(db: sa.Connection, course: Course) -> Files:
    found = {
        "grades": grade_tables.grade_rows(db, course),
        "attendance": grade_tables.attendance_rows(db, course),
    }
    for assignment in ASSIGNMENTS.all(db, course=course.id):
        found[f"assignments/{assignment.code}"] = grade_tables.assignment_rows(db, assignment)
    for room in ROOMS.all(db, course=course.id):
        for kind in (export.moves, export.summary):
            found[f"rooms/{room.code}-{kind.__name__}"] = kind(db, room)
    return ((f"{name}.csv", [csv_text(rows).encode()]) for name, rows in found.items())


def add(files: Files, target: Path | IO[bytes]) -> None:
    with ZipFile(target, "a", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in files:
            with archive.open(name, "w", force_zip64=True) as part:
                part.writelines(pieces)


def write_half(half: Half, url: sa.URL, course: Course, folder: str) -> Path:
    backend = open_backend(url)
    try:
        with backend.transaction(backend.begin_read) as db:
            add(half(db, course), path := Path(folder, half.__name__))
    finally:
        backend.engine.dispose()
    return path


def download(store: Store, course: Course) -> Response:
    """A worker writes each half of a large course. In the server, it would hold up the class."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        job = store.engine.url, course, folder
        paths = (write_half(half, *job) for half in (records, tables))
        if store.fetch(PEOPLE.count, course=course.id) > SMALL_COURSE:
            begun = [
                jobs.start(jobs.Queue(half.__name__, 600, 2), write_half, half, *job)
                for half in (records, tables)
            ]
            paths = (jobs.answer_of(each, TOO_MUCH) for each in begun)
        with next(paths).open("rb") as first, ZipFile(next(paths)) as second:
            copyfileobj(first, file)
            add(((name, [second.read(name)]) for name in second.namelist()), file)
    file.seek(0)
    return send_file(file, "application/zip", as_attachment=True, download_name="course.zip")
