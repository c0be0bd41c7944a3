"""What each student picked in each round, and where that leaves them."""

from collections.abc import Mapping
from typing import TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from webapp.storage.prepared import Prepared
from webapp.storage.rows import Rows, fetch
from webapp.storage.schema import Pick, picks, standings, students

Standing = TypeVar("Standing", bound=BaseModel)
PICKS = Rows(picks, Pick)
_VALUES = sa.select(picks.c.student_id, picks.c.value).join_from(students, picks)
_COUNTED = _VALUES.where(~students.c.removed)
_STANDINGS = sa.select(standings.c.student_id, standings.c.standing)

# SQLite and PostgreSQL spell an upsert alike, but SQLAlchemy has no one way to write it.
_PICK = Prepared(
    sa.text(
        "INSERT INTO picks (activity_id, round, student_id, value, stamp)"
        " VALUES (:activity, :round, :student, :value, :stamp)"
        " ON CONFLICT (activity_id, round, student_id)"
        " DO UPDATE SET value = excluded.value, stamp = excluded.stamp"
        " WHERE COALESCE(excluded.stamp >= picks.stamp, TRUE)"
    )
)
_STAND = sa.text(
    "INSERT INTO standings (activity_id, student_id, standing)"
    " VALUES (:activity, :student, :standing)"
    " ON CONFLICT (activity_id, student_id) DO UPDATE SET standing = excluded.standing"
)


def record(
    db: sa.Connection,
    activity_id: str,
    number: int,
    student_id: str,
    value: float,
    stamp: int | None = None,
) -> float:
    """Store a pick, unless one with a later stamp came first. Returns the one that stands."""
    place = {"activity": activity_id, "round": number, "student": student_id}
    if _PICK.change(db, **place, value=value, stamp=stamp):
        return value
    return of_student(db, activity_id, student_id, number)[number]


def of_round(db: sa.Connection, activity_id: str, number: int, **among: object) -> dict[str, float]:
    """A round's picks by student, leaving out students who have been removed."""
    return dict(fetch(db, _COUNTED, activity_id=activity_id, round=number, **among))


def of_activity(db: sa.Connection, activity_id: str) -> dict[tuple[int, str], float]:
    """All picks by round and student, including those of removed students."""
    every = fetch(db, PICKS.query, activity_id=activity_id)
    return {(number, student): value for _, number, student, value, _ in every}


def of_student(db: sa.Connection, activity_id: str, who: str, since: int = 1) -> dict[int, float]:
    """A student's picks by round."""
    made = PICKS.all(db, picks.c.round >= since, activity_id=activity_id, student_id=who)
    return {each.round: each.value for each in made}


def standings_of(
    db: sa.Connection, activity_id: str, shape: type[Standing], **student: str
) -> dict[str, Standing]:
    """The running totals of each student who has any, or only of the one with a `student_id`."""
    found = fetch(db, _STANDINGS, activity_id=activity_id, **student)
    return {who: shape.model_validate_json(stored) for who, stored in found}


def standing_of(db: sa.Connection, activity_id: str, shape: type[Standing], who: str) -> Standing:
    return standings_of(db, activity_id, shape, student_id=who).get(who) or shape()


def save_standings(db: sa.Connection, activity_id: str, changed: Mapping[str, BaseModel]) -> None:
    rows = [
        {"activity": activity_id, "student": who, "standing": each.model_dump_json()}
        for who, each in changed.items()
    ]
    if rows:
        db.execute(_STAND, rows)
