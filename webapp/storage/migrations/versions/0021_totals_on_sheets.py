"""A sheet holds its own total, which had a table with one row for each sheet."""

import sqlalchemy as sa
from alembic import op

from webapp.storage.migrations.columns import optional_text, required

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    moved = [
        *(required(name, sa.Double, server_default="0") for name in ("points", "shown")),
        *(required(n, sa.Integer, server_default="0") for n in ("changes", "sent", "failures")),
        required("retry_at", sa.Double, server_default="0"),
        *optional_text("trouble"),
        sa.Column("submitted", sa.Double),
    ]
    for column in (*moved, required("graded", sa.Boolean, server_default=sa.true())):
        op.add_column("homework_students", column)
    names = ", ".join(each.name for each in moved)
    op.execute(
        f"UPDATE homework_students SET ({names}) = (SELECT {names} FROM grades "
        "WHERE sheet = homework_students.id) WHERE id IN (SELECT sheet FROM grades)"
    )
    op.execute(
        "UPDATE homework_students SET graded = false "
        "WHERE NOT preview AND id NOT IN (SELECT sheet FROM grades)"
    )
    op.drop_table("grades")
