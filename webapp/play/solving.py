"""Runs the solver: in the request if it is sure to be quick, and otherwise in a worker."""

import math
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import NamedTuple, TypeVar

from flask import has_request_context

from game import Refusal, solver
from game.levels import LEVELS
from game.records import Setup
from webapp import jobs
from webapp.people.browser import origin

Answer = TypeVar("Answer")

# The solver gives up by counting steps, long before this. It is for a starved or stuck worker.
DEADLINE = 15
TOO_LONG = "That took too long to work out. Try again in a moment."
QUICK_ROUNDS = 200  # with no search, going over so many rounds takes a few hundredths of a second

_built_in = {level.setup for level in LEVELS.values()}


class Par(NamedTuple):
    value: float | None = None
    excuse: str | None = None  # why it is not known, with the guarantee in its place

    @property
    def pending(self) -> bool:
        return self.value is None and self.excuse is None

    @property
    def is_endless(self) -> bool:
        return self.value == math.inf


def count_as_built_in(setups: Iterable[Setup]) -> None:
    """Have these solved in the request, because they are as quick as the levels are."""
    _built_in.update(setups)


def par_of(setup: Setup) -> Par | None:
    """Par, or None if the game has none. It never waits: ask again while it is pending."""
    if not solver.has_par(setup):
        return None
    if setup in _built_in:
        return built_in_par(setup)
    if not solver.needs_search(setup):
        return found_par(setup)
    try:
        future = jobs.start_once(setup, own_queue(), found_par, setup)
    except Refusal:  # the queue is full for now
        return Par()
    return future.result() if future.done() and not jobs.broke_off(future) else Par()


def found_par(setup: Setup) -> Par:
    try:
        return Par(solver.par(setup))
    except solver.TooHard as limit:
        return Par(excuse=str(limit))


built_in_par = cache(found_par)


def solved(job: Callable[..., Answer], setup: Setup, *args: object) -> Answer:
    """Run `job(setup, *args)`, in a worker unless it is quick. It may solve each round once."""
    if setup in _built_in or (setup.rounds <= QUICK_ROUNDS and not solver.needs_search(setup)):
        return job(setup, *args)
    return jobs.answer_of(jobs.start(own_queue(), job, setup, *args), TOO_LONG, DEADLINE)


def solved_once(job: Callable[..., Answer], *args: object, key: Hashable) -> Answer:
    """Run `job(*args)` in a worker, once for all who ask for that job with the same key."""
    return jobs.answer_of(jobs.start_once(key, own_queue(), job, *args), TOO_LONG, DEADLINE)


def own_queue() -> jobs.Queue:
    """The queue for the caller's address. Each has its own, so nobody can hold the solver."""
    return jobs.Queue("solver", DEADLINE, 14, owner=origin() if has_request_context() else "")
