"""Who sent an answer, where a sheet was started, and what a merge keeps. One name, one student."""

import re
import unicodedata

import sqlalchemy as sa
from alembic import op

from webapp.storage.schema import required

revision = "0007"
down_revision = "0006"

APOSTROPHES = "[\u2018\u2019\u02bc\u2032\u00b4`]"


def upgrade() -> None:
    op.add_column("homework_answers", required("sender", sa.Text, server_default=""))
    op.add_column("homework_answers", required("stamp", sa.BigInteger, server_default="0"))
    op.add_column("homework_students", required("origin", sa.Text, server_default=""))
    op.add_column("homework_students", required("merged_codes", sa.Text, server_default=""))
    op.add_column("homework_devices", required("sheet", sa.Text, server_default=""))
    op.create_index("homework_by_origin", "homework_students", ["assignment", "origin", "joined"])
    op.execute("UPDATE homework_devices SET sheet = student_id")
    straighten_apostrophes(op.get_bind())
    op.execute(
        """UPDATE homework_students SET extension = (
            SELECT MAX(other.extension) FROM homework_students AS other
            WHERE other.assignment = homework_students.assignment
            AND other.name_key = homework_students.name_key)"""
    )


def straighten_apostrophes(db: sa.Connection) -> None:
    """It repeats `identity.key_of`, which later versions may change."""
    rekey = sa.text("UPDATE homework_students SET name_key = :key WHERE id = :id")
    for student_id, name in db.execute(sa.text("SELECT id, name FROM homework_students")).all():
        if (straight := re.sub(APOSTROPHES, "'", name)) != name:
            folded = unicodedata.normalize("NFKC", straight).casefold()
            key = "".join(each for each in folded if each.isprintable() and not each.isspace())
            db.execute(rekey, {"key": key, "id": student_id})
