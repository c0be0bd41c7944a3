"""The second lecture's games as their pages show them, its story, and its homework."""

import re

import pytest

from tests.classroom import rows_of
from tests.homework import Homework
from tests.path import SECOND_STORY
from tests.support import HTMX, shown, words
from tests.webapp.test_path import WON, begin, carry_on, option_for, told
from webapp.courses.second_lecture import USUAL


def play(visitor, game, moves):
    for number, fields in enumerate(moves, 1):
        reply = visitor.move(game, number, **fields)
        assert reply.status_code == 200, words(reply.text)
    return reply.text


@pytest.mark.parametrize(
    ("slug", "answer", "secret", "said"),
    [
        ("lower-bound", "It doubles", "4.91", "2.43 12 4.91 48 9.85 192 19.72 768"),
        ("doubling", "Within 3 times", "grows like √T", "the first line allows"),
        ("winnow", "40", "at most 12", "6 misses and 0 false alarms"),
        ("minimax", "They go in circles", "79.6%", "so the value is at least that"),
        ("boosting", "Perfect", "The weights sent", "allow 5.80 points wrong. The vote got 0"),
    ],
)
def test_each_chapter_keeps_its_answer_until_the_bet(visitor, slug, answer, secret, said):
    game = begin(visitor, slug)
    ending = play(visitor, game, SECOND_STORY[slug])
    assert 'id="ending"' in ending and secret not in words(ending)
    right = option_for(slug, answer)
    afterwards = told(visitor, slug, right)
    assert WON in afterwards and said in afterwards
    assert secret in words(visitor.get(game, headers=HTMX).text)
    assert carry_on(visitor) == (
        "/learn/doubling" if slug == "lower-bound" else "/learn/lower-bound"
    )


def test_the_bet_on_doubling_is_true(visitor):
    play(visitor, begin(visitor, "doubling"), SECOND_STORY["doubling"])
    own, with_length = re.search(
        r"regret of (\d+)\. .*? be (\d+)", told(visitor, "doubling")
    ).groups()
    assert int(with_length) < int(own) <= 3 * int(with_length)


def test_one_wall_gives_63_mistakes_to_elimination_and_11_to_winnow(visitor):
    game = visitor.start("winnow")
    spare = re.search(
        r'name="sweep" value="([\d ]+)"', visitor.move(game, 1, up=[63], label=0).text
    )[1]
    page = visitor.move(game, 2, sweep=spare).text
    assert [shown(page, each) for each in ("cost", "rival", "suspects")] == ["0", "63", "1"]
    assert "must be wired" in visitor.move(game, 64, up=[0], label=0).text
    assert "none of these is wired" in visitor.move(game, 64, up=[5], label=1).text
    moves = [(range(size - 1), 1) for size in (64, 32, 16, 8, 4, 2)]
    moves += [(range(size - 1, 2 * size - 1), 0) for size in (2, 4, 8, 16, 32)]
    for number, (on, label) in enumerate(moves, 64):
        page = visitor.move(game, number, up=list(on), label=label).text
    assert "You forced 11 mistakes" in page and 'aria-label="3 of 3 stars"' in page


def test_a_burst_of_moves_is_judged_against_its_own_earlier_moves(visitor):
    game = visitor.start("winnow", experts=4)
    assert "must be wired" in visitor.move(game, 1, sweep="0 1 2 3").text


def test_a_cut_is_previewed_scored_and_exported(visitor):
    game = visitor.start("boosting")
    assert "<b>30%</b>" in visitor.post(f"{game}/preview", HTMX, extra=[7, -37]).text
    for bad in ([7], [7.5, 0], [180, 0], [0, 99], []):
        assert visitor.move(game, 1, extra=bad).status_code == 422
    page = visitor.move(game, 1, extra=[7, -37]).text
    assert "a vote of 0.42" in page and "<b>50%</b>" in page and shown(page, "wrong") == "3"
    assert visitor.move(game, 1, extra=[7, -37]).status_code == 200
    visitor.move(game, 2, extra=[14, 0])
    page = visitor.move(game, 3, extra=[7, 32]).text
    assert "A perfect vote, with 3 cuts" in page
    rows = rows_of(visitor.get(re.search(r'href="([^"]+rounds.csv)"', page)[1]))
    assert [float(row["error"]) for row in rows] == pytest.approx([3 / 10, 3 / 14, 2 / 11])


def test_two_learners_play_a_table_as_it_was_typed(visitor):
    page = visitor.get("/two-learners").text
    assert shown(page, "value") == "79.57" and "61.5% 60.0%" in words(page)
    assert float(shown(page, "lower")) < 79.57 < float(shown(page, "upper"))
    cells = ["", "", "", "", "", "0", "", "3,0", "", "", "", "", "", "2", "", "1"]
    page = visitor.get("/two-learners", query_string={"game": "own", "cell": cells}).text
    assert shown(page, "value") == "1.50" and "Row player: B" in page and "Real players" not in page
    assert shown(visitor.get("/two-learners?game=hands").text, "value") == "0"
    assert shown(visitor.get("/two-learners?cell=5&cell=5&cell=5&cell=5").text, "value") == "5"
    tiny = {"game": "own", "cell": [0, 1e6, "", "", 0.001, 5, *[""] * 10]}
    assert shown(visitor.get("/two-learners", query_string=tiny).text, "value") == "5"
    for typed, fault in (
        ("", "is empty"),
        ("many", "must be a number"),
        ("1e9", "at most 1000000"),
        ("101", "0 to 100"),
    ):
        refused = visitor.get("/two-learners", query_string={"cell": [typed, "1", "2", "33"]})
        assert refused.status_code == 422 and fault in refused.text and 'value="33"' in refused.text


def test_kicks_with_one_s_own_chances(visitor):
    game = visitor.post("/two-learners", cell=[0, "100%", 50, 0], shoot="").location
    page = words(visitor.get(game).text)
    assert "Natural side 0% if he dives there, and 50% if not" in page and "Palacios" not in page
    page = words(visitor.move(game, 1, routine="0").text)
    assert "scores 33.3% against any keeper" in page and "Professionals" not in page
    refused = visitor.get(visitor.post("/two-learners", cell=[0, 101, 50, 0], shoot="").location)
    assert refused.status_code == 422 and 'value="101"' in refused.text


def test_the_class_s_coins_and_kicks_reach_the_lesson_s_slides(teacher):
    (student,) = teacher.admit()
    teacher.do("lesson", ready="second")
    teacher.jump("Twelve tosses")
    regret = shown(student.move(student.own_game(), 1, routine="1").text, "regret")
    teacher.jump("Nobody beats √T")
    assert f"Class {regret}" in teacher.projector and "2.43, 4.91 and 9.85" in teacher.projector
    teacher.jump("Take twenty penalties")
    student.move(student.own_game(), 1, routine="0 1")
    assert "78.8" in teacher.projector or "78.9" in teacher.projector
    teacher.jump("Do people play minimax?")
    assert "50 for The class" in teacher.projector


def test_the_second_homework_can_be_done(teacher):
    ticked = re.findall(
        r'value="([\w-]+)" checked', teacher.get("/teach/homework/new?lecture=2").text
    )
    assert set(ticked) == set(USUAL)
    homework = Homework(teacher, task=ticked)
    ada = homework.admit("Ada")
    for part in ("coins", "doubling", "winnow", "penalties", "boosting"):
        ada.solve(part)
    assert float(homework.gradebook()["Ada"]["points"]) == 4  # the coins are luck
