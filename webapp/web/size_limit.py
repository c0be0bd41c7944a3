"""Refuses writes once the database is too large: visitors' first, then classes', never staff's."""

import math
from collections.abc import Callable
from typing import TypeVar

from flask import abort, current_app, request
from sqlalchemy import Connection

from webapp.storage.attempts import Attempt
from webapp.storage.games import Game
from webapp.storage.space import CLASSES_LIMIT, VISITORS_LIMIT, VISITORS_VENUES, size_now
from webapp.web.database import store

Limit = Callable[[], float]  # the size of database up to which the current request may write
Place = TypeVar("Place")

FULL = "This server has run out of room, so nothing new can be saved. Please tell whoever runs it."


def saves(limit: Limit) -> Callable[[Place], Place]:
    """Declares the limit of a view, of a blueprint, or of every page behind a `before_request`."""

    def declared(place: Place) -> Place:
        vars(place)["size_limit"] = limit
        return place

    return declared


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


def limit_of(endpoint: str) -> float:
    """The nearest limit that is declared, or else a visitor's."""
    places: list[object] = [current_app.view_functions[endpoint]]
    for name in request.blueprints:
        places += [current_app.blueprints[name], *current_app.before_request_funcs.get(name, ())]
    limit: Limit | None = next(
        (each.size_limit for each in places if hasattr(each, "size_limit")), None
    )
    return limit() if limit else VISITORS_LIMIT


def refuse_when_full() -> None:
    if request.method != "POST" or not request.endpoint:
        return
    size = size_now(store())
    if size > VISITORS_LIMIT and size > limit_of(request.endpoint):
        abort(503, FULL)
