"""Plays the games of docs/new-game.md everywhere. test_new_kind.py runs these in a copy."""

import random
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest

from game import Refusal
from game.levels import LEVELS
from game.referee import Referee
from game.trials import moves_by_bot
from tests.classroom import in_background, rows_of
from tests.courses import Assignment, Course, went_to
from tests.support import HTMX, shown, words
from webapp.rooms import background_tasks

LOSSES = {("0", "0"): 0, ("0", "1"): 0.3, ("1", "0"): 1, ("1", "1"): 0.3}  # by outcome and call
OF_OTHER_GAMES = re.compile(r"\b(market|jam|jammed|roads?|traffic|mistakes?|wrong)\b", re.I)


def in_neutral_words(page):
    text = unescape(words(page))
    assert not OF_OTHER_GAMES.findall(text), text
    return text


def carry_it(player, game):
    pages = [player.move(game, number, choice=1).text for number in range(1, 7)]
    assert all("you paid 0.30" in in_neutral_words(page) for page in pages)
    assert shown(pages[-1], "cost") == "1.80"
    return pages[-1]


def show_rock(player, game):
    assert player.move(game, 1, extra=3).status_code == 422
    for number in 1, 1, 2, 3:  # the first is sent twice
        reply = player.move(game, number, extra=0)
        assert reply.status_code == 200 and in_neutral_words(reply.text)
    return reply.text


def replay_of(visitor, page):
    """Also opens every page about the finished game."""
    for link in re.findall(r'href="(/replays/[^".]+)"', page):
        reply = visitor.get(link)
        assert reply.status_code == 200, link
    return re.search(r'href="(/replays/[\w-]+)"', page)[1]


def let_bots_play(app, teacher):
    teacher.do("bots", count=2)
    assert not all(in_background(app, background_tasks.move_bots, teacher.code) for _ in range(30))


def test_the_learner_the_experts_and_the_export_pay_the_boards_losses(visitor):
    game = visitor.start("umbrella")
    assert "Pay as little" in in_neutral_words(visitor.get(game, headers=HTMX).text)
    page = carry_it(visitor, game)
    replay = replay_of(visitor, page)
    assert shown(visitor.get(f"{replay}?round=2").text, "cost") == "0.60"
    totals, expected = np.zeros(4), 0.0
    for row in rows_of(visitor.get(f"{replay}/rounds.csv")):
        names = [f"Forecaster {each}" for each in range(1, 5)]
        costs = [LOSSES[row["outcome"], row[f"advice: {name}"]] for name in names]
        assert [float(row[f"cost: {name}"]) for name in names] == costs
        expected += 0.5**totals @ costs / (0.5**totals).sum()
        totals += costs
    assert float(row["regret"]) == pytest.approx(1.8 - totals.min())
    for where in page, visitor.get(f"{replay}/against").text:
        numbers = map(float, re.findall(r"\d+\.?\d*", words(where)))
        assert any(abs(each - expected) < 0.0051 for each in numbers)
    assert "As played:" in where
    assert "As played:" not in visitor.get(f"{replay}/against?learner=weighted-majority").text


def test_a_voter_is_refused_where_losses_are_not_0_or_1():
    setup = replace(LEVELS["umbrella"].setup, rivals=("weighted-majority",))
    with pytest.raises(Refusal, match="every mistake costs 1"):
        Referee(setup).begin(np.random.default_rng(0))


def test_a_boards_own_state_is_stored(visitor):
    replay = replay_of(visitor, show_rock(visitor, visitor.start("hands")))
    rows = rows_of(visitor.get(f"{replay}/rounds.csv"))
    assert {row["cost: Paper"] for row in rows} == {"0.0"}
    wins = sum(row["choice"] == "2" for row in rows)
    assert shown(visitor.get(f"{replay}?round=3").text, "wins") == str(wins)


def test_three_hands_cannot_be_set_to_five(visitor):
    assert 'name="experts"' not in visitor.get("/levels/hands").text
    with pytest.raises(Refusal, match="no setting"):
        LEVELS["hands"].customised(experts=5)
    with pytest.raises(Refusal, match="5 rows"):
        Referee(replace(LEVELS["hands"].setup, experts=5)).begin(np.random.default_rng(0))


@pytest.mark.parametrize(("level", "play"), [("umbrella", carry_it), ("hands", show_rock)])
def test_a_room_at_its_own_pace_with_bots(app, teacher, level, play):
    teacher.begin("selfpaced", level=level)
    (student,) = teacher.admit()
    play(student, student.own_game())
    let_bots_play(app, teacher)
    assert "3 of 3 have finished" in in_neutral_words(teacher.projector)


def test_a_bot_that_finds_no_legal_move_gives_up():
    referee = Referee(LEVELS["hands"].setup)
    position = referee.begin(np.random.default_rng(0))

    class Forbidding(type(referee.board)):
        def judge(self, position, move, history):
            raise Refusal("No.")

    board = Forbidding(referee.setup, referee.learner)
    assert moves_by_bot(board, position, (), random.Random(0), skill=0.5) == []


def test_a_room_in_lock_step(teacher):
    teacher.begin("lockstep", level="umbrella")
    (student,) = teacher.admit()
    student.pick(1), teacher.press()
    assert "you paid 0.30" in in_neutral_words(student.screen)
    assert "cost 0.30" in in_neutral_words(teacher.projector)
    assert [row["cost"] for row in teacher.export()] == ["0.3"]


def test_a_room_that_votes(teacher):
    teacher.begin("jury", level="hands")
    (student,) = teacher.admit()
    student.pick(2), teacher.press()
    assert "Your votes chose Scissors" in in_neutral_words(student.screen)


@pytest.mark.parametrize(("level", "share"), [("umbrella", 100), ("hands", 1)])
def test_a_task_in_a_course(teacher, level, share):
    course = Course(teacher)
    assignment = Assignment(course, "drill-coin")
    went_to(teacher.post(f"{assignment.tasks}/level", level=level, share=share))
    ada = assignment.pupil("Ada")
    game = ada.open(f"level-{level}")
    if level == "hands":  # each student is dealt a length of their own
        ada.move(game, 1, routine="0")
    else:
        carry_it(ada, game)
    assert course.totals()["Lovelace"] == 1
