"""Slows down anyone who tries room codes at random. A class's typos come nowhere near it."""

import time
from collections import defaultdict

from flask import Flask, Response, abort, request, session

from webapp import instructor
from webapp.api import player_of
from webapp.storage import schema, store

MOST_MISSES, WINDOW_SECONDS = 3000, 600
PUBLIC = ("phone", "api", "reports")  # the blueprints in which a stranger can name a room


class Misses:
    """The different wrong codes from each address. A tab left on a deleted room counts once."""

    def __init__(self) -> None:
        self._window, self._codes = 0, defaultdict[str | None, set[str]](set)

    @property
    def of_caller(self) -> set[str]:
        if self._window != (window := int(time.monotonic() // WINDOW_SECONDS)):
            self._window, self._codes = window, defaultdict(set)
        return self._codes[request.remote_addr]


def install(app: Flask) -> None:
    misses = Misses()

    @app.before_request
    def turn_away() -> None:
        if (
            request.blueprint in PUBLIC
            and len(misses.of_caller) >= MOST_MISSES
            and not has_a_seat()
        ):
            abort(
                429, "Too many wrong codes have come from this network. Try again in ten minutes."
            )

    @app.after_request
    def count(response: Response) -> Response:
        if response.status_code == 404 and request.blueprint in PUBLIC:
            misses.of_caller.add((request.view_args or request.form).get("code", "")[:100])
        return response


def has_a_seat() -> bool:
    """Those already in the room play on, whatever their neighbours get up to."""
    token = request.authorization and request.authorization.token
    player = player_of(token) if token else session.get("player", "")
    code = (request.view_args or {}).get("code", "")
    with store().read() as db:
        seated = schema.count(db, schema.students, room=code, player=player)
        teaching = instructor.is_key(db, token) if token else instructor.is_signed_in(db)
        return bool(seated) or teaching
