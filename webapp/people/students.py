"""Who a student is, in a room or in a homework. A name proves nothing: only a personal code does.

Whatever takes a connection here is part of a write job.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict

import sqlalchemy as sa

from game import Refusal
from webapp.people.codes import as_code, new_code
from webapp.storage.keys import new_token
from webapp.storage.schema import count

# An origin is a network address, which a visitor may share with the whole class.
MOST_FROM_ONE_ORIGIN, MOST_STUDENTS = 5000, 15_000
PERSONAL_CODE_LENGTH = 12


class Identity(TypedDict):
    id: str
    personal_code: str
    joined: float
    origin: str
    merged_codes: str


@dataclass(frozen=True)
class Roster:
    """The students of all rooms, or of all assignments."""

    code: sa.Column[str]  # the column that says which class a student is in
    delete_unused: Callable[..., object]  # (db, code, most, **columns); false if there were none
    crowded: str  # the refusals at each of the two limits
    full: str

    def newcomer(
        self, db: sa.Connection, code: str, origin: str, *, replaces: bool = True
    ) -> Identity:
        """At a limit, the oldest student who has done nothing gives way."""
        table, in_class = self.code.table, {self.code.name: code}
        limits: tuple[tuple[int, dict[str, str], str], ...] = (
            (MOST_FROM_ONE_ORIGIN, {"origin": origin}, self.crowded),
            (MOST_STUDENTS, {}, self.full),
        )
        for most, among, refusal in limits:
            is_full = count(db, table, **in_class, **among) >= most
            if is_full and not (replaces and self.delete_unused(db, code, 1, **among)):
                raise Refusal(refusal.format(most=most))
        return Identity(
            id=new_token(),
            personal_code=new_personal_code(),
            joined=time.time(),
            origin=origin,
            merged_codes="",
        )

    def holder_of(self, db: sa.Connection, code: str, typed: str) -> str:
        """The id of the student with this personal code, or with a sheet merged into theirs."""
        columns, given = self.code.table.c, as_code(typed)
        merged = (" " + columns.merged_codes + " ").contains(f" {given} ")
        query = sa.select(columns.id).where(
            self.code == code, (columns.personal_code == given) | merged
        )
        if not given or not (found := db.scalar(query)):
            raise Refusal("Nobody here has that personal code. Your instructor can look yours up.")
        return str(found)


def new_personal_code() -> str:
    return new_code(PERSONAL_CODE_LENGTH)
