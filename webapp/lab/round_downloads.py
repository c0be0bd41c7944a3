"""Sends the file of every round, which a worker writes. It may be far too large for memory."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response

from game import Refusal
from webapp import jobs
from webapp.lab.progress import TooLong
from webapp.lab.reporting import DEADLINE, QUICK_CELLS, TOO_LONG, location
from webapp.lab.settings import Settings
from webapp.lab.sources import Origin
from webapp.lab.views import write_every_round
from webapp.web.database import store
from webapp.web.downloads import attachment

SMALL, LARGE = (
    jobs.Queue("small downloads", DEADLINE, 4),
    jobs.Queue("large downloads", DEADLINE, 2),
)
CHUNK = 2**20
_on_disk = threading.BoundedSemaphore(4)  # files of more than one chunk that are being sent


def every_round(name: str, settings: Settings, origin: Origin) -> Response:
    queue = SMALL if origin.cells * len(settings.learner) <= QUICK_CELLS else LARGE
    with ExitStack() as held:
        folder = TemporaryDirectory(prefix="regret-arena-", ignore_cleanup_errors=True)
        path = Path(held.enter_context(folder), "rounds.csv")
        try:
            jobs.start(
                queue, write_every_round, settings, location(store()), DEADLINE, path
            ).result()
        except (TooLong, OSError):  # a timeout and a dead worker are both OSErrors
            raise Refusal(TOO_LONG) from None
        if (size := path.stat().st_size) > CHUNK:
            if not _on_disk.acquire(blocking=False):
                raise Refusal("The server is sending other large files. Try again in a moment.")
            held.callback(_on_disk.release)
        file = held.enter_context(path.open("rb"))
        chunks: Iterator[bytes] = iter(lambda: file.read(CHUNK), b"")
        response = attachment(name, chunks, "text/csv")
        response.content_length = size
        response.call_on_close(held.pop_all().close)
        return response
