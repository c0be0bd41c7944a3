"""Slows down anyone who tries room codes at random. A class's typos come nowhere near it."""

from threading import Lock

from cachetools import TTLCache, cached
from flask import Flask, Response, abort, request, session

from webapp.people import instructor, staff
from webapp.people.browser import origin
from webapp.rooms.api import player_with
from webapp.storage import rooms
from webapp.storage.errors import Missing
from webapp.web.database import store

MOST_MISSES, WINDOW_SECONDS = 3000, 600
# The blueprints in which a stranger can name a room.
PUBLIC = ("phone", "api", "reports", "friends")


def install(app: Flask) -> None:
    misses = TTLCache[str, set[str]](100_000, WINDOW_SECONDS)

    @cached(misses, key=origin, lock=Lock())
    def tried() -> set[str]:
        """The caller's different wrong codes. A tab left on a deleted room counts once."""
        return set()

    @app.before_request
    def turn_away() -> None:
        if request.blueprint in PUBLIC and len(tried()) >= MOST_MISSES and not has_a_seat():
            abort(
                429, "Too many wrong codes have come from this network. Try again in ten minutes."
            )

    @app.after_request
    def count(response: Response) -> Response:
        if response.status_code == 404 and request.blueprint in PUBLIC:
            tried().add((request.view_args or request.form).get("code", "")[:100])
        return response


def has_a_seat() -> bool:
    """Whether the caller is seated in the room, or is staff. They play on whatever others try."""
    token = request.authorization and request.authorization.token
    code = (request.view_args or {}).get("code", "")
    with store().read() as db:
        try:
            player = player_with(db, code, token) if token else session.get("player", "")
            seated = rooms.situation(db, code, player).student
        except Missing:  # a 404 would tell a scanner which codes are real
            seated = None
        teaching = instructor.is_key(db, token) if token else bool(staff.current(db).highest)
        return bool(seated) or teaching
