"""An instructor is asked about possible doubles. Namesakes who joined by a link are the first."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

NAMESAKES = """
INSERT INTO doubles (person, other)
SELECT people.id, names.first_id FROM people JOIN (
    SELECT course, name_key, MIN(id) AS first_id FROM people
    WHERE role = 'student' AND NOT dropped
    AND course IN (SELECT id FROM courses WHERE asks_for != '')
    GROUP BY course, name_key
) AS names ON names.course = people.course AND names.name_key = people.name_key
WHERE people.role = 'student' AND NOT people.dropped AND people.id != names.first_id
"""


def upgrade() -> None:
    columns = (
        sa.Column(name, sa.Text, sa.ForeignKey("people.id", ondelete="CASCADE"), primary_key=True)
        for name in ("person", "other")
    )
    op.create_table("doubles", *columns)
    op.create_index("doubles_by_other", "doubles", ["other"])
    op.execute(NAMESAKES)
