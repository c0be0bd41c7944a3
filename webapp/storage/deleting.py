"""Spreads a large delete over short write jobs, so that other people's moves go in between."""

import time
from collections.abc import Callable, Iterator
from typing import Concatenate, ParamSpec

import sqlalchemy as sa

Rest = ParamSpec("Rest")

PORTION_SECONDS = 0.035
UNFINISHED = object()  # a job's answer that has `Store.erase` run it again


def in_portions(
    steps: Callable[Concatenate[sa.Connection, Rest], Iterator[object]],
) -> Callable[Concatenate[sa.Connection, Rest], object]:
    """Make a job for `Store.erase` of a generator that yields after each small delete.

    Each portion begins the generator again, so it must look for what is left. A crash may come at
    any yield, so what is left must make sense by itself.
    """

    def portion(db: sa.Connection, /, *args: Rest.args, **named: Rest.kwargs) -> object:
        until = time.perf_counter() + PORTION_SECONDS
        is_cut = any(time.perf_counter() >= until for _ in steps(db, *args, **named))
        return UNFINISHED if is_cut else None

    return portion
