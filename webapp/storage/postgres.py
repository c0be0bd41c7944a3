"""PostgreSQL, which any number of server processes can share."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock

import psycopg
import sqlalchemy as sa

from webapp.storage.backend import ANYTHING, Backend
from webapp.storage.keys import new_token

CHANNEL = "regret_arena"
CONNECTIONS = 20  # four processes stay within PostgreSQL's default of 100
# A dead network or a frozen process must not hold the writers' lock for long.
OPTIONS = "-c synchronous_commit=on -c idle_in_transaction_session_timeout=60s"


class Postgres(Backend):
    begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    # One lock for all writers, taken once a batch, gives jobs the same certainty as in SQLite.
    begin_write = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(7361)"

    def __init__(self, url: sa.URL) -> None:
        self.name = new_token()
        self.engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            isolation_level="AUTOCOMMIT",
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_use_lifo=True,
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={
                "options": " ".join([OPTIONS, *url.normalized_query.get("options", ())]),
                "connect_timeout": 5,
                "keepalives_idle": 20,
            },
        )

    def publish(self, db: sa.Connection, topics: set[str]) -> None:
        for topic in topics:
            db.execute(sa.select(sa.func.pg_notify(CHANNEL, f"{self.name} {topic}")))

    def watch(self, tell: Callable[[str], None], stop: Event) -> None:
        while not stop.is_set():
            with suppress(psycopg.Error, sa.exc.SQLAlchemyError), self.engine.connect() as db:
                db.exec_driver_sql(f"LISTEN {CHANNEL}")
                line = db.connection.driver_connection
                assert line
                db.detach()
                tell(ANYTHING)  # whatever was announced while nobody listened
                while not stop.is_set():
                    for notice in line.notifies(timeout=0.3):
                        sender, _, topic = notice.payload.partition(" ")
                        if sender != self.name:
                            tell(topic)
            stop.wait(0.5)

    def scrub(self, writing: Lock, *, now: bool) -> None:
        """Do nothing. Autovacuum gets to it, and a VACUUM would keep the instructor waiting."""

    def size(self, db: sa.Connection) -> int:
        return int(db.exec_driver_sql("SELECT pg_database_size(current_database())").scalar_one())
