"""A room's bet and a drill's choice are stored in one form, which names the right option."""

import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def opening_option(answer: str, options: list[str]) -> int | None:
    """A bet with no `right` was marked by the longest option that its answer opens with."""
    bare = [each.casefold().rstrip(".!") for each in options]
    for stop in reversed(list(re.finditer(r"(?<![.!])[.!]+\s|$", answer))):
        name = answer[: stop.start()]
        if name in options:
            return options.index(name)
        if name and name.casefold().rstrip(".!") in bare:
            return bare.index(name.casefold().rstrip(".!"))
    return None


def bet(old: dict[str, Any]) -> dict[str, Any]:
    options, answer, right = old.get("options", []), old.get("answer", ""), old.get("right")
    new: dict[str, Any] = {name: old[name] for name in ("votes", "answered_later") if name in old}
    new |= {"prompt": old["question"], "solution": answer}
    new["options"] = [{"label": label} for label in options]
    if not options:
        return new | {"between": right}
    return new | {"right": int(right[0]) if right else opening_option(answer, options)}


def problem(old: dict[str, Any]) -> dict[str, Any]:
    """The right option was the one with no slip."""
    for question in old["questions"]:
        if question["kind"] == "choice":
            question["right"] = [each["slip"] for each in question["options"]].index("")
    return old


def upgrade() -> None:
    db = op.get_bind()
    for table, column, which, changed in (
        ("activities", "plan", "kind IN ('bet', 'answer')", bet),
        ("attempts", "problem", "exercise = 'drill-vote'", problem),
    ):
        rows = db.execute(sa.text(f"SELECT id, {column} FROM {table} WHERE {which}")).all()
        new = [
            {"id": key, "value": json.dumps(changed(json.loads(text)), ensure_ascii=False)}
            for key, text in rows
        ]
        if new:
            db.execute(sa.text(f"UPDATE {table} SET {column} = :value WHERE id = :id"), new)
