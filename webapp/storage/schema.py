"""The tables as they are today. Every change needs a migration."""

from functools import lru_cache
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic import TypeAdapter

from game.records import Position, Round, Setup
from webapp.storage.answers import Answer, Slip
from webapp.storage.plans import SavedStep, TaskPlan
from webapp.storage.table_pieces import TableOutline

metadata = sa.MetaData()
Value = TypeVar("Value")
Condition = sa.ColumnElement[bool]


class Record(sa.TypeDecorator[Value]):
    """A typed value, kept as JSON text. `remembered` values that many rows share are read once."""

    impl = sa.Text
    cache_ok = True

    def __init__(self, kind: type[Value], remembered: int = 0) -> None:
        super().__init__()
        self.kind, self.adapter = kind, TypeAdapter(kind)
        self.read = lru_cache(remembered)(self.adapter.validator.validate_json)

    def write(self, value: Value | None) -> str | None:
        return None if value is None else self.adapter.serializer.to_json(value).decode()

    def process_bind_param(self, value: Value | None, dialect: sa.Dialect) -> str | None:
        return self.write(value)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Value | None:
        return None if value is None else self.read(value)


def required(name: str, kind: Any, *more: sa.ForeignKey, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False, **options)


def belongs_to(name: str, parent: str, **options: bool) -> sa.Column[str]:
    return required(name, sa.Text, sa.ForeignKey(parent, ondelete="CASCADE"), **options)


def may_belong_to(name: str, parent: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, sa.ForeignKey(parent, ondelete="CASCADE"))


def optional_text(*names: str) -> list[sa.Column[Any]]:
    """Text columns that are empty by default."""
    return [required(name, sa.Text, server_default="") for name in names]


def count(db: sa.Connection, table: sa.Table, *where: Condition, **columns: object) -> int:
    query = sa.select(sa.func.count()).select_from(table)
    return db.scalar(query.filter_by(**columns).where(*where)) or 0


revision = sa.Table(
    "alembic_version", metadata, sa.Column("version_num", sa.String(32), primary_key=True)
)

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
    may_belong_to("attempt_id", "attempts.id"),  # a counterexample's `venue_id` once more
    sa.Index("games_by_attempt_id", "attempt_id"),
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
    *optional_text("name", "course", "host"),
)

students = sa.Table(
    "students",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("name", sa.Text),
    required("joined", sa.Double),
    *optional_text("origin"),
    belongs_to("room", "rooms.code"),
    required("player", sa.Text),
    required("alias", sa.Text),
    required("bot", sa.Boolean),
    required("removed", sa.Boolean),
    required("name_fixed", sa.Boolean, server_default=sa.false()),
    required("seen", sa.Boolean, server_default=sa.true()),
    required("away", sa.Boolean, server_default=sa.false()),
    sa.Index("students_by_person", "player"),
    sa.Index("students_by_origin", "room", "origin"),
    sa.Index("students_by_player", "room", "player", unique=True),
    sa.Index("students_by_name", "room", "name", unique=True),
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
    *optional_text("saved", "step_ids"),
)

saved_lessons = sa.Table(
    "saved_lessons",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    may_belong_to("course", "courses.id"),
    required("title", sa.Text),
    required("steps", Record(list[SavedStep])),
    required("changed", sa.Double),
)

assignments = sa.Table(
    "assignments",
    metadata,
    sa.Column("code", sa.Text, primary_key=True),
    required("title", sa.Text),
    required("tasks", Record(tuple[str, ...])),
    required("zone", sa.Text),
    required("hints", sa.Boolean),
    required("created", sa.Double),
    sa.Column("deadline", sa.Double),
    *optional_text("course", "lineage", "line_item"),
    required("plans", Record(dict[str, TaskPlan], remembered=64), server_default="{}"),
    sa.Column("opens", sa.Double),
    required("late_days", sa.Integer, server_default="0"),
    required("penalty", sa.Double, server_default="0"),
    required("released", sa.Boolean, server_default=sa.false()),
    required("checks", sa.Integer, server_default="0"),
    required("slip_cost", sa.Double, server_default="0"),
)

sheets = sa.Table(
    "homework_students",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    belongs_to("assignment", "assignments.code"),
    required("lot", sa.Text),
    sa.Column("extension", sa.Double),
    *optional_text("member"),
    required("preview", sa.Boolean, server_default=sa.false()),
    required("excused", sa.Boolean, server_default=sa.false()),
    sa.Index("homework_by_member", "member", "assignment"),
    sa.Index("homework_by_assignment", "assignment"),
)


answers = sa.Table(
    "homework_answers",
    metadata,
    belongs_to("student_id", "homework_students.id", primary_key=True),
    sa.Column("task", sa.Text, primary_key=True),
    required("text", sa.Text),
    required("sender", sa.Text, server_default=""),
    required("stamp", sa.BigInteger, server_default="0"),
)

attempts = sa.Table(
    "attempts",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("player", sa.Text),
    required("exercise", sa.Text),
    required("venue", sa.Text),
    required("venue_id", sa.Text),
    may_belong_to("student_id", "students.id"),
    may_belong_to("sheet_id", "homework_students.id"),
    required("created", sa.Double),
    required("answered", sa.Integer),
    required("misses", sa.Integer),
    required("over", sa.Boolean),
    required("helped", sa.Boolean),
    required("slips", Record(tuple[Slip, ...], remembered=1024)),
    sa.Column("game_id", sa.Text),
    required("answers", Record(tuple[Answer, ...])),
    required("problem", sa.Text),
    required("checks", sa.Integer, server_default="0"),
    *optional_text("deal"),
    sa.Index("attempts_by_deal", "deal", "venue_id"),
    sa.Index("attempts_by_player", "player", "created"),
    sa.Index("attempts_by_venue", "venue", "venue_id"),
    sa.Index("attempts_by_student", "student_id"),
    sa.Index("attempts_by_sheet", "sheet_id"),
)

puzzles = sa.Table(
    "puzzles",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    required("text", sa.Text),
    required("listed", sa.Boolean),
    required("created", sa.Double),
    *optional_text("added_by"),
)

courses = sa.Table(
    "courses",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("title", sa.Text),
    required("zone", sa.Text),
    required("created", sa.Double),
    *optional_text("platform", "context", "members_url", "line_items_url", "asks_for"),
)


people = sa.Table(
    "people",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    *optional_text("course"),
    required("role", sa.Text),
    required("code", sa.Text, unique=True),
    *optional_text("name", "number", "login", "email", "canvas_id", "lms_user", "section"),
    required("dropped", sa.Boolean),
    *optional_text("name_key"),
    required("joined", sa.Double),
    *optional_text("origin", "secret"),
    may_belong_to("seat", "students.id"),
    sa.Index("people_by_name", "course", "name_key"),
    sa.Index("people_by_origin", "course", "origin"),
    sa.Index("people_by_seat", "seat"),
)

identifiers = sa.Table(
    "identifiers",
    metadata,
    belongs_to("person", "people.id", primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, primary_key=True),
    sa.Index("identifiers_by_value", "value"),
)

doubles = sa.Table(
    "doubles",
    metadata,
    belongs_to("person", "people.id", primary_key=True),
    belongs_to("other", "people.id", primary_key=True),
    sa.Index("doubles_by_other", "other"),
)

devices = sa.Table(
    "devices",
    metadata,
    sa.Column("device", sa.Text, primary_key=True),
    belongs_to("person", "people.id", primary_key=True),
    required("signed_in_as", sa.Text),
    sa.Index("devices_by_person", "person"),
)

# Its person may be a visitor, who has no row to belong to.
milestones = sa.Table(
    "milestones",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    required("value", sa.Text),
    required("at", sa.Double),
)

pairings = sa.Table(
    "pairings",
    metadata,
    belongs_to("room", "rooms.code", primary_key=True),
    *optional_text("member", "token", "player"),
    required("until", sa.Double),
)

hand_ins = sa.Table(
    "homework_hand_ins",
    metadata,
    belongs_to("sheet", "homework_students.id", primary_key=True),
    sa.Column("part", sa.Text, primary_key=True),
    required("at", sa.Double),
    required("slips", sa.Integer, server_default="0"),
    required("share", sa.Double, server_default="1"),
)

rubric_items = sa.Table(
    "rubric_items",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    belongs_to("assignment", "assignments.code"),
    required("task", sa.Text),
    required("points", sa.Double),
    required("comment", sa.Text),
    required("position", sa.Integer),
    sa.Index("rubric_items_by_assignment", "assignment"),
)

marks = sa.Table(
    "marks",
    metadata,
    belongs_to("sheet", "homework_students.id", primary_key=True),
    sa.Column("task", sa.Text, primary_key=True),
    *optional_text("items", "comment", "marker", "version"),
    required("outdated", sa.Boolean),
)

overrides = sa.Table(
    "overrides",
    metadata,
    belongs_to("sheet", "homework_students.id", primary_key=True),
    sa.Column("task", sa.Text, primary_key=True),
    required("points", sa.Double),
    *optional_text("reason", "author"),
    required("at", sa.Double),
)

grades = sa.Table(
    "grades",
    metadata,
    belongs_to("sheet", "homework_students.id", primary_key=True),
    *optional_text("assignment", "member"),
    required("points", sa.Double),
    required("shown", sa.Double),
    required("changes", sa.Integer),
    required("sent", sa.Integer),
    required("failures", sa.Integer),
    required("retry_at", sa.Double),
    *optional_text("trouble"),
    sa.Column("submitted", sa.Double),
    sa.Index("grades_by_assignment", "assignment"),
)

attendance = sa.Table(
    "attendance",
    metadata,
    belongs_to("person", "people.id", primary_key=True),
    sa.Column("room", sa.Text, primary_key=True),
    required("name", sa.Text),
    required("created", sa.Double),
    required("came", sa.Boolean),
    *optional_text("seat"),
)

platforms = sa.Table(
    "lti_platforms",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    *optional_text("site", "issuer", "client_id", "deployments"),
    *optional_text("login_url", "token_url", "keys_url", "audience"),
)

nonces = sa.Table(
    "lti_nonces",
    metadata,
    sa.Column("nonce", sa.Text, primary_key=True),
    required("used", sa.Double),
)

tables = sa.Table(
    "tables",
    metadata,
    sa.Column("token", sa.Text, primary_key=True),
    required("player", sa.Text),
    required("title", sa.Text),
    required("rounds", sa.Integer),
    required("experts", sa.Integer),
    required("size", sa.Integer),
    required("created", sa.Double),
    required("whole", sa.Boolean),
    required("outline", Record(TableOutline)),
    required("link", sa.Text, server_default=""),
    sa.Column("reading", sa.Text),  # JSON, which the lab reads
    sa.Index("tables_by_link", "link"),
    sa.Index("tables_by_player", "player", "created"),
)

pieces = sa.Table(
    "table_pieces",
    metadata,
    belongs_to("token", "tables.token", primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    required("packed", sa.LargeBinary),
)

snapshots = sa.Table(
    "snapshots",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("size", sa.Integer),
    required("snapshot", sa.Text),
)

# An excerpt belongs to one game, or to the activity whose games all share it.
excerpts = sa.Table(
    "excerpts",
    metadata,
    sa.Column("game_id", sa.Text, sa.ForeignKey("games.id", ondelete="CASCADE"), unique=True),
    sa.Column(
        "activity_id", sa.Text, sa.ForeignKey("activities.id", ondelete="CASCADE"), unique=True
    ),
    required("snapshot_id", sa.Text, sa.ForeignKey("snapshots.id")),
    required("start", sa.Integer),
    required("rounds", sa.Integer),
    sa.Index("excerpts_by_snapshot", "snapshot_id"),
)

# How SQLite's server processes notice each other's changes.
writers = sa.Table(
    "writers",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    required("announcements", sa.BigInteger),
)
