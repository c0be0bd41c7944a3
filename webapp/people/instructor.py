"""The instructor's key. Holding it is the only proof: a proxy comes from loopback too."""

import hmac
import os

from flask import Flask, current_app
from sqlalchemy import Connection

from game import Refusal
from webapp.storage.backend import ANYTHING
from webapp.storage.courses import PAIRINGS
from webapp.storage.kept_secrets import forget_secret, kept_secret, read_secret
from webapp.storage.writer import announce

VARIABLE, SHORTEST = "REGRET_ARENA_KEY", 16


def install(app: Flask) -> None:
    given = app.config[VARIABLE] = os.environ.get(VARIABLE)
    if given is not None and len(given) < SHORTEST:
        raise Refusal(f"{VARIABLE} must have {SHORTEST} characters or more.")
    app.extensions["store"].write(kept_key)


def kept_key(db: Connection) -> str:
    return os.environ.get(VARIABLE) or kept_secret(db, "instructor")


def replace_key(db: Connection) -> str:
    """A write job: make a new key. Open consoles and projectors are redrawn, and so signed out."""
    if os.environ.get(VARIABLE):
        raise Refusal(f"{VARIABLE} sets the key. Change it there, and restart the server.")
    forget_secret(db, "instructor")
    PAIRINGS.delete(db, member="")
    announce(db, ANYTHING)
    return kept_key(db)


def current_key(db: Connection) -> str:
    return str(current_app.config[VARIABLE] or read_secret(db, "instructor"))


def proof_of(db: Connection, key: str, player: str) -> str:
    """What a cookie holds in place of the key. Signing out or replacing the key makes it void."""
    salted = key + (read_secret(db, f"sign-out {player}") or "")
    return hmac.new(str(current_app.secret_key).encode(), salted.encode(), "sha256").hexdigest()


def is_key(db: Connection, key: str) -> bool:
    return hmac.compare_digest(key.encode(errors="replace"), current_key(db).encode())
