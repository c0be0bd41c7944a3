"""The lab's five answers. Everything here runs in a worker."""

from collections.abc import Callable
from pathlib import Path

from game import Refusal
from webapp.lab.progress import Meter
from webapp.lab.settings import Settings, View
from webapp.lab.sources import Source, loaded
from webapp.lab.views import luck, regret, sweep, tournament, weights
from webapp.storage.lab_reports import Report

ANSWERS: dict[View, Callable[[Source, Meter], Report]] = {
    "regret": regret.report,
    "weights": weights.report,
    "sweep": sweep.report,
    "luck": luck.report,
    "tournament": tournament.report,
}


def answer(settings: Settings, database: str, seconds: float, note: Path | None = None) -> Report:
    """Raises TooLong if it would take more than that many seconds. Progress goes to `note`."""
    try:
        source = loaded(settings, database)
    except Refusal as refusal:
        return Report(failure=str(refusal))
    return ANSWERS[settings.view](source, Meter(seconds, note))
