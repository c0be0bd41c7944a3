"""From an uploaded file to a stored table. The bulk goes by way of files, never as one object."""

import threading
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from werkzeug.datastructures import FileStorage

from game import Refusal
from webapp import jobs
from webapp.drawing.words import clipped
from webapp.people import staff
from webapp.spreadsheets import Form, read_table
from webapp.spreadsheets.packing import LONGEST_NAME, Outline, outline_of, packed
from webapp.spreadsheets.reading import Choices, Question, Reading
from webapp.storage import Store, tables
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
SHOWN_ROWS, FIRST_COLUMNS, LAST_COLUMNS = 4, 150, 50  # that the page shows
NO_ROUNDS = Outline((), Form.COSTS, (), 0, 0, (), 1)

_senders: set[str] = set()
_lock = threading.Lock()


class Unread(Refusal):
    """Nothing was stored. It carries what had been understood by then."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading.complaint)
        self.reading = reading


class Imported(NamedTuple):
    reading: Reading
    asks: bool = False  # its complaint is a question, which a choice answers
    outline: Outline = NO_ROUNDS
    rounds: int = 0


def import_table(
    store: Store, upload: FileStorage, player: str, title: str, despite_faults: bool
) -> tables.Stored:
    """A file that raises a question is kept, so that the question can be answered."""
    with work_folder(player) as folder:
        upload.save(folder / UPLOAD)
        split = split_by_worker(folder, Choices())
        if not (split.rounds or split.asks or (despite_faults and split.reading.columns)):
            raise Unread(split.reading)
        return keep(store, folder, split, tables.Stored(player, title, 0, 0, 0))


def read_again(store: Store, old: tables.Stored, choices: Choices) -> None:
    """Unless these choices give a table, the stored one stays as it is."""
    with work_folder(old.player) as folder:
        with store.read() as db:
            for number, piece in tables.file_pieces(db, old):
                (folder / str(number)).write_bytes(piece)
        split = split_by_worker(folder, choices)
        if not split.rounds:
            raise Unread(split.reading)
        keep(store, folder, split, tables.Stored(old.player, old.title, 0, 0, 0, old.link), old)


def split_by_worker(folder: Path, choices: Choices) -> Imported:
    queue = SMALL if size_of(folder) <= SMALL_BYTES else LARGE
    return jobs.answer_of(jobs.start(queue, split_into_pieces, folder, choices), TOO_MUCH)


def keep(
    store: Store,
    folder: Path,
    split: Imported,
    entry: tables.Stored,
    old: tables.Stored | None = None,
) -> tables.Stored:
    """The instructor pays nothing, since students at the same address could use up the quota."""
    size = size_of(folder) + len(repr(split).encode())
    stored = replace(entry, rounds=split.rounds, experts=len(split.outline.experts), size=size)
    with store.read() as db:
        tables.require_room(db, stored)  # a table that is refused costs nothing
        teaching = staff.current(db).highest
    if not teaching:
        quotas.charge_upload(max(0, size - (old.size if old else 0)))
    pieces = ((int(path.name), path.read_bytes()) for path in folder.iterdir())
    tables.save(store, stored, split.outline, pieces, split.reading, old)
    return stored


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


@contextmanager
def work_folder(player: str) -> Iterator[Path]:
    """One at a time, so that one browser cannot fill the workers' queues."""
    with _lock:
        if player in _senders:
            raise Refusal("Your last table is still being read. Send this one when it is done.")
        _senders.add(player)
    try:
        with TemporaryDirectory(prefix="regret-arena-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    finally:
        _senders.remove(player)


def split_into_pieces(folder: Path, choices: Choices) -> Imported:
    """In a worker. It leaves the pieces of the file and of its rounds, named by their numbers."""
    reading, upload = Reading(choices), folder / UPLOAD
    with ThreadPoolExecutor(1) as beside:  # zlib leaves Python free to read meanwhile
        if upload.exists():
            data = upload.read_bytes()
            upload.unlink()
            packing = beside.submit(pack_file, data, folder)
        else:
            paths = sorted(folder.iterdir(), key=lambda path: -int(path.name))
            data, packing = b"".join(zlib.decompress(path.read_bytes()) for path in paths), None
        try:
            table = read_table(data, reading)
            split = Imported(reading, outline=outline_of(table), rounds=table.rounds)
            for number, piece in enumerate(packed(table, split.outline)):
                (folder / str(number)).write_bytes(piece)
        except Refusal as refusal:
            reading.complaint = refusal.cause if isinstance(refusal, Question) else str(refusal)
            split = Imported(reading, asks=isinstance(refusal, Question))
        if packing:
            packing.result()
    reading.columns = [
        *reading.columns[:FIRST_COLUMNS],
        *reading.columns[FIRST_COLUMNS:][-LAST_COLUMNS:],
    ]
    for column in reading.columns:
        column.name = column.name[: LONGEST_NAME + 1]
        column.cells = [clipped(cell, 24) for cell in column.cells[:SHOWN_ROWS]]
    return split


def pack_file(data: bytes, folder: Path) -> None:
    for number, start in enumerate(range(0, len(data), FILE_PIECE), 1):
        (folder / str(-number)).write_bytes(zlib.compress(data[start : start + FILE_PIECE], 1))
