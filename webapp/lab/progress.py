"""Measures how far a report has come, and gives up early on work that cannot finish in time."""

import time
from collections.abc import Callable
from typing import TypeVar

from game import Learner, Refusal
from game.simulation import Progress
from webapp.jobs.workers import tell

Answer = TypeVar("Answer")


class Meter:
    """Measures work that comes in steps, such as one for each learner, each with its own units."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.deadline = seconds, time.monotonic() + seconds
        self.steps = self.begun = 0
        self.excuses: list[str] = []

    def step(self, doing: str, units: int) -> Progress:
        """Begin a step. Its callback raises TimeoutError if this pace would miss the deadline."""
        before, started = self.begun, time.monotonic()
        self.begun += 1

        def progress(done: int) -> None:
            now = time.monotonic()
            # The first moments say little about the pace.
            settled = now - started > self.seconds / 40 and done > 0
            left = (now - started) * (units - done) / done if settled else 0
            last = done == units and self.begun == self.steps
            if now + 0.75 * left > self.deadline and not last:
                raise TimeoutError
            tell(min(1, (before + done / units) / self.steps), doing)

        return progress

    def in_turn(
        self, learners: list[Learner], work: Callable[[Learner, Progress], Answer], units: int
    ) -> list[Answer]:
        """Each learner's answer. One that cannot play leaves its reason in `excuses` instead."""
        self.steps += len(learners)
        answers = []
        for learner in learners:
            try:
                answers.append(work(learner, self.step(learner.title, units)))
            except Refusal as reason:
                self.excuses.append(str(reason))
        return answers
