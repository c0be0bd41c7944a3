"""The plain queries that every kind of record needs."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import sqlalchemy as sa

from webapp.storage.schema import Condition, count

Record = TypeVar("Record", bound=NamedTuple)


class Rows(Generic[Record]):
    """A table, read and written as a NamedTuple that has its columns in order.

    Keyword arguments pick the rows with those column values.
    """

    def __init__(
        self, table: sa.Table, kind: Callable[..., Record], *order: sa.ColumnElement[Any]
    ) -> None:
        self.table, self.kind, self.query = table, kind, sa.select(table).order_by(*order)

    def all(self, db: sa.Connection, /, *where: Condition, **columns: object) -> list[Record]:
        query = self.query.filter_by(**columns).where(*where)
        return [self.kind(*row) for row in db.execute(query).all()]

    def first(self, db: sa.Connection, /, *where: Condition, **columns: object) -> Record | None:
        row = db.execute(self.query.filter_by(**columns).where(*where).limit(1)).first()
        return self.kind(*row) if row else None

    def count(self, db: sa.Connection, /, *where: Condition, **columns: object) -> int:
        return count(db, self.table, *where, **columns)

    def insert(self, db: sa.Connection, record: Record) -> None:
        db.execute(self.table.insert(), record._asdict())

    def insert_all(self, db: sa.Connection, records: Iterable[Record]) -> None:
        if rows := [each._asdict() for each in records]:
            db.execute(self.table.insert(), rows)

    def put(self, db: sa.Connection, record: Record) -> None:
        """Replace the row that has this record's primary key. No other row may depend on it."""
        self.delete(db, **{key.name: getattr(record, key.name) for key in self.table.primary_key})
        self.insert(db, record)

    def change(
        self, db: sa.Connection, changes: Mapping[str, object], /, **columns: object
    ) -> None:
        db.execute(self.table.update().filter_by(**columns), changes)

    def delete(self, db: sa.Connection, /, *where: Condition, **columns: object) -> None:
        db.execute(self.table.delete().filter_by(**columns).where(*where))
