"""Statements on the path of a move. Each is compiled once, and then goes straight to the driver.

SQLAlchemy takes several times as long over a small statement as the database does.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from webapp.storage.columns import Json


class Prepared:
    """A statement compiled once. An insert or update sets `columns`, from parameters so named."""

    def __init__(self, statement: Any, columns: Sequence[str] | None = None) -> None:
        @lru_cache(2)
        def sql(dialect: Any) -> str:
            by_name = type(dialect)(paramstyle="named") if dialect.positional else dialect
            return str(statement.compile(dialect=by_name, column_keys=columns))

        self.sql = sql
        binds = statement.compile(column_keys=columns).bind_names.items()
        self.constants = {name: bind.value for bind, name in binds if not bind.required}
        self.records = {
            name: bind.type for bind, name in binds if bind.required and isinstance(bind.type, Json)
        }
        self.readers = [
            (at, column.type.read if isinstance(column.type, Json) else bool)
            for at, column in enumerate(getattr(statement, "selected_columns", ()))
            if isinstance(column.type, Json | sa.Boolean)
        ]

    def rows(self, db: sa.Connection, /, **values: object) -> list[Any]:
        rows = list(map(list, self._run(db, values).fetchall()))
        for row in rows:
            for column, read in self.readers:
                if row[column] is not None:
                    row[column] = read(row[column])
        return rows

    def change(self, db: sa.Connection, /, **values: object) -> int:
        """Run the statement, and return the number of rows that it changed."""
        return int(self._run(db, values).rowcount)

    def _run(self, db: sa.Connection, values: dict[str, object]) -> Any:
        for name, kind in self.records.items():
            values[name] = kind.write(values[name])
        return run(db, self.sql(db.dialect), values | self.constants)


def run(db: sa.Connection, sql: str, *parameters: object) -> Any:
    """Run SQL on the driver, and return its cursor.

    A failure is raised as SQLAlchemy would raise it, without the values.
    """
    driver: Any = db.connection.dbapi_connection
    base = db.dialect.loaded_dbapi.Error
    try:
        return driver.execute(sql, *parameters)
    except base as error:
        raise sa.exc.DBAPIError.instance(sql, None, error, base, dialect=db.dialect) from error
