"""The plain queries that every kind of record needs."""

from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, TypeVar

import sqlalchemy as sa

from webapp.storage.schema import Condition, count

Record = TypeVar("Record", bound=NamedTuple)


class Rows(Generic[Record]):
    """A table, read and written as a NamedTuple that has its columns in order.

    Keyword arguments pick the rows with those column values.
    """

    def __init__(
        self, table: sa.Table, kind: Callable[..., Record], *order: sa.ColumnElement[float]
    ) -> None:
        self.table, self.kind, self.query = table, kind, sa.select(table).order_by(*order)

    def all(self, db: sa.Connection, /, *where: Condition, **columns: object) -> list[Record]:
        query = self.query.filter_by(**columns).where(*where)
        return [self.kind(*row) for row in db.execute(query).all()]

    def first(self, db: sa.Connection, /, **columns: object) -> Record | None:
        row = db.execute(self.query.filter_by(**columns).limit(1)).first()
        return self.kind(*row) if row else None

    def count(self, db: sa.Connection, *where: Condition, **columns: object) -> int:
        return count(db, self.table, *where, **columns)

    def insert(self, db: sa.Connection, record: Record) -> None:
        db.execute(self.table.insert(), record._asdict())

    def change(
        self, db: sa.Connection, changes: Mapping[str, object], /, **columns: object
    ) -> None:
        db.execute(self.table.update().filter_by(**columns), changes)

    def delete(self, db: sa.Connection, *where: Condition, **columns: object) -> None:
        db.execute(self.table.delete().filter_by(**columns).where(*where))
