"""Makes a table from the annotated fields of the class that holds its rows."""

from functools import lru_cache
from types import NoneType
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import sqlalchemy as sa
from pydantic import TypeAdapter

metadata = sa.MetaData()
Value = TypeVar("Value")

Key = Annotated[Value, "key"]  # a part of the primary key
Unique = Annotated[Value, "unique"]
Indexed = Annotated[Value, "indexed"]
Big = Annotated[Value, "big"]  # an integer of 64 bits
Shared = Annotated[Value, "shared"]  # JSON that many rows have alike, so it is parsed once
Derived = Annotated[Value, "derived"]  # not a column

PLAIN = {str: sa.Text, int: sa.Integer, float: sa.Double, bool: sa.Boolean, bytes: sa.LargeBinary}


class Json(sa.TypeDecorator[Value]):
    """A typed value, kept as JSON text."""

    impl = sa.Text
    cache_ok = True

    def __init__(self, kind: type[Value], is_shared: bool) -> None:
        super().__init__()
        self.kind, self.adapter = kind, TypeAdapter(kind)
        self.read = lru_cache(512 if is_shared else 0)(self.adapter.validator.validate_json)

    def write(self, value: Value | None) -> str | None:
        return None if value is None else self.adapter.serializer.to_json(value).decode()

    def process_bind_param(self, value: Value | None, dialect: sa.Dialect) -> str | None:
        return self.write(value)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Value | None:
        return None if value is None else self.read(value)


def column_for(name: str, kind: Any, marks: list[str]) -> sa.Column[Any]:
    if nullable := NoneType in get_args(kind):
        kind = get_args(kind)[0]
    plain: Any = sa.Text if get_origin(kind) is Literal else PLAIN.get(kind)
    stored = sa.BigInteger if "big" in marks else plain or Json(kind, "shared" in marks)
    return sa.Column(
        name, stored, nullable=nullable, primary_key="key" in marks, unique="unique" in marks
    )


def table_of(row: type, name: str, *more: sa.schema.SchemaItem, **owners: sa.Table) -> sa.Table:
    """The table of these rows. A keyword names a column, and the table with whose row it goes."""
    items: list[Any] = []
    for field, hint in get_type_hints(row, include_extras=True).items():
        kind, *marks = get_args(hint) if get_origin(hint) is Annotated else [hint]
        if "derived" not in marks:
            items.append(column_for(field, kind, marks))
        if "indexed" in marks:
            items.append(sa.Index(f"{name}_by_{field.removesuffix('_id')}", field))
    links = (
        sa.ForeignKeyConstraint([column], [*owner.primary_key], ondelete="CASCADE")
        for column, owner in owners.items()
    )
    return sa.Table(name, metadata, *items, *more, *links)
