"""Sends the file of every round, which a worker writes. It may be far too large for memory."""

import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response
from werkzeug.wsgi import FileWrapper

from game import FixedShare, Refusal, best_switching
from game.simulation.result import excess
from webapp import jobs
from webapp.lab.every_round import learner_columns, require_size, write_rounds
from webapp.lab.reporting import DEADLINE, QUICK_CELLS, TOO_MUCH, database_url
from webapp.lab.settings import LabSettings
from webapp.lab.sources import SourceSummary, loaded
from webapp.web.downloads import attachment

SMALL = jobs.Queue("small downloads", DEADLINE, 4)
LARGE = jobs.Queue("large downloads", DEADLINE, 2)
CHUNK = 2**20
_on_disk = threading.BoundedSemaphore(4)  # files of more than one chunk that are being sent


def every_round(name: str, settings: LabSettings, source: SourceSummary) -> Response:
    queue = SMALL if source.cells * len(settings.learner) <= QUICK_CELLS else LARGE
    with ExitStack() as held:
        folder = TemporaryDirectory(prefix="regret-arena-", ignore_cleanup_errors=True)
        path = Path(held.enter_context(folder), "rounds.csv")
        jobs.answer_of(jobs.start(queue, write_file, settings, database_url(), path), TOO_MUCH)
        if (size := path.stat().st_size) > CHUNK:
            if not _on_disk.acquire(blocking=False):
                raise Refusal("The server is sending other large files. Try again in a moment.")
            held.callback(_on_disk.release)
        file = held.enter_context(path.open("rb"))
        response = attachment(name, FileWrapper(file, CHUNK), "text/csv")
        response.content_length = size
        response.call_on_close(held.pop_all().close)
        return response


def write_file(settings: LabSettings, database: str, path: Path) -> None:
    """In a worker: play each learner again, keeping every round."""
    lab, columns = loaded(settings, database, DEADLINE), {}
    require_size(lab.rounds, len(lab.experts), len(lab.learners))
    lab.add_adahedge()
    for learner in lab.learners:
        with lab.turn(learner):
            result, costs = lab.play(learner, points=lab.rounds)
            if lab.costs is not None:
                columns["best expert: cost"] = result.best_curve
            if lab.as_played is not None:
                columns["as played: regret"] = excess(lab.as_played, result.best_curve)
            if isinstance(learner, FixedShare):
                with suppress(Refusal):  # as the page says
                    columns["best sequence: cost"] = best_switching(costs, settings.switches).curve
            columns |= learner_columns(learner, result, lab.experts, lab.table)
    write_rounds(path, lab.table, columns)
