"""Moves into the database what cookies held before version 0.6. No migration can reach them."""

from flask import request, session
from sqlalchemy import Connection

from webapp.people import progress
from webapp.storage.people import DEVICES
from webapp.web.caller import current_person
from webapp.web.database import store


def upgrade() -> None:
    """Before a request, store what an old cookie holds and take it out of the cookie."""
    if request.endpoint == "static":
        return
    if "visitor" in session:  # then `player` is a token that all of a student's devices share
        store().write(copy_sign_ins, session["player"], session["visitor"])
        session["player"] = session.pop("visitor")
    if "path-bets" in session or "path-at" in session:
        bookmark = {progress.BOOKMARK: session["path-at"]} if "path-at" in session else {}
        store().write(progress.reach, current_person(), session.get("path-bets", {}) | bookmark)
        session.pop("path-bets", None)
        session.pop("path-at", None)


def copy_sign_ins(db: Connection, shared: str, device: str) -> None:
    for each in DEVICES.all(db, device=shared):
        DEVICES.put(db, each._replace(device=device))
