"""Spreads a large delete over short write jobs, so that other people's moves go in between."""

import time
from collections.abc import Callable, Iterator
from functools import wraps
from typing import ParamSpec

import sqlalchemy as sa

from webapp.storage.columns import Value
from webapp.storage.schema import Condition

Arguments = ParamSpec("Arguments")

PORTION_SECONDS = 0.005
FOUND_AT_ONCE = 50
UNFINISHED = object()  # a job's answer that has `Store.erase` run it again


def in_portions(steps: Callable[Arguments, Iterator[object]]) -> Callable[Arguments, object]:
    """Make a job for `Store.erase` of a generator that yields after each small delete.

    Each portion begins the generator again, so it must look for what is left. A crash may come at
    any yield, so what is left must make sense by itself.
    """

    @wraps(steps)
    def portion(*arguments: Arguments.args, **options: Arguments.kwargs) -> object:
        until = time.perf_counter() + PORTION_SECONDS
        for _ in steps(*arguments, **options):
            if time.perf_counter() >= until:
                return UNFINISHED
        return None

    return portion


def remaining(
    db: sa.Connection, column: sa.Column[Value], *conditions: Condition
) -> Iterator[Value]:
    """The column's value in one matching row after another. The caller must delete each row."""
    query = sa.select(column).where(*conditions).limit(FOUND_AT_ONCE)
    while found := db.scalars(query).all():
        yield from found
