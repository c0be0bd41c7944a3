"""How a worker tells how far it has come, and gives up early on work that cannot finish in time."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from game import Learner, Refusal
from game.simulation import Progress

Answer = TypeVar("Answer")

TELL_EVERY = 0.1  # seconds


class TooLong(Exception):
    """At the present pace the work would pass its deadline."""


class Meter:
    """Work comes in steps, such as one for each learner, and each step counts its own units."""

    def __init__(self, seconds: float, note: Path | None = None) -> None:
        self.seconds, self.note = seconds, note
        self.deadline, self.told = time.monotonic() + seconds, 0.0
        self.steps = self.begun = 0
        self.excuses: list[str] = []

    def step(self, doing: str, units: int) -> Progress:
        before, started = self.begun, time.monotonic()
        self.begun += 1

        def progress(done: int) -> None:
            now = time.monotonic()
            # The first moments say little about the pace.
            settled = now - started > self.seconds / 40 and done > 0
            left = (now - started) * (units - done) / done if settled else 0
            last = done == units and self.begun == self.steps
            if now + 0.75 * left > self.deadline and not last:
                raise TooLong
            if self.note and now - self.told > TELL_EVERY:
                self.told, share = now, min(1, (before + done / units) / self.steps)
                # This raises once the server has taken the folder away, which is how it cancels.
                self.note.write_text(f"{share} {doing}\n", encoding="utf-8")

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


def read_note(note: Path) -> dict[str, float | str]:
    """The share done and the step in hand, unless they are yet to be written or half written."""
    line = note.read_text(encoding="utf-8") if note.exists() else ""
    share, _, doing = line.partition(" ")
    return {"share": float(share), "doing": doing.strip()} if line.endswith("\n") else {}
