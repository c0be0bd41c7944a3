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
from webapp.storage import Store, schema
from webapp.storage.columns import Json
from webapp.storage.courses import Course
from webapp.storage.database import open_backend
from webapp.storage.games import GAMES
from webapp.storage.homework import ASSIGNMENTS, SHEETS, VENUE
from webapp.storage.people import PEOPLE
from webapp.storage.rooms import ROOMS
from webapp.storage.rows import Columns, narrowed
from webapp.web.downloads import csv_text

Files = Iterator[tuple[str, Iterable[bytes]]]  # each a name, and its content in pieces
Half = Callable[[sa.Connection, Course], Files]

PRIVATE = {"secret", "origin", "player", "seed", "replay", "people.code", "rounds.position"}
SMALL_COURSE = 50  # people: so few that their export is quicker than starting a worker
TOO_MUCH = "This course is too large to download as one file. Make a backup instead."


def records_of(course: str) -> dict[sa.Table, Columns]:
    s = schema
    codes = ASSIGNMENTS.keys(course=course)
    sheets = SHEETS.keys(assignment=codes, preview=False)
    played = {"venue": VENUE, "venue_id": codes}
    return {
        s.courses: {"id": course},
        s.people: {"course": course},
        s.milestones: {"person": PEOPLE.keys(course=course)},
        s.assignments: {"course": course},
        s.rubric_items: {"assignment": codes},
        s.sheets: {"id": sheets},
        s.answers: {"student_id": sheets},
        **{each: {"sheet": sheets} for each in (s.hand_ins, s.marks, s.overrides)},
        s.attempts: {"sheet_id": sheets},
        s.games: played,
        s.rounds: {"game_id": GAMES.keys(**played)},
        s.saved_lessons: {"course": course},
        s.lessons: {"room": ROOMS.keys(course=course)},
    }


def json_lines(db: sa.Connection, table: sa.Table, where: Columns) -> Iterator[bytes]:
    columns = [
        sa.type_coerce(each, sa.Text).label(each.name) if isinstance(each.type, Json) else each
        for each in table.c
        if PRIVATE.isdisjoint([each.name, str(each)])
    ]
    names = [str(each.name) for each in columns]
    found = db.execute(narrowed(sa.select(*columns), where).execution_options(yield_per=200))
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
