"""The loop that most answers share."""

from collections.abc import Callable
from typing import TypeVar

from game import Learner, Refusal
from game.simulation import Progress
from webapp.lab.progress import Meter
from webapp.storage.lab_reports import Report

Answer = TypeVar("Answer")


def in_turn(
    learners: list[Learner],
    work: Callable[[Learner, Progress], Answer],
    units: int,
    meter: Meter,
    report: Report,
) -> list[Answer]:
    """Each learner's answer. One that cannot play leaves its reason in the report instead."""
    meter.steps += len(learners)
    answers = []
    for learner in learners:
        try:
            answers.append(work(learner, meter.step(learner.title, units)))
        except Refusal as reason:
            report.excuses.append(str(reason))
    return answers
