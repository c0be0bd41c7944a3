"""A student can be excused, attendance outlasts its room, and a score has the time of its work."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column(
        "homework_students",
        sa.Column("excused", sa.Boolean, nullable=False, server_default=sa.false()),
    )
    op.add_column("grades", sa.Column("submitted", sa.Double))
    op.execute("UPDATE grades SET submitted = 0 WHERE sent > 0")
    op.create_table(
        "attendance",
        sa.Column(
            "person", sa.Text, sa.ForeignKey("people.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("room", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("came", sa.Boolean, nullable=False),
        sa.Column("seat", sa.Text, nullable=False, server_default=""),
    )
