"""A visitor can open a room, for a duel with a friend."""

from alembic import op

from webapp.storage.migrations.columns import optional_text

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("rooms", *optional_text("host"))
