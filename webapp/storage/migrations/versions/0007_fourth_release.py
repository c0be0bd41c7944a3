"""From the format of version 0.3.0 to that of 0.4.0."""

import sqlalchemy as sa
from alembic import op

from webapp.storage.migrations.columns import belongs_to, may_belong_to, optional_text, required

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    add_exercises()
    add_courses()


def add_exercises() -> None:
    op.create_table(
        "attempts",
        sa.Column("id", sa.Text, primary_key=True),
        *(required(name, sa.Text) for name in ("player", "exercise", "venue", "venue_id")),
        may_belong_to("student_id", "students.id"),
        may_belong_to("sheet_id", "homework_students.id"),
        required("created", sa.Double),
        required("answered", sa.Integer),
        required("misses", sa.Integer),
        required("over", sa.Boolean),
        required("helped", sa.Boolean),
        required("slips", sa.Text),
        sa.Column("game_id", sa.Text),
        required("answers", sa.Text),
        required("problem", sa.Text),
    )
    op.create_index("attempts_by_player", "attempts", ["player", "created"])
    op.create_index("attempts_by_venue", "attempts", ["venue", "venue_id"])
    op.create_index("attempts_by_student", "attempts", ["student_id"])
    op.create_index("attempts_by_sheet", "attempts", ["sheet_id"])
    op.create_table(
        "puzzles",
        sa.Column("name", sa.Text, primary_key=True),
        required("text", sa.Text),
        required("listed", sa.Boolean),
        required("created", sa.Double),
        *optional_text("added_by"),
    )


def add_courses() -> None:
    added = {
        "rooms": optional_text("name", "course"),
        "students": optional_text("member"),
        "homework_students": optional_text("member"),
        "assignments": [
            *optional_text("course", "lineage", "line_item"),
            required("plans", sa.Text, server_default="{}"),
            sa.Column("opens", sa.Double),
            required("late_days", sa.Integer, server_default="0"),
            required("penalty", sa.Double, server_default="0"),
            required("released", sa.Boolean, server_default=sa.false()),
        ],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)
    op.create_index("students_by_member", "students", ["member"])
    op.create_index("homework_by_member", "homework_students", ["member", "assignment"])
    op.create_table(
        "courses",
        sa.Column("id", sa.Text, primary_key=True),
        required("title", sa.Text),
        required("zone", sa.Text),
        required("created", sa.Double),
        *optional_text("platform", "context", "members_url", "line_items_url"),
    )
    op.create_table(
        "members",
        sa.Column("id", sa.Text, primary_key=True),
        belongs_to("course", "courses.id"),
        required("role", sa.Text),
        required("code", sa.Text, unique=True),
        required("player", sa.Text, unique=True),
        *optional_text("name", "number", "login", "email", "canvas_id", "lms_user", "section"),
        required("dropped", sa.Boolean),
        required("path", sa.Text),
        sa.Index("members_by_course", "course"),
    )
    op.create_table(
        "chapters_done",
        belongs_to("member", "members.id", primary_key=True),
        sa.Column("chapter", sa.Text, primary_key=True),
        required("at", sa.Double),
    )
    op.create_table(
        "pairings",
        belongs_to("room", "rooms.code", primary_key=True),
        *optional_text("member", "token", "player"),
        required("until", sa.Double),
    )
    op.create_table(
        "homework_hand_ins",
        belongs_to("sheet", "homework_students.id", primary_key=True),
        sa.Column("part", sa.Text, primary_key=True),
        required("at", sa.Double),
    )
    op.create_table(
        "rubric_items",
        sa.Column("id", sa.Text, primary_key=True),
        belongs_to("assignment", "assignments.code"),
        required("task", sa.Text),
        required("points", sa.Double),
        required("comment", sa.Text),
        required("position", sa.Integer),
        sa.Index("rubric_items_by_assignment", "assignment"),
    )
    op.create_table(
        "marks",
        belongs_to("sheet", "homework_students.id", primary_key=True),
        sa.Column("task", sa.Text, primary_key=True),
        *optional_text("items", "comment", "marker", "version"),
        required("outdated", sa.Boolean),
    )
    op.create_table(
        "overrides",
        belongs_to("sheet", "homework_students.id", primary_key=True),
        sa.Column("task", sa.Text, primary_key=True),
        required("points", sa.Double),
        *optional_text("reason", "author"),
        required("at", sa.Double),
    )
    op.create_table(
        "grades",
        belongs_to("sheet", "homework_students.id", primary_key=True),
        *optional_text("assignment", "member"),
        required("points", sa.Double),
        required("shown", sa.Double),
        required("changes", sa.Integer),
        required("sent", sa.Integer),
        required("failures", sa.Integer),
        required("retry_at", sa.Double),
        *optional_text("trouble"),
        sa.Index("grades_by_assignment", "assignment"),
    )
    op.create_table(
        "lti_platforms",
        sa.Column("id", sa.Text, primary_key=True),
        *optional_text("site", "issuer", "client_id", "deployments"),
        *optional_text("login_url", "token_url", "keys_url", "audience"),
    )
    op.create_table(
        "lti_nonces",
        sa.Column("nonce", sa.Text, primary_key=True),
        required("used", sa.Double),
    )
