"""Refuses writes once the database is too large, and those of visitors first."""

from flask import abort, request

from webapp.storage import attempts, games
from webapp.storage.space import CLASSES_LIMIT, VISITORS_LIMIT, VISITORS_VENUES, size_now
from webapp.web.database import store

CLASS_BLUEPRINTS = ("phone", "api", "homework", "me", "lti", "pairing")
FULL = "This server has run out of room, so nothing new can be saved. Please tell whoever runs it."


def refuse_when_full() -> None:
    if request.method != "POST" or not request.endpoint:
        return
    size = size_now(store())
    if size > VISITORS_LIMIT and size > limit_for_request():
        abort(503, FULL)


def limit_for_request() -> float:
    if request.path.startswith(("/teach", "/sign-")) or request.path.endswith("/delete"):
        return float("inf")
    named = request.view_args or {}
    if request.blueprint in ("games", "exercises"):
        find = games.by_id if "game_id" in named else attempts.by_id
        with store().read() as db:
            work = find(db, named.get("game_id") or named["attempt_id"])
        return CLASSES_LIMIT if work and work.venue not in VISITORS_VENUES else VISITORS_LIMIT
    return CLASSES_LIMIT if request.blueprints[-1] in CLASS_BLUEPRINTS else VISITORS_LIMIT
