"""The lab keeps its reports in memory, and works one out again when it is wanted."""

from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.drop_table("lab_jobs")
