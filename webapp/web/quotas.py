"""Shares out what visitors may store in a day, so that one of them cannot use up the server.

Anyone can get a new cookie, so an address has a quota too. A campus shares one address, so large
writes have a quota apart from moves, and using it up stops nobody's game.
"""

from collections import Counter
from functools import partial
from threading import Lock
from typing import NamedTuple

from cachetools import TTLCache, cached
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


@cached(TTLCache(200_000, DAY), lock=Lock())
def spent_by(name: str) -> Counter[Quota]:
    """The bytes that a browser or an address has stored, in the day since its first write."""
    return Counter()


def size_of_rounds(setup: Setup, rounds: int = 1) -> int:
    """About how many bytes these rounds take in the database."""
    return rounds * (600 + 50 * setup.experts)


def _charge(quota: Quota, size: int, *, in_class: bool = False, player: str = "") -> None:
    """Count bytes. A class's address has no quota, because its instructor can remove anyone."""
    accounts = [("browser", spent_by(player or current_device()), quota.browser)]
    if not in_class:
        limit = quota.when_crowded if space.size_now(store()) > space.CROWDED else quota.address
        accounts.append(("network", spent_by(origin()), limit))
    for who, spent, limit in accounts:
        if spent[quota] + size > limit:
            allowed = f"This {who} may store {limit // MEGABYTE} MB of {quota.what} in a day"
            abort(429, f"{allowed}, and that would be more. Please try again tomorrow.")
    for _, spent, _ in accounts:
        spent[quota] += size


charge_moves, charge_upload = partial(_charge, MOVES), partial(_charge, UPLOADS)
