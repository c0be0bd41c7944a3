"""/healthz: whether a student's move could be saved now."""

from concurrent.futures import Future
from contextlib import suppress
from secrets import token_hex
from time import monotonic

from flask import Flask
from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from webapp.storage import Store, space
from webapp.storage.schema import secrets
from webapp.web.lanes import in_lane

SECONDS = 2  # that a trial may take, and that its result is used for
TRIAL_BYTES = 16_000  # more than a move, so that it needs new pages when a move would


def install(app: Flask, store: Store) -> None:
    trial: Future[bool] | None = None
    until = 0.0

    def has_room(db: Connection) -> bool:
        """Try a real write, which alone finds every fault."""
        db.execute(secrets.insert(), {"name": "health", "value": token_hex(TRIAL_BYTES // 2)})
        db.execute(secrets.delete().filter_by(name="health"))
        return store.backend.size(db) <= space.CLASSES_LIMIT

    @app.get("/healthz")
    @in_lane("health")  # which has one thread, so all callers share one trial
    def health() -> tuple[str, int]:
        nonlocal trial, until
        if not trial or (trial.done() and monotonic() >= until):
            trial, until = store.submit(has_room), monotonic() + SECONDS
        with suppress(SQLAlchemyError, TimeoutError):
            if trial.result(until - monotonic()):
                return "ok", 200
        return "Nothing can be saved: the database is out of reach, full or read-only.", 503
