"""Turns an upload into a stored table. The bulk goes by way of files, never as one object."""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import Connection
from werkzeug.datastructures import FileStorage

from game import Refusal
from webapp import jobs
from webapp.drawing.words import clipped
from webapp.lab.reader.choices import Choices
from webapp.lab.reader.reading import Ambiguity, Reading
from webapp.lab.reader.steps import read_body, table_in
from webapp.people import staff
from webapp.spreadsheets.grid import Grid
from webapp.spreadsheets.row_choices import rows_to_show
from webapp.storage import Store, tables
from webapp.storage.table_pieces import LONGEST_NAME, TableOutline, outline_of, packed
from webapp.storage.table_rounds import TableForm
from webapp.web import quotas

DEADLINE = 60
# Small files have a queue of their own, so that they never wait behind a large one.
SMALL_BYTES = 1_000_000
SMALL, LARGE = jobs.Queue("small tables", DEADLINE, 8), jobs.Queue("large tables", DEADLINE, 4)
TOO_MUCH = (
    f"Reading that table needs more than {DEADLINE} seconds or too much memory. "
    "Try a smaller table, saved as CSV."
)
UPLOAD, FILE_PIECE = "upload", 1_000_000
MOST_COLUMNS, LAST_COLUMNS = 200, 50  # that the page shows
NO_ROUNDS = TableOutline((), TableForm.COSTS, (), 0, 0, (), 1)
READING = TypeAdapter(Reading)

_senders: set[str] = set()
_lock = threading.Lock()


class Unread(Refusal):
    """A file that gave no table and was not stored, with what had been understood of it."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading.complaint)
        self.reading = reading


class Imported(NamedTuple):
    """What a worker made of a file."""

    reading: Reading
    asks: bool = False  # its complaint is a question, which a choice answers
    outline: TableOutline = NO_ROUNDS
    rounds: int = 0


def import_table(
    store: Store,
    entry: tables.Stored,
    choices: Choices,
    upload: FileStorage | None,
    despite_faults: bool = False,
) -> None:
    """Read and store an upload, or with none read the entry's own file again.

    An upload that raises a question is kept, so that it can be answered.
    """
    with work_folder(entry.player) as folder:
        with (path := folder / UPLOAD).open("wb") as file, store.read() as db:
            if upload is None:
                file.writelines(map(zlib.decompress, tables.file_pieces(db, entry)))
            else:
                upload.save(file)
        queue = SMALL if path.stat().st_size <= SMALL_BYTES else LARGE
        job = jobs.start(queue, read_into_pieces, folder, choices)
        with path.open("rb") as file:  # zlib leaves Python free meanwhile
            for number, piece in enumerate(iter(lambda: file.read(FILE_PIECE), b""), 1):
                (folder / str(-number)).write_bytes(zlib.compress(piece, 1))
        reading, asks, outline, rounds = imported = jobs.answer_of(job, TOO_MUCH)
        if not rounds and (upload is None or not (asks or (despite_faults and reading.columns))):
            raise Unread(reading)
        path.unlink()
        size = sum(each.stat().st_size for each in folder.iterdir()) + len(repr(imported).encode())
        stored = tables.Stored(
            entry.player, entry.title, rounds, len(outline.experts), size, entry.link
        )
        with store.read() as db:
            tables.require_room(db, stored)  # a table that is refused costs nothing
            teaching = staff.current(db).highest
        if not teaching:  # students may share their instructor's address
            quotas.charge_upload(max(0, size - entry.size))
        pieces = ((int(each.name), each.read_bytes()) for each in folder.iterdir())
        text = READING.dump_json(reading).decode()
        tables.save(store, stored, outline, pieces, text, entry if upload is None else None)


def reading_of(db: Connection, stored: tables.Stored) -> Reading | None:
    text = tables.reading(db, stored)
    return READING.validate_json(text) if text else None


@contextmanager
def work_folder(player: str) -> Iterator[Path]:
    """A temporary folder. A browser gets one at a time, so it cannot fill the workers' queues."""
    with _lock:
        if player in _senders:
            raise Refusal("Your last table is still being read. Send this one when it is done.")
        _senders.add(player)
    try:
        with TemporaryDirectory(prefix="regret-arena-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    finally:
        _senders.remove(player)


def read_into_pieces(folder: Path, choices: Choices) -> Imported:
    """In a worker: read the file, and leave its rounds' pieces in the folder."""
    reading, body = Reading(choices), None
    try:
        table = table_in(body := read_body((folder / UPLOAD).read_bytes(), reading), reading)
        imported = Imported(reading, False, outline_of(table), table.rounds)
        for number, piece in enumerate(packed(table, imported.outline)):
            (folder / str(number)).write_bytes(piece)
    except Refusal as refusal:
        reading.complaint = getattr(refusal, "cause", str(refusal))
        imported = Imported(reading, isinstance(refusal, Ambiguity))
    if body:
        keep_what_is_shown(reading, body)
    return imported


def keep_what_is_shown(reading: Reading, body: Grid) -> None:
    """Cut the reading down to the rows and columns that the page has room for."""
    reading.rows = rows_to_show(body.numbers, reading.rows, reading.choices.rows, every=False)
    rows = [body.cells(row) for row in body.numbers.searchsorted([*reading.rows])]
    for index, column in enumerate(reading.columns):
        column.name = column.name[: LONGEST_NAME + 1]
        column.cells = [clipped(row[index], 24) if index < len(row) else "" for row in rows]
    del reading.columns[MOST_COLUMNS - LAST_COLUMNS : -LAST_COLUMNS]
