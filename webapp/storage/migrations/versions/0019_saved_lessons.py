"""Lessons are saved apart from rooms, and a room knows which one it runs."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "saved_lessons",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("course", sa.Text, sa.ForeignKey("courses.id", ondelete="CASCADE")),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("steps", sa.Text, nullable=False),
        sa.Column("changed", sa.Double, nullable=False),
    )
    for name in ("saved", "step_ids"):
        op.add_column("lessons", sa.Column(name, sa.Text, nullable=False, server_default=""))
