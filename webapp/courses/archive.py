"""A whole course as one zip file. It has nothing that signs anyone in."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from itertools import repeat
from multiprocessing import Pipe
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import sqlalchemy as sa
from flask import Response, send_file
from pydantic_core import to_json

from game import Refusal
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

PRIVATE = {"secret", "origin", "player", "seed", "replay", "people.code", "rounds.position"}
SMALL_COURSE = 50  # people: so few that their export is quicker than starting a worker
PATIENCE, PATIENCE_WITH_LOCK = 30, 2  # seconds to wait for the other worker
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
        sa.column(each.name) if isinstance(each.type, Json) else each  # the text, unparsed
        for each in table.c
        if PRIVATE.isdisjoint([each.name, str(each)])
    ]
    names = repeat([str(each.name) for each in columns])
    found = db.execute(narrowed(sa.select(*columns), where).execution_options(yield_per=200))
    for some in found.partitions():
        records = map(dict, map(zip, names, some))
        yield b"\n".join([*map(to_json, records), b""])


def csv_file(rows: export.Rows) -> Iterator[bytes]:
    yield csv_text(rows).encode()


def files(db: sa.Connection, course: Course) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each file's name, and its content, which costs nothing until it is read."""
    for table, where in records_of(course.id).items():
        yield f"records/{table.name}.jsonl", json_lines(db, table, where)
    yield "grades.csv", csv_file(grade_tables.grade_rows(db, course))
    yield "attendance.csv", csv_file(grade_tables.attendance_rows(db, course))
    for each in ASSIGNMENTS.all(db, course=course.id):
        yield f"assignments/{each.code}.csv", csv_file(grade_tables.assignment_rows(db, each))
    for room in ROOMS.all(db, course=course.id):
        for kind in export.COLUMNS:
            yield f"rooms/{room.code}-{kind}.csv", csv_file(export.rows(db, room, kind))


def write_parts(db: sa.Connection, course: Course, folder: str) -> None:
    """Zip each file by itself, unless another worker has begun it."""
    for number, (name, pieces) in enumerate(files(db, course)):
        with (
            suppress(FileExistsError),
            ZipFile(Path(folder, f"{number:06}"), "x", ZIP_DEFLATED, compresslevel=1) as part,
            part.open(name, "w", force_zip64=True) as file,
        ):
            file.writelines(pieces)


def share_work(url: sa.URL, course: Course, folder: str, other: Any, locks: bool) -> None:
    """In a worker: write parts from the same moment of the database as the `other` worker."""

    def meet(seconds: float = PATIENCE_WITH_LOCK if locks else PATIENCE) -> None:
        other.send(None)
        if not other.poll(seconds):
            raise Refusal(jobs.BUSY)
        other.recv()

    backend = open_backend(url)
    try:
        with backend.transaction(backend.begin_read) as db, backend.bulk_work(db):
            meet(PATIENCE)
            # A read's first query fixes its moment, so nobody may write between the two.
            with backend.transaction(backend.begin_write) if locks else nullcontext():
                meet()
                ROOMS.first(db)
                meet()
            write_parts(db, course, folder)
    finally:
        backend.engine.dispose()


def join_parts(folder: str, target: IO[bytes]) -> None:
    """Make one zip file of them all, without compressing anything again."""
    with ZipFile(target, "w") as whole:
        for path in sorted(Path(folder).iterdir()):
            with path.open("rb") as source, ZipFile(path) as part:
                part.filelist[0].header_offset = target.seek(whole.start_dir)
                copyfileobj(source, target)
                whole.filelist += part.filelist
                whole.start_dir += part.start_dir  # the next part overwrites this one's directory


def download(store: Store, course: Course) -> Response:
    """Workers write a large course. In the server, it would hold up the class."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if store.fetch(PEOPLE.count, course=course.id) > SMALL_COURSE:
            job = share_work, store.engine.url, course, folder
            begun = [
                jobs.start(jobs.Queue(f"export {number}", 600, 2), *job, end, number == 0)
                for number, end in enumerate(Pipe())
            ]
            for each in begun:
                jobs.answer_of(each, TOO_MUCH)
        else:
            store.fetch(write_parts, course, folder)
        join_parts(folder, file)
    file.seek(0)
    return send_file(file, "application/zip", as_attachment=True, download_name="course.zip")
