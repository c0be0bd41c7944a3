"""What it takes to judge repeated, late and crowding requests, and to go back in a lesson."""

import sqlalchemy as sa
from alembic import op

from webapp.storage.schema import required

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("games", required("hint_shown", sa.Boolean, server_default=sa.false()))
    op.add_column("picks", sa.Column("stamp", sa.BigInteger))
    op.add_column("rooms", sa.Column("ticked", sa.Double))
    op.add_column("students", required("origin", sa.Text, server_default=""))
    op.add_column("students", required("seen", sa.Boolean, server_default=sa.true()))
    op.add_column("activities", sa.Column("lesson_step", sa.Integer))
    op.create_index("students_by_origin", "students", ["room", "origin"])
