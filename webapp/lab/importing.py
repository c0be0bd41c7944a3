"""Turns an upload into a stored table. The bulk goes by way of files, never as one object."""

import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import TypeAdapter
from werkzeug.datastructures import FileStorage

from game import Refusal
from webapp import jobs
from webapp.drawing.words import clipped
from webapp.lab.reader.choices import Choices
from webapp.lab.reader.reading import Ambiguity, Reading
from webapp.lab.reader.steps import read_body, table_in
from webapp.people import staff
from webapp.spreadsheets.row_choices import rows_to_show
from webapp.spreadsheets.table_rounds import TableForm
from webapp.storage import tables
from webapp.storage.keys import new_token
from webapp.storage.schema import TableRow
from webapp.storage.table_pieces import LONGEST_NAME, TableOutline, outline_of, packed
from webapp.web import quotas
from webapp.web.database import store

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


def import_table(
    entry: TableRow,
    choices: Choices,
    upload: FileStorage | None,
    despite_faults: bool = False,
) -> Reading | None:
    """Read and store an upload, or with none read the entry's own file again.

    If that gives no table, its reading is returned. But an upload that raises a question is kept,
    so that it can be answered.
    """
    with work_folder(entry.player) as folder:
        with (path := folder / UPLOAD).open("wb") as file, store().read() as db:
            if upload is None:
                file.writelines(map(zlib.decompress, tables.file_pieces(db, entry)))
            else:
                upload.save(file)
        queue = SMALL if path.stat().st_size <= SMALL_BYTES else LARGE
        job = jobs.start(queue, read_into_pieces, folder, choices)
        with path.open("rb") as file:  # zlib leaves Python free meanwhile
            for number, piece in enumerate(iter(lambda: file.read(FILE_PIECE), b""), 1):
                (folder / str(-number)).write_bytes(zlib.compress(piece, 1))
        reading, asks, outline, rounds = jobs.answer_of(job, TOO_MUCH)
        if not rounds and (upload is None or not (asks or (despite_faults and reading.columns))):
            return reading
        path.unlink()
        text = READING.dump_json(reading).decode()
        size = sum(each.stat().st_size for each in folder.iterdir()) + len(
            f"{text}{outline}".encode()
        )
        stored = entry._replace(
            token=new_token(),
            rounds=rounds,
            experts=len(outline.experts),
            size=size,
            created=time.time(),
            outline=outline,
            reading=text,
        )
        with store().read() as db:
            tables.require_room(db, stored)  # a table that is refused costs nothing
            teaching = staff.current(db).highest
        if not teaching:  # students may share their instructor's address
            quotas.charge_upload(max(0, size - entry.size))
        pieces = ((int(each.name), each.read_bytes()) for each in folder.iterdir())
        tables.save(store(), stored, pieces, entry.token)
    return None


def blank_entry(player: str, title: str) -> TableRow:
    return TableRow("", player, title, 0, 0, 0, 0, False, NO_ROUNDS, new_token(), None)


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


def read_into_pieces(folder: Path, choices: Choices) -> tuple[Reading, bool, TableOutline, int]:
    """In a worker: read the file, and leave its rounds' pieces in the folder.

    Returns as much of the reading as the page has room for, whether it ended in a question, and
    the table's outline and rounds.
    """
    reading, body, asks, outline, rounds = Reading(choices), None, False, NO_ROUNDS, 0
    try:
        table = table_in(body := read_body((folder / UPLOAD).read_bytes(), reading), reading)
        outline, rounds = outline_of(table), table.rounds
        for number, piece in enumerate(packed(table, outline)):
            (folder / str(number)).write_bytes(piece)
    except Refusal as refusal:
        reading.complaint = getattr(refusal, "cause", str(refusal))
        asks = isinstance(refusal, Ambiguity)
    if body:
        del reading.columns[MOST_COLUMNS - LAST_COLUMNS : -LAST_COLUMNS]
        reading.rows = rows_to_show(body.numbers, reading.rows, choices.rows, every=False)
        rows = [
            dict(enumerate(body.cells(row))) for row in body.numbers.searchsorted([*reading.rows])
        ]
        for column in reading.columns:
            column.name = column.name[: LONGEST_NAME + 1]
            column.cells = [clipped(row.get(column.index, ""), 24) for row in rows]
    return reading, asks, outline, rounds
