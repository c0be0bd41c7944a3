"""A room's guest, a homework's sheet and a course's member each become a person.

A homework outside a course gets a course of its own, which students join by its link. Its sheets'
totals need the rules of the games, so the server adds them when it starts.
"""

import json
import re
import secrets
import unicodedata

import sqlalchemy as sa
from alembic import op

from game import Refusal

revision = "0014"
down_revision = "0013"

APOSTROPHES = "[\u2018\u2019\u02bc\u2032\u00b4`]"
PARTICULARS = "name", "number", "login", "email", "canvas_id", "lms_user", "section"
IS_PLAIN = "assignment IN (SELECT code FROM assignments WHERE course = '')"
DROPPED = {
    "students": ("personal_code", "merged_codes", "member"),
    "homework_students": ("name", "personal_code", "joined", "origin", "merged_codes", "name_key"),
    "assignments": ("asks_for",),
}


def text(name: str, *more: sa.ForeignKey, **options: bool) -> sa.Column[str]:
    return sa.Column(name, sa.Text, *more, nullable=False, **options)  # type: ignore[arg-type]


def optional(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False, server_default="") for name in names]


def flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def owner() -> sa.Column[str]:
    return text("person", sa.ForeignKey("people.id", ondelete="CASCADE"), primary_key=True)


def rows(query: str) -> list[sa.Row[tuple[object, ...]]]:
    return list(op.get_bind().execute(sa.text(query)))


def run_for_each(statement: str, values: list[dict[str, object]]) -> None:
    if values:
        op.get_bind().execute(sa.text(statement), values)


def key_of(name: str) -> str:
    folded = unicodedata.normalize("NFKC", re.sub(APOSTROPHES, "'", name)).casefold()
    return "".join(letter for letter in folded if letter.isprintable() and not letter.isspace())


def add_tables() -> None:
    op.create_table(
        "people",
        text("id", primary_key=True),
        *optional("course"),
        text("role"),
        text("code", unique=True),
        *optional(*PARTICULARS),
        sa.Column("dropped", sa.Boolean, nullable=False),
        *optional("name_key"),
        sa.Column("joined", sa.Double, nullable=False),
        *optional("origin", "secret"),
        sa.Column("seat", sa.Text, sa.ForeignKey("students.id", ondelete="CASCADE")),
    )
    op.create_table(
        "identifiers", owner(), text("kind", primary_key=True), text("value", primary_key=True)
    )
    op.create_table("devices", text("device", primary_key=True), owner(), text("signed_in_as"))
    op.create_table(
        "milestones",
        text("person", primary_key=True),
        text("name", primary_key=True),
        text("value"),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.add_column("courses", *optional("asks_for"))
    op.add_column("students", flag("away"))
    op.add_column("homework_students", flag("preview"))
    op.create_index("people_by_name", "people", ["course", "name_key"])
    op.create_index("people_by_origin", "people", ["course", "origin"])
    op.create_index("people_by_seat", "people", ["seat"])
    op.create_index("identifiers_by_value", "identifiers", ["value"])
    op.create_index("devices_by_person", "devices", ["person"])
    op.create_index("students_by_person", "students", ["player"])
    op.create_index("homework_by_assignment", "homework_students", ["assignment"])


def move_members() -> None:
    """A member's `player` was in all their cookies, so it is now one of their devices."""
    kept = ", ".join(("id", "course", "role", "code", *PARTICULARS, "dropped"))
    op.execute(f"INSERT INTO people ({kept}, joined, secret) SELECT {kept}, 0, player FROM members")
    op.execute("INSERT INTO devices SELECT player, id, id FROM members WHERE role = 'student'")
    op.execute(
        "UPDATE games SET entrant = (SELECT id FROM members WHERE player = games.entrant)"
        " WHERE venue = 'path' AND entrant IN (SELECT player FROM members)"
    )
    for table in ("games", "attempts", "tables"):
        op.execute(
            f"UPDATE {table} SET player = (SELECT id FROM members WHERE player = {table}.player)"
            " WHERE player IN (SELECT player FROM members)"
        )
    members = rows("SELECT id, name, path FROM members")
    run_for_each(
        "UPDATE people SET name_key = :key WHERE id = :id",
        [{"id": each.id, "key": key_of(each.name)} for each in members],
    )
    times = {(each.member, each.chapter): each.at for each in rows("SELECT * FROM chapters_done")}
    values = dict.fromkeys(times)
    for member in members:
        path = json.loads(member.path)
        values |= {(member.id, slug): bet for slug, bet in path.get("path-bets", {}).items()}
        if "path-at" in path:
            values[member.id, "bookmark"] = path["path-at"]
    run_for_each(
        "INSERT INTO milestones VALUES (:person, :name, :value, :at)",
        [
            {"person": key[0], "name": key[1], "value": json.dumps(value), "at": times.get(key, 0)}
            for key, value in values.items()
        ],
    )


def move_seats() -> None:
    """A member who has two seats in a room keeps the one that a device holds."""
    op.execute("UPDATE students SET away = TRUE WHERE player LIKE 'left:%'")
    op.execute("UPDATE students SET origin = 'api:' WHERE player LIKE 'api:%' AND origin = ''")
    op.execute(
        "UPDATE students SET member = '', name = alias || ' (' || substr(id, 1, 4) || ')'"
        " WHERE away AND member != '' AND EXISTS (SELECT 1 FROM students other"
        " WHERE other.room = students.room AND other.member = students.member"
        " AND (NOT other.away OR other.id < students.id))"
    )
    op.execute(
        "INSERT INTO people (id, role, code, dropped, joined, seat)"
        " SELECT id, 'guest', personal_code, FALSE, joined, id FROM students WHERE member = ''"
    )
    op.execute(
        "INSERT INTO devices SELECT player, id, id FROM students WHERE member = '' AND NOT away"
    )
    op.execute("UPDATE students SET player = CASE WHEN member = '' THEN id ELSE member END")


def move_sheets() -> None:
    op.execute(
        "INSERT INTO people (id, course, role, code, name, dropped, name_key, joined, origin)"
        " SELECT id, assignment, 'student', personal_code, name, FALSE, name_key, joined,"
        " CASE WHEN origin = '' THEN 'unknown' ELSE origin END"
        f" FROM homework_students WHERE {IS_PLAIN}"
    )
    op.execute(
        "INSERT INTO devices SELECT player, student_id,"
        " CASE WHEN sheet = '' THEN student_id ELSE sheet END"
        f" FROM homework_devices WHERE {IS_PLAIN}"
    )
    merged = rows("SELECT id, merged_codes FROM homework_students WHERE merged_codes != ''")
    run_for_each(
        "INSERT INTO identifiers VALUES (:id, 'code', :code)",
        [{"id": each.id, "code": code} for each in merged for code in each.merged_codes.split()],
    )
    op.execute(f"UPDATE homework_students SET member = id WHERE {IS_PLAIN}")
    op.execute(
        "UPDATE homework_students SET preview = TRUE, member = COALESCE((SELECT MIN(player)"
        " FROM homework_devices WHERE student_id = homework_students.id), '') WHERE member = ''"
    )


def give_courses() -> None:
    """Each task is worth one point, and the ε task keeps the lengths that everybody was given."""
    for each in rows("SELECT * FROM assignments WHERE course = ''"):
        plans = {slug: {"same_lengths": slug == "epsilon"} for slug in json.loads(each.tasks)}
        opens = min(each.created, (each.deadline or each.created + 60) - 60) // 60 * 60
        values = {**each._asdict(), "course": secrets.token_urlsafe(12), "opens": opens}
        for statement in (
            "INSERT INTO courses (id, title, zone, created, asks_for)"
            " VALUES (:course, :title, :zone, :created, :asks_for)",
            "UPDATE people SET course = :course WHERE course = :code",
            "UPDATE assignments SET course = :course, lineage = code, plans = :plans,"
            " opens = :opens WHERE code = :code",
        ):
            run_for_each(statement, [values | {"plans": json.dumps(plans)}])


def give_work_to_persons() -> None:
    """The attempts come before the games of their counterexamples."""
    for table, column, source, person, where in (
        ("attempts", "student_id", "students", "player", "student_id IS NOT NULL"),
        ("attempts", "sheet_id", "homework_students", "member", "sheet_id IS NOT NULL"),
        ("games", "entrant", "students", "player", "venue = 'room'"),
        ("games", "entrant", "homework_students", "member", "venue = 'homework'"),
        ("games", "attempt_id", "attempts", "player", "attempt_id IS NOT NULL"),
    ):
        found = f"SELECT its.{person} FROM {source} its WHERE its.id = {table}.{column}"
        op.execute(f"UPDATE {table} SET player = COALESCE(({found}), player) WHERE {where}")


def upgrade() -> None:
    dialect = op.get_bind().dialect
    if dialect.name == "sqlite" and (dialect.server_version_info or ()) < (3, 35):
        raise Refusal(
            "Upgrading this database needs SQLite 3.35 or newer, which can drop a column. "
            "Nothing has changed. Start the server once with a newer Python, or on a newer system."
        )
    add_tables()
    move_members()
    move_seats()
    move_sheets()
    give_courses()
    give_work_to_persons()
    for table in ("homework_devices", "chapters_done", "members"):
        op.drop_table(table)
    for index in ("students_by_member", "students_by_code"):
        op.drop_index(index)
    for index in ("homework_by_origin", "homework_by_name", "homework_by_code"):
        op.drop_index(index)
    for table, columns in DROPPED.items():
        for column in columns:
            op.drop_column(table, column)
