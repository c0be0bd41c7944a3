"""A set-up's rounds, which the learners play in turn in a worker."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from numpy.typing import ArrayLike

from game import AdaHedge, Learner, Refusal, Result, duel, simulate
from game.vocabulary import Vector
from webapp.jobs.workers import tell
from webapp.lab.figures import POINTS
from webapp.lab.findings import about_scale
from webapp.lab.settings import LabSettings
from webapp.spreadsheets.table_rounds import Table


@dataclass
class Experiment:
    settings: LabSettings
    seconds: float  # that it may take
    experts: tuple[str, ...]
    costs: Vector | None = None  # None if an adversary makes them up in answer to each learner
    outcomes: ArrayLike | None = None
    as_played: Vector | None = None  # a finished game's own running total
    table: Table | None = None  # if the rounds come from one

    def __post_init__(self) -> None:
        self.rounds = self.settings.rounds if self.costs is None else len(self.costs)
        self.learners, self.excuses = self.settings.learners(), list[str]()
        self.deadline, self.begun = time.monotonic() + self.seconds, 0

    def add_adahedge(self) -> list[str]:
        """Add AdaHedge to the learners if it is worth comparing, and return the reasons."""
        reasons = about_scale(self.table, self.learners) if self.table else []
        if reasons and AdaHedge.name not in self.settings.learner:
            self.learners.append(AdaHedge())
        return reasons

    @contextmanager
    def turn(self, learner: Learner, games: float = 1) -> Iterator[None]:
        """Measure one learner's work. If it cannot play, its reason is left in `excuses`."""
        self.doing, self.units, self.done = learner.title, games * self.rounds, 0
        self.started, self.begun = time.monotonic(), self.begun + 1
        try:
            yield
        except Refusal as reason:
            self.excuses.append(str(reason))

    def progress(self, rounds: int) -> None:
        """Tell how far this game has come. Raises TimeoutError if this pace would be too slow."""
        now, share = time.monotonic(), (self.done + rounds) / self.units
        self.done += rounds * (rounds == self.rounds)
        if 0 < share < 1:
            spent = now - self.started
            # The first moments say little about the pace.
            left = spent * (1 / share - 1) * (spent > self.seconds / 40)
            if now + 0.75 * left > self.deadline:
                raise TimeoutError
        tell((self.begun - 1 + min(1, share)) / len(self.learners), self.doing)

    def play(self, learner: Learner, points: int = POINTS) -> tuple[Result, Vector]:
        """Play a learner. Returns the result, and the costs that it met."""
        settings = self.settings
        if self.costs is None:
            return duel(
                learner, settings.source, **settings.game, points=points, progress=self.progress
            )[:2]
        result = simulate(
            learner,
            self.costs,
            outcomes=self.outcomes,
            errors=self.table.errors if self.table else None,
            seed=settings.seed,
            points=points,
            progress=self.progress,
        )
        return result, self.costs
