"""Values of ε that were tried, for homework or on the story's dial, become attempts."""

import hashlib
import json
import secrets
import time
from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

IN_A_COURSE = (20, 40, 70, 120, 200, 400)  # the short game's rounds, dealt by a sheet's lot
TARGETS = {
    **{20: 2.29, 40: 3.15, 70: 4.03, 100: 4.84, 120: 5.28, 200: 6.74, 400: 9.43, 1000: 14.75},
    **{2000: 20.75, 4000: 29.23, 7000: 38.58, 10_000: 46.06, 12_000: 50.43},
    **{20_000: 65.03, 40_000: 91.86},
}
ON_THE_DIAL = {
    **{0.003: 164.148835, 0.01: 69.191026, 0.03: 24.910753, 0.1: 13.409956},
    **{0.2: 17.249823, 0.3: 24.25962, 0.5: 42.931166, 0.9: 102.874647},
}
TRIALS = sa.text(
    "SELECT s.id, t.part, s.lot, a.code, a.plans, t.tried, t.epsilon, t.regret"
    " FROM homework_trials t JOIN homework_students s ON s.id = t.student_id"
    " JOIN assignments a ON a.code = s.assignment ORDER BY s.id, t.part, t.tried"
)
INSERT = sa.text(
    "INSERT INTO attempts (id, player, exercise, venue, venue_id, sheet_id, created, answered,"
    ' misses, "over", helped, slips, answers, problem)'
    " VALUES (:id, :player, :exercise, :venue, :venue_id, :sheet_id, :created, :answered,"
    " 0, :over, FALSE, '[]', :answers, :problem)"
)


def rounds_dealt(part: str, lot: str, plans: str) -> int:
    drawn = int.from_bytes(hashlib.sha256(f"{lot} epsilon".encode()).digest())
    short = IN_A_COURSE[drawn % len(IN_A_COURSE)] if "epsilon" in json.loads(plans) else 100
    return short if part == "short" else 100 * short


def attempt(rounds: int, tried: list[tuple[float, float]], **place: object) -> dict[str, object]:
    target = TARGETS[rounds]
    answers = [
        {
            "given": [str(epsilon)],
            "words": f"With ε = {epsilon}, my regret is {regret:,.2f}.",
            "right": round(regret, 2) <= target,
            "point": [epsilon, regret],
        }
        for epsilon, regret in tried
    ]
    prompt = f"Find an ε that gives a regret of {target} or less."
    problem = {
        "title": "How fast should it learn?",
        "face": "robot-dice",
        "given": f"Two roads take turns to jam for {rounds // 2:,} days, and then one stays "
        "jammed for as long. A jammed road loses the share ε of its weight.",
        "questions": [{"kind": "tuning", "prompt": prompt, "rounds": rounds, "target": target}],
    }
    return place | {
        "id": secrets.token_urlsafe(12),
        "exercise": f"epsilon-{rounds}",
        "answered": len(answers),
        "over": any(each["right"] for each in answers),
        "answers": json.dumps(answers),
        "problem": json.dumps(problem),
    }


def upgrade() -> None:
    db, attempts = op.get_bind(), []
    for (sheet, part), group in groupby(db.execute(TRIALS).all(), lambda row: row[:2]):
        first, *_ = trials = list(group)
        rounds = rounds_dealt(part, first.lot, first.plans)
        place = {"venue": "homework", "venue_id": first.code, "sheet_id": sheet, "player": ""}
        tried = [(each.epsilon, each.regret) for each in trials]
        attempts.append(attempt(rounds, tried, created=first.tried, **place))
    for player, path in db.execute(sa.text("SELECT player, path FROM members")).all():
        epsilons = json.loads(path).get("path-dial", ())
        if tried := [(each, ON_THE_DIAL[each]) for each in epsilons if each in ON_THE_DIAL]:
            place = {"venue": "path", "venue_id": "tune", "sheet_id": None, "player": player}
            attempts.append(attempt(1000, tried, created=time.time(), **place))
    if attempts:
        db.execute(INSERT, attempts)
    op.drop_table("homework_trials")
