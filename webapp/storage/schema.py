"""The tables as they are today. Every change needs a migration."""

from functools import lru_cache
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from game.records import Position, Round, Setup

metadata = sa.MetaData()


class Record(sa.TypeDecorator[Any]):
    """A typed value, kept as JSON text. `remembered` values that many rows share are read once."""

    impl = sa.Text
    cache_ok = True

    def __init__(self, kind: Any, remembered: int = 0) -> None:
        super().__init__()
        self.kind, self.adapter = kind, TypeAdapter(kind)
        self.read = lru_cache(remembered)(self.adapter.validator.validate_json)

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        return None if value is None else self.adapter.dump_json(value).decode()

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else self.read(value)


def required(name: str, kind: Any, *more: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False, **options)


def belongs_to(name: str, parent: str, **options: Any) -> sa.Column[Any]:
    return required(name, sa.Text, sa.ForeignKey(parent, ondelete="CASCADE"), **options)


def count(db: sa.Connection, table: sa.Table, **columns: Any) -> int:
    return db.scalar(sa.select(sa.func.count()).select_from(table).filter_by(**columns)) or 0


secrets = sa.Table(
    "secrets",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    required("value", sa.Text),
)

games = sa.Table(
    "games",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("player", sa.Text),
    required("replay", sa.Text, unique=True),
    required("level", sa.Text),
    required("setup", Record(Setup, remembered=256)),
    required("seed", sa.BigInteger),
    required("venue", sa.Text),
    required("venue_id", sa.Text),
    required("entrant", sa.Text),
    required("created", sa.Double),
    required("played", sa.Integer),
    required("undos", sa.Integer),
    required("hints", sa.Integer),
    required("over", sa.Boolean),
    required("cost", sa.Double),
    required("paid", sa.Double),
    required("best", sa.Double),
    required("hint_shown", sa.Boolean, server_default=sa.false()),
    sa.Index("games_by_player", "player", "created"),
    sa.Index("games_by_venue", "venue", "venue_id", "entrant"),
)

# Row 0 holds the opening position. The totals stand beside the position so that charts are cheap.
rounds = sa.Table(
    "rounds",
    metadata,
    belongs_to("game_id", "games.id", primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    required("cost", sa.Double),
    required("best", sa.Double),
    sa.Column("round", Record(Round)),
    required("position", Record(Position)),
)

rooms = sa.Table(
    "rooms",
    metadata,
    sa.Column("code", sa.Text, primary_key=True),
    required("created", sa.Double),
    required("version", sa.Integer),
    required("step", sa.Integer),
    required("locked", sa.Boolean),
    required("paused", sa.Boolean),
    required("leaderboard", sa.Boolean),
    required("own_names", sa.Boolean),
    required("auto_reveal", sa.Boolean),
    required("reached", sa.Boolean),
    required("timer", sa.Integer),
    required("spotlight_round", sa.Integer),
    sa.Column("spotlight", sa.Text),
    sa.Column("deadline", sa.Double),
    sa.Column("activity_id", sa.Text),
    sa.Column("address", sa.Text),
    sa.Column("ticked", sa.Double),
)

students = sa.Table(
    "students",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    belongs_to("room", "rooms.code"),
    required("player", sa.Text),
    required("name", sa.Text),
    required("alias", sa.Text),
    required("personal_code", sa.Text),
    required("joined", sa.Double),
    required("bot", sa.Boolean),
    required("removed", sa.Boolean),
    required("name_fixed", sa.Boolean, server_default=sa.false()),
    required("origin", sa.Text, server_default=""),
    required("seen", sa.Boolean, server_default=sa.true()),
    sa.Index("students_by_origin", "room", "origin"),
    sa.Index("students_by_player", "room", "player", unique=True),
    sa.Index("students_by_name", "room", "name", unique=True),
    sa.Index("students_by_code", "room", "personal_code", unique=True),
)

activities = sa.Table(
    "activities",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    belongs_to("room", "rooms.code"),
    required("kind", sa.Text),
    required("plan", sa.Text),
    required("state", sa.Text),
    required("started", sa.Double),
    sa.Column("ended", sa.Double),
    sa.Column("lesson_step", sa.Integer),
    sa.Index("activities_by_room", "room", "started"),
)

picks = sa.Table(
    "picks",
    metadata,
    belongs_to("activity_id", "activities.id", primary_key=True),
    sa.Column("round", sa.Integer, primary_key=True),
    belongs_to("student_id", "students.id", primary_key=True),
    required("value", sa.Double),
    sa.Column("stamp", sa.BigInteger),  # the order in which one browser's picks were made
    sa.Index("picks_by_student", "student_id", "activity_id", "round", "value"),
    sqlite_with_rowid=False,
)

standings = sa.Table(
    "standings",
    metadata,
    belongs_to("activity_id", "activities.id", primary_key=True),
    belongs_to("student_id", "students.id", primary_key=True),
    required("standing", sa.Text),
    sa.Index("standings_by_student", "student_id"),
)

lessons = sa.Table(
    "lessons",
    metadata,
    belongs_to("room", "rooms.code", primary_key=True),
    required("text", sa.Text),
    required("step", sa.Integer),
    required("began", sa.Double),
)

# How SQLite's server processes notice each other's changes.
writers = sa.Table(
    "writers",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    required("announcements", sa.BigInteger),
)
