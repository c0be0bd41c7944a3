"""Turns an upload into a stored table. The bulk goes by way of files, never as one object."""

import threading
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import Connection
from werkzeug.datastructures import FileStorage

from game import Refusal
from webapp import jobs
from webapp.drawing.words import clipped
from webapp.lab.reader.reading import Ambiguity, Choices, Reading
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
FIRST_COLUMNS, LAST_COLUMNS = 150, 50  # that the page shows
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
    store: Store, upload: FileStorage, player: str, title: str, despite_faults: bool
) -> tables.Stored:
    """Read and store a file. One that raises a question is kept, so that it can be answered."""
    with work_folder(player) as folder:
        upload.save(folder / UPLOAD)
        imported = read_by_worker(folder, Choices())
        if not (imported.rounds or imported.asks or (despite_faults and imported.reading.columns)):
            raise Unread(imported.reading)
        return keep(store, folder, imported, tables.Stored(player, title, 0, 0, 0))


def reading_of(db: Connection, stored: tables.Stored) -> Reading | None:
    text = tables.reading(db, stored)
    return READING.validate_json(text) if text else None


def read_again(store: Store, old: tables.Stored, choices: Choices) -> None:
    """Read the stored file with new choices. Unless they give a table, nothing changes."""
    with work_folder(old.player) as folder:
        with store.read() as db:
            for number, piece in tables.file_pieces(db, old):
                (folder / str(number)).write_bytes(piece)
        imported = read_by_worker(folder, choices)
        if not imported.rounds:
            raise Unread(imported.reading)
        keep(store, folder, imported, tables.Stored(old.player, old.title, 0, 0, 0, old.link), old)


def read_by_worker(folder: Path, choices: Choices) -> Imported:
    queue = SMALL if size_of(folder) <= SMALL_BYTES else LARGE
    return jobs.answer_of(jobs.start(queue, read_into_pieces, folder, choices), TOO_MUCH)


def keep(
    store: Store,
    folder: Path,
    imported: Imported,
    entry: tables.Stored,
    old: tables.Stored | None = None,
) -> tables.Stored:
    """Store the pieces. An instructor is not charged, as students may share the same address."""
    size = size_of(folder) + len(repr(imported).encode())
    stored = replace(
        entry, rounds=imported.rounds, experts=len(imported.outline.experts), size=size
    )
    with store.read() as db:
        tables.require_room(db, stored)  # a table that is refused costs nothing
        teaching = staff.current(db).highest
    if not teaching:
        quotas.charge_upload(max(0, size - (old.size if old else 0)))
    pieces = ((int(path.name), path.read_bytes()) for path in folder.iterdir())
    tables.save(
        store, stored, imported.outline, pieces, READING.dump_json(imported.reading).decode(), old
    )
    return stored


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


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
    """In a worker: read the file, and leave its pieces and its rounds' pieces in the folder."""
    reading, upload, body = Reading(choices), folder / UPLOAD, None
    with ThreadPoolExecutor(1) as beside:  # zlib leaves Python free to read meanwhile
        if upload.exists():
            data = upload.read_bytes()
            upload.unlink()
            packing = beside.submit(pack_file, data, folder)
        else:
            paths = sorted(folder.iterdir(), key=lambda path: -int(path.name))
            data = b"".join(zlib.decompress(path.read_bytes()) for path in paths)
            packing = None
        try:
            table = table_in(body := read_body(data, reading), reading)
            imported = Imported(reading, outline=outline_of(table), rounds=table.rounds)
            for number, piece in enumerate(packed(table, imported.outline)):
                (folder / str(number)).write_bytes(piece)
        except Refusal as refusal:
            reading.complaint = refusal.cause if isinstance(refusal, Ambiguity) else str(refusal)
            imported = Imported(reading, asks=isinstance(refusal, Ambiguity))
        if packing:
            packing.result()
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
    del reading.columns[FIRST_COLUMNS:-LAST_COLUMNS]


def pack_file(data: bytes, folder: Path) -> None:
    for number, start in enumerate(range(0, len(data), FILE_PIECE), 1):
        (folder / str(-number)).write_bytes(zlib.compress(data[start : start + FILE_PIECE], 1))
