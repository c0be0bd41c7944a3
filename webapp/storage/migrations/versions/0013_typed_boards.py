"""Boards keep typed state, a round has each call's cost, and a false bound is a set-up's claim."""

import json
from collections.abc import Callable
from itertools import product
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

Json = dict[str, Any]

CLAIMS = {
    "iterated-majority": {
        "formula": "M ≤ log₂ n·(OPT + 1)",
        "says": "Somebody claims this limit on the mistakes of Iterated Majority.",
        "flaw": "It forgets the mistake that removes the last trusted advisor.",
        "scored": True,
    },
    "weighted-majority": {
        "formula": "M ≤ 2.4·OPT + log₂ n",
        "says": "Somebody claims this limit on the mistakes of Weighted Majority.",
        "flaw": "The factor belongs on both terms, and it must be rounded up.",
        "scored": True,
    },
}

# By board, a round's detail from its old `extra`.
DETAILS: dict[str, Callable[[list[float]], Any]] = {
    "congestion": lambda extra: list(map(int, extra)),
    "cuts": list,
    "duel": lambda extra: [int(extra[0]), True],
    "panel": lambda extra: extra[0],
    "penalties": lambda extra: [extra[-1], int(extra[0]) if extra[1:] else 0],
}


def upgrade() -> None:
    db = op.get_bind()
    for label, space in product((0, 1), ("", " ")):  # an earlier migration wrote spaces
        old = f'"label":{space}{label}'
        replace_text(db, "round", old, f'"call_costs":[{label},{1 - label}],{old}')
    replace_text(db, "position", '"jams":', '"recent":')
    for board in *DETAILS, "switches", "wall", "routes", "labels":
        type_rounds(db, board)
    type_duels(db)
    for table, column in ("games", "setup"), ("activities", "plan"), ("assignments", "plans"):
        claim_in_setups(db, table, column)


def replace_text(db: sa.Connection, name: str, old: str, new: str) -> None:
    column = sa.column(name, sa.Text)
    rows = sa.table("rounds", column).update().where(column.contains(old))
    db.execute(rows.values({name: sa.func.replace(column, old, new)}))


def type_rounds(db: sa.Connection, board: str) -> None:
    games = sa.table("games", sa.column("id"), sa.column("setup", sa.Text))
    rounds = sa.table("rounds", *map(sa.column, ("game_id", "number", "round", "position")))
    one = rounds.update().filter_by(game_id=sa.bindparam("game"), number=sa.bindparam("at"))
    on_board = sa.select(games).where(games.c.setup.contains(f'"{board}"'))
    for game_id, text in db.execute(on_board).all():
        setup, changes = json.loads(text), []
        if setup["board"] != board or (board == "routes" and not setup.get("fog")):
            continue
        for row in db.execute(sa.select(rounds).filter_by(game_id=game_id)).all():
            position = with_state(setup, json.loads(row.position))
            played = row.round and dumped(with_detail(board, json.loads(row.round)))
            changes.append(
                {"game": game_id, "at": row.number, "round": played, "position": dumped(position)}
            )
        if changes:
            db.execute(one, changes)


def with_detail(board: str, record: Json) -> Json:
    extra = record.pop("extra", None)
    return record | {"detail": DETAILS[board](extra)} if extra else record


def with_state(setup: Json, position: Json) -> Json:
    board = setup["board"]
    extra, pinned, tried = (position.pop(name, []) for name in ("extra", "pinned", "tried"))
    state: Any = extra or pinned or tried or None
    if extra and board == "cuts":
        state = [extra[at : at + 4] for at in range(0, len(extra), 4)]
    elif extra and board == "wall":
        state = [extra[: setup["relevant"]], extra[setup["relevant"] :]]
    elif extra and board == "duel":
        state = bout_of(setup["experts"], extra)
    elif board == "labels" and not setup.get("claim"):
        position["recent"] = position.get("labels", [])[-6:]
    return position | {"state": state, "deal": with_detail(board, position.get("deal", {}))}


def bout_of(roads: int, codes: list[float]) -> list[Any]:
    """Each turn was five digits: who drove, the two roads, and for whom the robot moved."""
    turns = [list(map(int, f"{code:05.0f}")) for code in codes]
    drives, mine, theirs, for_me, for_them = zip(*turns, strict=True)
    return [roads, flags(drives), mine, theirs, flags(for_me), flags(for_them)]


def flags(digits: tuple[int, ...]) -> list[bool]:
    return list(map(bool, digits))


def type_duels(db: sa.Connection) -> None:
    activities = sa.table("activities", *map(sa.column, ("id", "kind", "plan")))
    standings = sa.table("standings", *map(sa.column, ("activity_id", "student_id", "standing")))
    for duel in db.execute(sa.select(activities).filter_by(kind="duel")).all():
        roads = json.loads(duel.plan)["setup"]["experts"]
        for row in db.execute(sa.select(standings).filter_by(activity_id=duel.id)).all():
            seat = json.loads(row.standing)
            codes = seat.pop("turns", None)
            seat["bout"] = bout_of(roads, codes) if codes else None
            one = standings.update().filter_by(activity_id=duel.id, student_id=row.student_id)
            db.execute(one.values(standing=dumped(seat)))


def claim_in_setups(db: sa.Connection, table: str, name: str) -> None:
    column = sa.column(name, sa.Text)
    rows = sa.table(table, column)
    found = sa.select(column).distinct().where(column.contains('"puzzle"'))
    for text in db.scalars(found).all():
        changed = dumped(json.loads(text, object_hook=with_claim))
        db.execute(rows.update().where(column == text).values({name: changed}))


def with_claim(record: Json) -> Json:
    if record.get("board") != "puzzle":
        return record
    return record | {"board": "advice", "budget": 1000, "claim": CLAIMS[record["learner"]]}


def dumped(record: Any) -> str:
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False)
