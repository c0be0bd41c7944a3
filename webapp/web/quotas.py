"""Shares out what visitors may store in a day, so that one of them cannot use up the server.

Anyone can get a new cookie, so an address has a quota too. A campus shares one address, so large
writes have a quota apart from moves, and using it up stops nobody's game.
"""

import threading
from typing import NamedTuple

from cachetools import TTLCache
from flask import abort

from game.records import Setup
from webapp.people.browser import current_device, origin
from webapp.storage import space
from webapp.web.database import store

MEGABYTE, DAY = 10**6, 24 * 3600


class Quota(NamedTuple):
    what: str
    browser: int
    address: int
    when_crowded: int  # for an address, once the database is large


MOVES = Quota("moves", 100 * MEGABYTE, 500 * MEGABYTE, 20 * MEGABYTE)
UPLOADS = Quota("tables and copies of games", 150 * MEGABYTE, 200 * MEGABYTE, 5 * MEGABYTE)

# A list, because setting a key again would begin its day again.
_spent = TTLCache[tuple[str, str], list[int]](maxsize=200_000, ttl=DAY)
_lock = threading.Lock()


def size_of_rounds(setup: Setup, rounds: int = 1) -> int:
    """About how many bytes these rounds take in the database."""
    return rounds * (600 + 50 * setup.experts)


def charge_moves(size: int, *, in_class: bool = False, player: str = "") -> None:
    """Count moves against the quotas.

    A class's address has none: its instructor can remove anyone.
    """
    _charge(MOVES, size, by_address=not in_class, player=player)


def charge_upload(size: int) -> None:
    _charge(UPLOADS, size, by_address=True)


def _charge(quota: Quota, size: int, *, by_address: bool, player: str = "") -> None:
    limits = {"browser": (player or current_device(), quota.browser)}
    if by_address:
        crowded = space.size_now(store()) > space.CROWDED
        limits["network"] = origin(), quota.when_crowded if crowded else quota.address
    with _lock:
        accounts = []
        for who, (name, limit) in limits.items():
            account = _spent.setdefault((quota.what, name), [0])
            accounts.append(account)
            if account[0] + size > limit:
                abort(
                    429,
                    f"This {who} may store {limit // MEGABYTE} MB of {quota.what} in a day, "
                    "and that would be more. Please try again tomorrow.",
                )
        for account in accounts:
            account[0] += size
