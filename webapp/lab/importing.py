"""From an uploaded file to a stored table. The bulk goes by way of files, never as one object."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from werkzeug.datastructures import FileStorage

from game import Refusal
from webapp import jobs
from webapp.identity import instructor
from webapp.storage import Store, tables
from webapp.tables import read_table
from webapp.tables.packing import Outline, outline_of, packed
from webapp.web import quotas

DEADLINE = 60
# Small files have a queue of their own, so that they never wait behind a large one.
SMALL_BYTES = 1_000_000
SMALL, LARGE = jobs.Queue("small tables", DEADLINE, 8), jobs.Queue("large tables", DEADLINE, 4)

_senders: set[str] = set()
_lock = threading.Lock()


def import_table(store: Store, upload: FileStorage, player: str, title: str) -> tables.Stored:
    from pebble import ProcessExpired

    with (
        one_at_a_time(player),
        TemporaryDirectory(prefix="regret-arena-", ignore_cleanup_errors=True) as folder,
    ):
        upload.save(path := Path(folder, "upload"))
        queue = SMALL if path.stat().st_size <= SMALL_BYTES else LARGE
        try:
            outline, rounds, pieces = jobs.start(queue, split_into_pieces, path).result()
        except (TimeoutError, ProcessExpired, MemoryError):
            raise Refusal(
                f"That could not be read in {DEADLINE} seconds with the memory to hand. "
                "Try a smaller table, saved as CSV."
            ) from None
        size = sum(piece.stat().st_size for piece in pieces) + len(repr(outline).encode())
        stored = tables.Stored(player, title, rounds, len(outline.experts), size)
        charge_for(store, stored)
        tables.save(store, stored, outline, (piece.read_bytes() for piece in pieces))
    return stored


def charge_for(store: Store, stored: tables.Stored) -> None:
    """The instructor pays nothing, since students at the same address could use up the quota."""
    with store.read() as db:
        tables.require_room(db, stored)  # a table that is refused costs nothing
        teaching = instructor.is_signed_in(db)
    if not teaching:
        quotas.charge_upload(stored.size)


@contextmanager
def one_at_a_time(player: str) -> Iterator[None]:
    """So that one browser cannot fill the workers' queues."""
    with _lock:
        if player in _senders:
            raise Refusal("Your last table is still being read. Send this one when it is done.")
        _senders.add(player)
    try:
        yield
    finally:
        _senders.remove(player)


def split_into_pieces(path: Path) -> tuple[Outline, int, list[Path]]:
    """In a worker: read the file, and leave its pieces beside it."""
    table = read_table(path.read_bytes())
    outline, pieces = outline_of(table), []
    for number, piece in enumerate(packed(table, outline)):
        pieces.append(path.with_name(str(number)))
        pieces[-1].write_bytes(piece)
    return outline, table.rounds, pieces
