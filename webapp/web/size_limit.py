"""Refuses writes once the database is too large: visitors' first, then classes', never staff's."""

import math
from collections.abc import Callable

from flask import abort, current_app, request
from sqlalchemy import Connection

from webapp.storage.attempts import Attempt
from webapp.storage.games import Game
from webapp.storage.space import CLASSES_LIMIT, VISITORS_LIMIT, VISITORS_VENUES, size_now
from webapp.web.database import store
from webapp.web.marks import ViewMark

Limit = Callable[[], float]  # the size of database up to which the current request may write

FULL = "This server has run out of room, so nothing new can be saved. Please tell whoever runs it."

saves = ViewMark[Limit]("size_limit", lambda: VISITORS_LIMIT)


def always() -> float:
    return math.inf


def for_a_class() -> float:
    return CLASSES_LIMIT


def by_venue(find: Callable[[Connection, str], Game | Attempt | None]) -> Limit:
    """The limit for the game or attempt whose id is the address's one variable."""

    def limit() -> float:
        (work_id,) = (request.view_args or {}).values()
        work = store().fetch(find, work_id)
        return CLASSES_LIMIT if work and work.venue not in VISITORS_VENUES else VISITORS_LIMIT

    return limit


def refuse_when_full() -> None:
    is_crowded = request.method == "POST" and (size := size_now(store())) > VISITORS_LIMIT
    if is_crowded and size > saves.of(current_app, request.endpoint)():
        abort(503, FULL)
