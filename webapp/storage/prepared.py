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
        self.statement, self.columns = statement, columns
        self.compiled = lru_cache(2)(self._compile)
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
        sql, constants, records = self.compiled(db.dialect)
        for name, kind in records:
            values[name] = kind.write(values[name])
        return run(db, sql, values | constants)

    def _compile(self, dialect: Any) -> tuple[str, dict[str, object], list[Any]]:
        """The SQL, the values that are part of the statement, and the parameters that are JSON."""
        by_name = type(dialect)(paramstyle="named") if dialect.positional else dialect
        compiled = self.statement.compile(dialect=by_name, column_keys=self.columns)
        binds = compiled.bind_names.items()
        return (
            compiled.string,
            {name: bind.value for bind, name in binds if not bind.required},
            [(name, b.type) for b, name in binds if b.required and isinstance(b.type, Json)],
        )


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
