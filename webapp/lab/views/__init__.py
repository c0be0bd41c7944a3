"""The lab's five views. Everything here runs in a worker."""

from webapp.lab.progress import Meter
from webapp.lab.reports import LabReport
from webapp.lab.settings import LabSettings
from webapp.lab.sources import loaded
from webapp.lab.views import luck, regret, sweep, tournament, weights

SECTIONS_OF = {
    "regret": regret.sections,
    "weights": weights.sections,
    "sweep": sweep.sections,
    "luck": luck.sections,
    "tournament": tournament.sections,
}


def answer(settings: LabSettings, database: str, seconds: float) -> LabReport:
    """The report on this set-up. Raises TimeoutError if it would take more than `seconds`."""
    source, meter = loaded(settings, database), Meter(seconds)
    return LabReport(SECTIONS_OF[settings.view](source, meter), meter.excuses)
