"""Deletes many things in short write jobs, so that other people's moves go in between."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from sqlalchemy import Connection

from webapp.storage.store import Store

Item = TypeVar("Item")

JOB_SECONDS = 0.005


def delete_each(
    store: Store,
    find: Callable[[Connection], Iterable[Item]],
    delete: Callable[[Connection, Item], object],
) -> int:
    """Delete all that `find` reads, and return how many that was.

    A crash may come between any two items, so each must be something that the rest can do
    without: a student with all of their games, or a game with all of its rounds.
    """
    with store.read() as db:
        left = deque(find(db))
    found = len(left)

    def delete_some(db: Connection) -> None:
        until = time.perf_counter() + JOB_SECONDS
        delete(db, left.popleft())
        while left and time.perf_counter() < until:
            delete(db, left.popleft())

    while left:
        store.write(delete_some)
    return found
