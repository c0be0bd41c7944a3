"""From the format of version 0.3.0 to that of 0.4.0."""

import sqlalchemy as sa
from alembic import op

from webapp.storage.schema import may_belong_to, required

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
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
    )
