"""Slips can cost points. In the assignments that are already set, they cost none."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

COLUMNS: tuple[tuple[str, str, Any, str], ...] = (
    ("assignments", "checks", sa.Integer(), "0"),
    ("assignments", "slip_cost", sa.Double(), "0"),
    ("attempts", "checks", sa.Integer(), "0"),
    ("attempts", "deal", sa.Text(), ""),
    ("homework_hand_ins", "slips", sa.Integer(), "0"),
    ("homework_hand_ins", "share", sa.Double(), "1"),
)


def upgrade() -> None:
    for table, name, kind, default in COLUMNS:
        op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))
    op.create_index("attempts_by_deal", "attempts", ["deal", "venue_id"])
