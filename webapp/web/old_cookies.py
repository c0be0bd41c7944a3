"""Moves into the database what cookies held before version 0.6. No migration can reach them."""

from flask import request, session
from sqlalchemy import Connection

from webapp.people import progress
from webapp.people.browser import COOKIE_VERSION
from webapp.people.merging import merge
from webapp.storage.people import DEVICES, PEOPLE
from webapp.storage.rows import On
from webapp.web.caller import current_person, is_staff
from webapp.web.database import store


def upgrade() -> None:
    """Before a request, store what an old cookie holds and take it out of the cookie."""
    if request.endpoint == "static" or "version" in session or "player" not in session:
        return
    if "visitor" in session:  # then `player` is a token that all of a student's devices share
        store().write(copy_sign_ins, session["player"], session["visitor"])
        session["player"] = session.pop("visitor")
    is_visitor = "member" not in session and not is_staff()
    if is_visitor and (student := store().write(claim_visitor, session["player"])):
        session["member"] = student
    if "path-bets" in session or "path-at" in session:
        bookmark = {progress.BOOKMARK: session["path-at"]} if "path-at" in session else {}
        store().write(progress.reach, current_person(), session.get("path-bets", {}) | bookmark)
        session.pop("path-bets", None)
        session.pop("path-at", None)
    session["version"] = COOKIE_VERSION


def claim_visitor(db: Connection, device: str) -> str | None:
    """Give what was played alone to the student of the browser's homework, and return their id.

    A browser that has homework under two names is shared, so nobody gets it.
    """
    students = PEOPLE.all(db, id=On(device), role="student", dropped=False)
    if len({each.name_key for each in students}) != 1:
        return None
    latest = max(students, key=lambda each: each.joined)
    merge(db, latest, device)
    return latest.id


def copy_sign_ins(db: Connection, shared: str, device: str) -> None:
    for each in DEVICES.all(db, device=shared):
        DEVICES.put(db, each._replace(device=device))
