"""A summary's score follows one rule in every activity."""

import re

import pytest

from tests.remote import Program


@pytest.mark.parametrize(
    ("level", "move"), [("penalties", {"extra": [1]}), ("mind-reader", {"label": 0})]
)
def test_a_share_is_from_0_to_1(app, teacher, level, move):
    teacher.begin("selfpaced", level=level)
    program = Program(app, teacher.code)
    state = program.post("games").json
    while not state["score"]:
        state = program.post("moves", round=state["round"], **move).json
    shown = float(re.search(r"[\d.]+", state["score"]["text"])[0])
    assert float(teacher.export("summary")[0]["score"]) == pytest.approx(shown / 100, abs=0.011)


def test_a_bet_scores_1_or_0_once_its_answer_is_out(teacher):
    right, wrong, absent = teacher.admit(3)
    teacher.begin("bet", question="Which?", options="Red\nBlue", right="Blue")
    right.pick(1), wrong.pick(0)

    def scores():
        rows = {row["player"]: row["score"] for row in teacher.export("summary")}
        return [rows[each.name] for each in (right, wrong, absent)]

    teacher.press(), teacher.press()
    assert scores() == ["", "", ""]
    teacher.press()
    assert scores() == ["1", "0", ""]
