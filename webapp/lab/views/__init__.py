"""The lab's five answers. Everything here runs in a worker."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from game import FixedShare, Learner, Refusal, best_switching
from game.simulation import Progress
from game.simulation.result import excess
from game.vocabulary import Vector
from webapp.lab.every_round import learner_columns, require_size, write_rounds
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


def write_every_round(settings: Settings, database: str, seconds: float, path: Path) -> None:
    source, meter = loaded(settings, database), Meter(seconds)
    learners, _ = regret.line_up(source)
    require_size(source.rounds, len(source.experts), len(settings.learner))

    def columns_of(learner: Learner, progress: Progress) -> dict[str, Vector]:
        result, costs = source.play(learner, progress, points=source.rounds)
        columns = {} if source.costs is None else {"best expert: cost": result.best_curve}
        if source.as_played is not None:
            columns["as played: regret"] = excess(source.as_played, result.best_curve)
        if isinstance(learner, FixedShare):
            with suppress(Refusal):  # as the page says
                columns["best sequence: cost"] = best_switching(costs, settings.switches).curve
        return columns | learner_columns(learner, result, source.experts, source.table)

    parts = meter.in_turn(learners, columns_of, source.rounds)
    with path.open("w", encoding="utf-8", newline="") as file:
        write_rounds(file, source.table, {key: part[key] for part in parts for key in part})


def answer(settings: Settings, database: str, seconds: float, note: Path | None = None) -> Report:
    """Raises TooLong if it would take more than that many seconds. Progress goes to `note`."""
    try:
        source = loaded(settings, database)
    except Refusal as refusal:
        return Report(failure=str(refusal))
    return ANSWERS[settings.view](source, Meter(seconds, note))
