"""The plain queries that every kind of record needs.

Keyword arguments pick the rows. A column must equal its value, be in a collection or a subquery,
or name somebody whom a device is signed in to: `player=On(device)`. A statement with no
collection, subquery or further condition is compiled only once, which makes it ten times as quick.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

import sqlalchemy as sa

from webapp.storage.errors import Missing
from webapp.storage.prepared import Prepared
from webapp.storage.schema import Condition, devices

Record = TypeVar("Record", bound=NamedTuple)
Columns = Mapping[str, Any]

FOUND_AT_ONCE = 50
SEVERAL = list, tuple, Set, sa.SelectBase


@dataclass(slots=True)
class On:
    device: Any


def held_by(person: sa.ColumnElement[str], device: Any) -> Condition:
    """The condition that a device may open this person's work: its visitor's, or a signed-in one's.

    In place of a device it takes a person's id, which holds that person alone.
    """
    signed_in = sa.select(devices.c.person).filter_by(device=device)
    return person.in_(sa.union_all(signed_in, sa.select(sa.cast(device, sa.Text))))


def narrowed(statement: Any, columns: Columns, *where: Condition) -> Any:
    for name, value in columns.items():
        if isinstance(value, On):
            statement = statement.where(held_by(sa.column(name), value.device))
        elif isinstance(value, SEVERAL):
            statement = statement.where(sa.column(name).in_(value))
        else:
            statement = statement.filter_by(**{name: value})
    return statement.where(*where)


@lru_cache(maxsize=1024)
def _prepared(statement: Any, sets: tuple[str, ...], **is_device: bool) -> Prepared:
    binds: Columns = {name: sa.bindparam(f"is_{name}") for name in is_device}
    wanted = {name: On(bind) if is_device[name] else bind for name, bind in binds.items()}
    return Prepared(narrowed(statement, wanted), sets)


def _run(
    db: sa.Connection, statement: Any, columns: Columns, *where: Condition, **changes: object
) -> Any:
    """Returns a query's rows, or else the number of rows that were changed."""
    if where or any(each is None or isinstance(each, SEVERAL) for each in columns.values()):
        result = db.execute(narrowed(statement, columns, *where), changes)
        return result.all() if statement.is_select else result.rowcount
    is_device = {name: isinstance(value, On) for name, value in columns.items()}
    values = {f"is_{name}": getattr(value, "device", value) for name, value in columns.items()}
    prepared = _prepared(statement, tuple(changes), **is_device)
    return (prepared.rows if statement.is_select else prepared.change)(db, **changes, **values)


def fetch(db: sa.Connection, query: Any, /, *where: Condition, **columns: object) -> list[Any]:
    """The matching rows of a query, which must be a constant."""
    return list(_run(db, query, columns, *where))


class Rows(Generic[Record]):
    """A table, read and written as the class that it was made from, or read as some of that."""

    def __init__(
        self,
        table: sa.Table,
        kind: Callable[..., Record],
        *order: sa.ColumnElement[Any],
        derived: Iterable[sa.ColumnElement[Any]] = (),
    ) -> None:
        self.table, self.kind = table, kind
        stored = (table.c[name] for name in kind.__annotations__ if name in table.c)
        self.query = sa.select(*stored, *derived).select_from(table).order_by(*order)
        self._page = lru_cache(lambda most, offset: self.query.limit(most).offset(offset))
        self._count = sa.select(sa.func.count()).select_from(table)
        self._names = table.c.keys()
        self._insert = Prepared(table.insert(), self._names)
        self._update, self._delete = table.update(), table.delete()

    def all(self, db: sa.Connection, /, *where: Condition, **columns: Any) -> list[Record]:
        """The matching rows. The keywords may also give a `limit` and an `offset`."""
        query = self._page(columns.pop("limit", None), columns.pop("offset", None))
        return [self.kind(*row) for row in _run(db, query, columns, *where)]

    def first(self, db: sa.Connection, /, *where: Condition, **columns: Any) -> Record | None:
        return next(iter(self.all(db, *where, limit=1, **columns)), None)

    def one(self, db: sa.Connection, otherwise: str, /, **columns: Any) -> Record:
        """The first matching row. If there is none, the request is refused with that sentence."""
        if not (found := self.first(db, **columns)):
            raise Missing(otherwise)
        return found

    def count(self, db: sa.Connection, /, *where: Condition, **columns: object) -> int:
        return int(_run(db, self._count, columns, *where)[0][0])

    def keys(self, *where: Condition, **columns: object) -> Any:
        """A query of the matching rows' primary keys, which can be a column's value in another."""
        return narrowed(sa.select(*self.table.primary_key), columns, *where)

    def insert(self, db: sa.Connection, record: Record) -> None:
        self._insert.change(db, **{name: getattr(record, name) for name in self._names})

    def insert_all(self, db: sa.Connection, records: Iterable[Record]) -> None:
        if rows := [each._asdict() for each in records]:
            db.execute(self.table.insert(), rows)

    def put(self, db: sa.Connection, record: Record) -> None:
        """Replace the row that has this record's primary key. No other row may depend on it."""
        self.delete(db, **{key.name: getattr(record, key.name) for key in self.table.primary_key})
        self.insert(db, record)

    def change(self, db: sa.Connection, changes: Columns, /, **columns: object) -> int:
        """Set these values, and return the number of rows that were changed."""
        return int(_run(db, self._update, columns, **changes))

    def delete(self, db: sa.Connection, /, *where: Condition, **columns: object) -> None:
        _run(db, self._delete, columns, *where)

    def delete_each(
        self, db: sa.Connection, /, *where: Condition, **columns: object
    ) -> Iterator[None]:
        """Delete the rows one by one, yielding after each for `deleting.in_portions`."""
        some = self.keys(*where, **columns).limit(FOUND_AT_ONCE)
        while found := db.execute(some).mappings().all():
            for key in found:
                self.delete(db, **key)
                yield
