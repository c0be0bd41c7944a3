"""PostgreSQL, which any number of server processes can share."""

import sqlalchemy as sa

from webapp.storage.backend import Backend

CONNECTIONS = 20  # four processes stay within PostgreSQL's default of 100
# A dead network or a frozen process must not hold the writers' lock for long.
OPTIONS = "-c synchronous_commit=on -c idle_in_transaction_session_timeout=60s"


class Postgres(Backend):
    begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    # One lock for all writers, taken once a batch, gives jobs the same certainty as in SQLite.
    begin_write = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(7361)"

    def __init__(self, url: sa.URL) -> None:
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

    def size(self, db: sa.Connection) -> int:
        return int(db.exec_driver_sql("SELECT pg_database_size(current_database())").scalar_one())
