"""/healthz: whether a student's move could be saved now."""

import secrets
import threading
import time
from concurrent.futures import Future
from contextlib import suppress

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from webapp.storage import Store, schema, space
from webapp.web.lanes import in_lane

SECONDS = 2  # that a trial may take, and that its result is used for
TRIAL_BYTES = 16_000  # more than a move, so that it needs new pages when a move would


class Health:
    """Tries a real write, which alone finds every fault. All callers share one trial."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._trial: Future[bool] | None = None
        self._until = 0.0

    @in_lane("health")
    def answer(self) -> tuple[str, int]:
        with self._lock:
            if not self._trial or (self._trial.done() and time.monotonic() >= self._until):
                self._trial = self._store.submit(self._has_room)
                self._until = time.monotonic() + SECONDS
            trial, left = self._trial, self._until - time.monotonic()
        with suppress(SQLAlchemyError, TimeoutError):
            if trial.result(left):
                return "ok", 200
        return "Nothing can be saved: the database is out of reach, full or read-only.", 503

    def _has_room(self, db: Connection) -> bool:
        filler = secrets.token_hex(TRIAL_BYTES // 2)
        db.execute(schema.secrets.insert(), {"name": "health", "value": filler})
        db.execute(schema.secrets.delete().filter_by(name="health"))
        return self._store.backend.size(db) <= space.CLASSES_LIMIT
