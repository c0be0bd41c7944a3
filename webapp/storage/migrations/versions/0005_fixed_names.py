"""A name that the instructor gave cannot be changed by the student."""

import sqlalchemy as sa
from alembic import op

from webapp.storage.migrations.columns import required

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("students", required("name_fixed", sa.Boolean, server_default=sa.false()))
