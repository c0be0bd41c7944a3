import io
import re

import pytest

from game import Refusal
from tests.homework import Homework
from tests.support import CHECKOUT, shown, words
from webapp.rooms.lessons import figures
from webapp.rooms.lessons.reader import READY, read_lesson, text_of

LESSON = """title = "Mine"
[[step]]
title = "First"
kind = "slide"
text = "<b>Hello</b>"
[[step]]
title = "Second"
kind = "lockstep"
level = "commute"
rounds = 1
"""


def load(teacher, text):
    return teacher.do("lesson", file=(io.BytesIO(text.encode()), "mine.toml"))


@pytest.mark.parametrize(("name", "minutes"), [("full", 50), ("short", 15)])
def test_the_ready_lessons_fill_their_time(name, minutes):
    lesson = read_lesson(READY[name].read_text(encoding="utf-8"))
    assert lesson.minutes_before(len(lesson.steps)) == minutes


def test_the_documented_lesson_loads():
    manual = (CHECKOUT / "docs/lessons.md").read_text(encoding="utf-8")
    assert len(read_lesson(re.search(r"```toml\n(.*?)```", manual, re.S)[1]).steps) == 3


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("rounds = 1", "rounds = 5000", r"Step 2 \(“Second”\): The number of rounds"),
        ("rounds = 1", "ronds = 1", "Step 2.*“ronds” is none of"),
        ("rounds = 1", "rounds = [1]", "Step 2.*rounds"),
        ("rounds = 1", "budget = 1", "Step 2.*no setting called budget"),
        ('"commute"', '"halving"', "Step 2.*must be one of commute"),
        ('"commute"', "“commute”", "Step 2, where quotes must be straight.*line 9"),
        ("<b>Hello</b>", r"a\n\n" * 9, "Step 1.*8 paragraphs"),
        ('"slide"', '"movie"', "Step 1.*kind must be one of.*not “movie”"),
        ("rounds = 1", "rounds =\u00a01", "Step 2, where a space is a no-break space.*line 10"),
        ('title = "First"', "", "Step 1: Check “title”: it is missing"),
        ('title = "Mine"', 'titel = "Mine"', "At the top"),
        ("rounds = 1", "rounds = " + "[" * 5000, "recursion"),
    ],
    ids=range(12),
)
def test_a_mistake_is_named_with_its_step(right, wrong, message):
    with pytest.raises(Refusal, match=message):
        read_lesson(LESSON.replace(right, wrong))


def test_a_lesson_as_windows_saves_it_reads_the_same():
    saved = (
        LESSON.replace("\n", "\r\n\r\n").replace("kind", "Kind").replace("lockstep", "Lock-step")
    )
    assert read_lesson(text_of(saved.encode("utf-8-sig"))) == read_lesson(LESSON)
    with pytest.raises(Refusal, match="UTF-8"):
        text_of(LESSON.encode("utf-16"))


def test_a_lesson_is_loaded_downloaded_jumped_in_and_survives_a_bad_one(teacher):
    load(teacher, LESSON)
    assert "&lt;b&gt;Hello" in teacher.projector
    assert load(teacher, "nonsense").status_code == 422
    assert teacher.get(f"{teacher.room}/lesson.toml").text == LESSON
    teacher.press()
    assert "Round 1/1" in teacher.projector
    teacher.press("jump", to=1)
    assert "First" in teacher.projector
    assert teacher.do("jump", step=teacher.step, to=3).status_code == 422


def test_notes_and_coming_answers_stay_on_the_console(teacher):
    (student,) = teacher.admit()
    teacher.do("lesson", ready="full")
    teacher.press("jump", to=12)
    assert "few pick it" in teacher.get(teacher.room).text
    assert "few pick it" not in teacher.projector + student.screen


def test_slides_and_proofs_come_from_the_classs_own_games(teacher):
    (student,) = teacher.admit()
    teacher.do("lesson", ready="short")
    teacher.press("jump", to=5)
    assert "A scripted game" in teacher.projector
    teacher.press("jump", to=7)
    game = student.own_game()
    for number in range(1, 11):
        ending = student.move(game, number, label=number % 2).text
    teacher.press("jump", to=8)
    drawn = re.search(r"\((\d+) as the draws fell", ending)[1]
    assert f"pay 5.83 on average, and its draws cost it {drawn}." in words(teacher.projector)
    teacher.press("jump", to=4)
    game = student.own_game()
    for number in range(1, 11):
        student.move(game, number, label=1)
    teacher.press(), teacher.press(), teacher.press()
    assert "One student’s game" in teacher.projector
    assert "After round 1 the total weight is 1.5" in teacher.projector
    assert student.name not in teacher.projector
    teacher.press("jump", to=4), teacher.press("jump", to=5)
    assert "One student’s game" in teacher.projector
    teacher.do(f"students/{teacher.student_ids()[0]}/delete")
    assert "A scripted game" in teacher.projector


def test_the_report_has_no_names_and_a_student_sees_only_their_own_results(teacher):
    one, other = teacher.admit(2)
    teacher.begin("bet", question="Which?", options="Left\nRight", answer="Neither!")
    one.pick(0), other.pick(1), teacher.press()
    report, own = teacher.get(f"{teacher.room}/report").text, one.get(f"{one.room}/results").text
    assert "Left 1 Right 1" in words(report)
    assert one.name not in report
    assert "You bet Left" in words(own)
    assert not {"Right", "Neither!", other.name} & set(words(own).split())


@pytest.mark.parametrize(("name", "steps", "presses"), [("full", 22, 89), ("short", 9, 31)])
def test_one_key_runs_a_ready_lesson_that_anyone_may_join_late(teacher, name, steps, presses):
    """With nobody playing, a proof is scripted on the settings that the class was given."""
    teacher.do("lesson", ready=name)
    pressed = 0
    while teacher.do("next", step=pressed + 1).status_code == 200:
        pressed += 1
        (latecomer,) = teacher.admit()
        assert f'data-moment="{pressed + 1}"' in latecomer.get(latecomer.room).text
    assert pressed == presses
    assert f"Step {steps}/{steps}" in teacher.get(teacher.room).text


def test_the_back_key_steps_back_through_a_proof_and_takes_back_nothing_else(teacher):
    teacher.do("lesson", ready="short")
    teacher.press("jump", to=5), teacher.press(), teacher.press(), teacher.press("back")
    assert shown(teacher.projector, "status") == "After round 1 of 20"
    teacher.press("back"), teacher.press("back")
    assert shown(teacher.projector, "status") == "Before round 1"
    teacher.press("jump", to=2), teacher.press(), teacher.press("back")
    assert shown(teacher.projector, "status") == "Round 2/6"


def test_a_bets_options_and_answer_may_be_bare_numbers():
    step = 'title = "A"\nkind = "bet"\nquestion = "How many?"\noptions = [4, 0.5]\nanswer = 4'
    (bet,) = read_lesson(f'title = "Mine"\n[[step]]\n{step}').steps
    assert (bet.plan.options, bet.plan.answer) == (["4", "0.5"], "4")


def test_a_phone_gets_the_homeworks_link_rather_than_a_code_to_scan(teacher, monkeypatch):
    monkeypatch.setattr(figures, "latest_assignment", lambda *_: ("Week 1", "http://a.test/h"))
    (student,) = teacher.admit()
    teacher.do("lesson", ready="full"), teacher.press("jump", to=22)
    assert 'href="http://a.test/h"' in student.screen and 'class="qr"' not in student.screen
    assert "Week 1 a.test/h" in words(teacher.projector)


def test_a_latecomer_is_not_charged_beside_the_coins_for_days_not_called(teacher):
    punctual, late = teacher.admit(2)
    teacher.do("lesson", ready="full")
    teacher.press("jump", to=3)
    for callers in ([punctual], [punctual, late]):
        for student in callers:
            student.pick(1)
        teacher.press()
    teacher.press("jump", to=4)
    assert re.search(r"students who called every day, by mistakes: 1 at \d\.", teacher.projector)


def test_setting_homework_redraws_the_last_slide(teacher):
    (student,) = teacher.admit()
    teacher.do("lesson", ready="full")
    teacher.press("jump", to=22)
    before, homework = student.screen, Homework(teacher)
    assert homework.link not in before and homework.link in student.screen


def test_the_back_key_returns_to_a_slide_and_loses_nothing(teacher):
    load(teacher, LESSON)
    (student,) = teacher.admit()
    teacher.press()
    student.pick(2)
    teacher.press("back")
    assert "Hello" in teacher.projector
    teacher.press()
    assert "Saved: Hill Pass" in words(student.screen)
    teacher.press()
    teacher.press("back"), teacher.press()
    assert [(row["activity"], row["choice"]) for row in teacher.export()] == [("1", "2")]
