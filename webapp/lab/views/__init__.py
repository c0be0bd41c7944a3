"""The lab's five views. Everything here runs in a worker."""

from typing import NamedTuple

from webapp.lab.figures import Section
from webapp.lab.settings import LabSettings
from webapp.lab.sources import loaded
from webapp.lab.views import luck, regret, sweep, tournament, weights

MODULES = {
    "regret": regret,
    "weights": weights,
    "sweep": sweep,
    "luck": luck,
    "tournament": tournament,
}


class LabReport(NamedTuple):
    sections: list[Section]
    excuses: list[str]  # why a learner is missing


def answer(settings: LabSettings, database: str, seconds: float) -> LabReport:
    """The report on this set-up. Raises TimeoutError if it would take more than `seconds`."""
    lab = loaded(settings, database, seconds)
    return LabReport([*MODULES[settings.view].sections(lab)], lab.excuses)
