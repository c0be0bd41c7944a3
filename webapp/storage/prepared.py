"""Statements on the path of a move. Each is compiled once, and then goes straight to the driver.

SQLAlchemy takes several times as long over a small statement as the database does.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from webapp.storage.columns import Json


class Compiled(NamedTuple):
    sql: str
    order: Sequence[str] | None  # of the parameters, where the driver takes them by position
    constants: dict[str, Any]
    readers: list[tuple[int, Callable[[Any], object]]]  # by column
    writers: list[tuple[str, Callable[[Any], object]]]  # by parameter


class Prepared:
    """A statement compiled once. An insert or update sets `columns`, from parameters so named."""

    def __init__(self, statement: sa.ClauseElement, columns: Sequence[str] | None = None) -> None:
        self.statement, self.columns = statement, columns
        self.compiled = lru_cache(2)(self._compile)

    def rows(self, db: sa.Connection, /, **values: object) -> list[Any]:
        rows: list[Any] = self._run(db, values).fetchall()
        if readers := self.compiled(db.dialect).readers:
            rows = list(map(list, rows))
            for row in rows:
                for column, read in readers:
                    if row[column] is not None:
                        row[column] = read(row[column])
        return rows

    def scalars(self, db: sa.Connection, /, **values: object) -> list[Any]:
        return [row[0] for row in self.rows(db, **values)]

    def change(self, db: sa.Connection, /, **values: object) -> int:
        """Run the statement, and return the number of rows that it changed."""
        return int(self._run(db, values).rowcount)

    def _run(self, db: sa.Connection, values: dict[str, object]) -> Any:
        sql, order, constants, _, writers = self.compiled(db.dialect)
        for name, write in writers:
            values[name] = write(values[name])
        values |= constants
        return run(db, sql, values if order is None else [values[name] for name in order])

    def _compile(self, dialect: sa.Dialect) -> Compiled:
        compiled: Any = self.statement.compile(dialect=dialect, column_keys=self.columns)
        types = [column.type for column in getattr(self.statement, "selected_columns", ())]
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        return Compiled(
            compiled.string,
            compiled.positiontup,
            {name: bind.value for name, bind in binds.items() if not bind.required},
            converters(enumerate(types), "read"),
            converters(((name, b.type) for name, b in binds.items() if b.required), "write"),
        )


def converters(types: Iterable[tuple[Any, object]], way: str) -> list[Any]:
    """How to read or write each value that a driver has in another form."""
    return [
        (place, getattr(kind, way) if isinstance(kind, Json) else bool)
        for place, kind in types
        if isinstance(kind, Json | sa.Boolean)
    ]


def run(db: sa.Connection, sql: str, *parameters: object) -> Any:
    """Run SQL on the driver, and return its cursor.

    A failure is raised as SQLAlchemy would raise it, without the values.
    """
    driver: Any = db.connection.dbapi_connection
    try:
        return driver.execute(sql, *parameters)
    except db.dialect.loaded_dbapi.Error as error:
        base = db.dialect.loaded_dbapi.Error
        raise sa.exc.DBAPIError.instance(sql, None, error, base, dialect=db.dialect) from error
