"""Server processes tell each other which room has changed, and not only that something has."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.drop_table("writers")
    op.create_table(
        "topics",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("number", sa.BigInteger, nullable=False),
        sa.Column("sender", sa.Text, nullable=False),
    )
    op.create_index("topics_by_number", "topics", ["number"])
