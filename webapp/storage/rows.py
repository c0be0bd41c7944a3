"""The plain queries that every kind of record needs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

import sqlalchemy as sa

from webapp.storage.prepared import Prepared
from webapp.storage.schema import Condition

Record = TypeVar("Record", bound=NamedTuple)

FOUND_AT_ONCE = 50


@lru_cache(maxsize=1024)
def _narrowed(statement: Any, names: tuple[str, ...], sets: tuple[str, ...] = ()) -> Prepared:
    return Prepared(statement.filter_by(**{n: sa.bindparam(f"is_{n}") for n in names}), sets)


def _wanted(columns: Mapping[str, object]) -> dict[str, object]:
    return {f"is_{name}": value for name, value in columns.items()}


def fetch(db: sa.Connection, query: Any, /, *where: Condition, **columns: object) -> list[Any]:
    """The rows of a constant query that have these column values.

    Without `where`, it is compiled only once, which makes a small query ten times as quick.
    """
    if where or None in columns.values():
        return list(db.execute(query.filter_by(**columns).where(*where)).all())
    return _narrowed(query, tuple(columns)).rows(db, **_wanted(columns))


class Rows(Generic[Record]):
    """A table, read and written as the NamedTuple that it was made from.

    Keyword arguments pick the rows with those column values, as in `fetch`.
    """

    def __init__(
        self,
        table: sa.Table,
        kind: Callable[..., Record],
        *order: sa.ColumnElement[Any],
        derived: Iterable[sa.ColumnElement[Any]] = (),
    ) -> None:
        self.table, self.kind = table, kind
        self.query = sa.select(table, *derived).select_from(table).order_by(*order)
        self._first, self._update = self.query.limit(1), table.update()
        self._count = sa.select(sa.func.count()).select_from(table)
        self._insert, self._delete = Prepared(table.insert(), table.c.keys()), table.delete()

    def all(self, db: sa.Connection, /, *where: Condition, **columns: object) -> list[Record]:
        return [self.kind(*row) for row in fetch(db, self.query, *where, **columns)]

    def first(self, db: sa.Connection, /, *where: Condition, **columns: object) -> Record | None:
        rows = fetch(db, self._first, *where, **columns)
        return self.kind(*rows[0]) if rows else None

    def count(self, db: sa.Connection, /, *where: Condition, **columns: object) -> int:
        return int(fetch(db, self._count, *where, **columns)[0][0])

    def insert(self, db: sa.Connection, record: Record) -> None:
        self._insert.change(db, **record._asdict())

    def insert_all(self, db: sa.Connection, records: Iterable[Record]) -> None:
        if rows := [each._asdict() for each in records]:
            db.execute(self.table.insert(), rows)

    def put(self, db: sa.Connection, record: Record) -> None:
        """Replace the row that has this record's primary key. No other row may depend on it."""
        self.delete(db, **{key.name: getattr(record, key.name) for key in self.table.primary_key})
        self.insert(db, record)

    def change(self, db: sa.Connection, changes: Mapping[str, object], /, **columns: object) -> int:
        """Set these values, and return the number of rows that were changed."""
        update = _narrowed(self._update, tuple(columns), tuple(changes))
        return update.change(db, **changes, **_wanted(columns))

    def delete(self, db: sa.Connection, /, *where: Condition, **columns: object) -> None:
        if where:
            db.execute(self._delete.filter_by(**columns).where(*where))
        else:
            _narrowed(self._delete, tuple(columns)).change(db, **_wanted(columns))

    def delete_each(
        self, db: sa.Connection, /, *where: Condition, **columns: object
    ) -> Iterator[None]:
        """Delete the rows one by one, yielding after each for `deleting.in_portions`."""
        keys = sa.select(*self.table.primary_key).filter_by(**columns).where(*where)
        while found := db.execute(keys.limit(FOUND_AT_ONCE)).mappings().all():
            for key in found:
                self.delete(db, **key)
                yield
