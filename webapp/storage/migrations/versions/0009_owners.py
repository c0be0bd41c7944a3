"""A counterexample game goes with its attempt, and a lab report with its game or table."""

from alembic import op

revision = "0009"
down_revision = "0008"

OWNERS = (
    ("games", "attempt_id", "attempts (id)"),
    ("lab_jobs", "game_id", "games (id)"),
    ("lab_jobs", "table_token", "tables (token)"),
)


def upgrade() -> None:
    for table, column, owner in OWNERS:  # Alembic cannot add a foreign key to a table in SQLite
        op.execute(f"ALTER TABLE {table} ADD {column} TEXT REFERENCES {owner} ON DELETE CASCADE")
        op.create_index(f"{table}_by_{column}", table, [column])
    op.execute("DELETE FROM lab_jobs")  # a report is worked out again when it is wanted
    op.execute(
        "DELETE FROM games"
        " WHERE venue = 'counterexample' AND venue_id NOT IN (SELECT id FROM attempts)"
    )
    op.execute("UPDATE games SET attempt_id = venue_id WHERE venue = 'counterexample'")
