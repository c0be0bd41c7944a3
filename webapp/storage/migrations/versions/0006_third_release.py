"""From the format of version 0.2.0 to that of 0.3.0."""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from webapp.storage.keys import new_token
from webapp.storage.migrations.columns import required

revision = "0006"
down_revision = "0005"

Json = dict[str, Any]
SETUPS = {"experts": {"board": "panel", "experts": 1}, "congestion": {"board": "congestion"}}
ROADS = ((10, 100), (20, 60), (30, 90), (25, 100))  # in hundredths, when empty and when full
APOSTROPHES = "[\u2018\u2019\u02bc\u2032\u00b4`]"


def upgrade() -> None:
    op.add_column("games", required("hint_shown", sa.Boolean, server_default=sa.false()))
    op.add_column("picks", sa.Column("stamp", sa.BigInteger))
    op.add_column("rooms", sa.Column("ticked", sa.Double))
    op.add_column("students", required("origin", sa.Text, server_default=""))
    op.add_column("students", required("seen", sa.Boolean, server_default=sa.true()))
    op.add_column("activities", sa.Column("lesson_step", sa.Integer))
    op.create_index("students_by_origin", "students", ["room", "origin"])
    op.add_column("homework_answers", required("sender", sa.Text, server_default=""))
    op.add_column("homework_answers", required("stamp", sa.BigInteger, server_default="0"))
    op.add_column("homework_students", required("origin", sa.Text, server_default=""))
    op.add_column("homework_students", required("merged_codes", sa.Text, server_default=""))
    op.add_column("homework_devices", required("sheet", sa.Text, server_default=""))
    op.create_index("homework_by_origin", "homework_students", ["assignment", "origin", "joined"])
    op.add_column("students", required("merged_codes", sa.Text, server_default=""))
    op.add_column("tables", required("link", sa.Text, server_default=""))
    op.add_column("tables", sa.Column("reading", sa.Text))
    op.execute("UPDATE tables SET link = token")
    op.create_index("tables_by_link", "tables", ["link"])
    op.drop_index("stretches_by_tape")
    op.rename_table("tapes", "snapshots")
    op.rename_table("stretches", "excerpts")
    op.execute("ALTER TABLE snapshots RENAME COLUMN tape TO snapshot")
    op.execute("ALTER TABLE excerpts RENAME COLUMN tape_id TO snapshot_id")
    op.create_index("excerpts_by_snapshot", "excerpts", ["snapshot_id"])
    op.execute("UPDATE homework_devices SET sheet = student_id")
    straighten_apostrophes(op.get_bind())
    op.execute(
        """UPDATE homework_students SET extension = (
            SELECT MAX(other.extension) FROM homework_students AS other
            WHERE other.assignment = homework_students.assignment
            AND other.name_key = homework_students.name_key)"""
    )
    referee_the_crowds()


def straighten_apostrophes(db: sa.Connection) -> None:
    """It repeats `identity.key_of`, which later versions may change."""
    rekey = sa.text("UPDATE homework_students SET name_key = :key WHERE id = :id")
    for student_id, name in db.execute(sa.text("SELECT id, name FROM homework_students")).all():
        if (straight := re.sub(APOSTROPHES, "'", name)) != name:
            folded = unicodedata.normalize("NFKC", straight).casefold()
            key = "".join(each for each in folded if each.isprintable() and not each.isspace())
            db.execute(rekey, {"key": key, "id": student_id})


def referee_the_crowds() -> None:
    """The two games for a crowd get the records that the referee now makes."""
    db, found = op.get_bind(), sa.MetaData()
    activities, games, rounds = (
        sa.Table(name, found, autoload_with=db) for name in ("activities", "games", "rounds")
    )
    for activity in db.execute(activities.select().where(activities.c.kind.in_(SETUPS))).all():
        plan = json.loads(activity.plan)
        plan["setup"] |= SETUPS[activity.kind]
        db.execute(activities.update().filter_by(id=activity.id), {"plan": json.dumps(plan)})
        game = (
            db.execute(games.select().filter_by(venue="class", venue_id=activity.id))
            .one()
            ._asdict()
        )
        old = db.execute(
            rounds.select().filter_by(game_id=game["id"]).order_by(rounds.c.number)
        ).all()
        history = [(json.loads(row.round or "{}"), json.loads(row.position)) for row in old]
        if activity.kind == "experts":
            rewritten = [(game, list(panel(history, plan["setup"])))]
        else:
            twins = game | {"id": new_token(), "replay": new_token(), "entrant": "twins"}
            db.execute(games.insert(), twins)
            towns = (game, "class"), (twins, "bots")
            rewritten = [(each, list(town(history, plan["setup"], whose))) for each, whose in towns]
        for each, records in rewritten:
            totals = {name: records[-1][1][name] for name in ("cost", "paid", "best")}
            db.execute(
                games.update().filter_by(id=each["id"]),
                {"setup": json.dumps(plan["setup"]), **totals},
            )
            db.execute(rounds.delete().filter_by(game_id=each["id"]))
            db.execute(rounds.insert(), [row_of(each["id"], *record) for record in records])


def row_of(game_id: str, played: Json, after: Json) -> Json:
    stored = {"round": json.dumps(played) if played else None, "position": json.dumps(after)}
    return {
        "game_id": game_id,
        "number": after["played"],
        "cost": after["cost"],
        "best": after["best"],
        **stored,
    }


def standing(setup: Json, totals: list[float], expected: float) -> Json:
    return {
        "totals": totals,
        "algorithms": {setup["learner"]: {"memory": totals, "expected": expected}},
    }


def panel(history: list[tuple[Json, Json]], setup: Json) -> Iterator[tuple[Json, Json]]:
    """The head count, which was stored as an algorithm, becomes the one expert."""
    mistakes = 0.0
    for played, after in history:
        if played:
            wrong = after["algorithms"]["head-count"]["expected"] - mistakes
            mistakes += wrong
            played = played | {
                "advice": [played["label"] ^ int(wrong)],
                "costs": [wrong],
                "extra": [after["best"]],
            }
        yield played, after | standing(setup, [mistakes], mistakes)


def town(history: list[tuple[Json, Json]], setup: Json, whose: str) -> Iterator[tuple[Json, Json]]:
    """The cars, which were stored as an algorithm's memory, become each round's move."""
    totals, cost, paid, rival = [0.0] * setup["experts"], 0.0, 0.0, 0.0
    for played, after in history:
        if played:
            cars = after["algorithms"][whose]["memory"]
            drivers = sum(cars) or 1
            costs = [
                (empty * drivers + (full - empty) * count) / (100 * drivers)
                for (empty, full), count in zip(ROADS, cars, strict=False)
            ]
            weights = [(1 - setup["epsilon"]) ** (total - min(totals)) for total in totals]
            rival += sum(map(float.__mul__, weights, costs)) / sum(weights)
            odds, choice = [count / drivers for count in cars], cars.index(max(cars))
            trip = sum(map(float.__mul__, odds, costs))
            cost, paid = cost + trip, paid + costs[choice]
            totals = [round(each, 9) for each in map(float.__add__, totals, costs)]
            scored = {"odds": odds, "choice": choice, "expected": trip, "paid": costs[choice]}
            played = played | scored | {"costs": costs, "extra": cars}
        yield (
            played,
            after
            | standing(setup, totals, rival)
            | {"cost": cost, "paid": paid, "best": min(totals)},
        )
