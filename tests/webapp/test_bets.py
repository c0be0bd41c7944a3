"""A bet names what is right, and each student's is marked once the answer is out."""

from importlib import import_module

import pytest

from tests.support import shown, words
from webapp.drawing.charts import tick
from webapp.exercises.questions import Choice
from webapp.rooms.activities.question import BetPlan, bet_in
from webapp.rooms.lessons.reader import read_lesson
from webapp.rooms.lessons.ready import READY, ready_text


def marks(students):
    screens = (words(student.screen) for student in students)
    return [("That is right!" in s) if "That is " in s else None for s in screens]


@pytest.mark.parametrize(
    ("fields", "picks"),
    [
        ({"options": "Yes\nNo", "answer": "Yes! It may switch."}, (0, 1)),
        ({"options": "No\nYes!", "answer": "Yes"}, (1, 0)),
        ({"options": "Yes\nNo", "right": "no", "answer": "Yes. Or so you might think."}, (1, 0)),
        ({"options": "1\n0", "right": "0"}, (1, 0)),
        ({"right": "11,67"}, ("11.67", "1167")),
        ({"right": "0"}, ("0", "1")),
        ({"right": "11 to 12"}, ("11,67", "12,01")),
        ({"right": "11–12"}, ("12", "10")),
        ({"right": "-2 to -1"}, ("−1,5", "1,5")),
    ],
)
def test_a_bet_is_marked_only_once_its_answer_is_revealed(teacher, fields, picks):
    students = teacher.admit(2)
    teacher.begin("bet", question="Well?", **fields)
    for student, choice in zip(students, picks, strict=True):
        assert student.pick(choice).status_code == 200
    teacher.press(), teacher.press()
    assert marks(students) == [None, None]
    assert "That is" not in students[0].get(f"{students[0].room}/results").text
    teacher.press()
    assert marks(students) == [True, False]
    assert shown(teacher.projector, "winners").startswith("1 of 2 was right.")
    assert "That is right!" in students[0].get(f"{students[0].room}/results").text


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"options": "Yes\nNo", "right": "Maybe"}, "“Maybe”, is none of the options."),
        ({"right": "nine"}, "right answer: it must be a number"),
    ],
)
def test_a_right_answer_that_nobody_could_give_is_refused(teacher, fields, sentence):
    refused = teacher.post(f"{teacher.room}/start", kind="bet", question="Well?", **fields)
    assert sentence in words(refused.text)
    assert f'value="{fields["right"]}"' in refused.text


@pytest.mark.parametrize("name", READY)
def test_every_bet_of_a_ready_lesson_is_marked_and_none_before_its_game(teacher, name):
    steps, (student,) = read_lesson(ready_text(name)).steps, teacher.admit()
    teacher.do("lesson", ready=name)
    bets = [(at, plan) for at, (cues, plan) in enumerate(steps, 1) if cues.kind == "bet"]
    for at, plan in bets:
        teacher.press("jump", to=at)
        while "Next:" not in teacher.projector and 'id="next"' in teacher.projector:
            if 'name="choice"' in student.screen:
                student.pick(plan.between[0] if plan.between else plan.right)
            teacher.press()
        if plan.answered_later:
            assert marks([student]) == [None]
            assert plan.solution not in words(teacher.projector + student.screen)
            teacher.press("jump", to=at + 2)
        assert marks([student]) == [True], plan.prompt
    results = student.get(f"{student.room}/results").text
    assert results.count("That is right!") == sum(plan.votes for _, plan in bets) > 1


def test_the_back_key_returns_to_an_answer_with_its_marks(teacher):
    (student,) = teacher.admit()
    teacher.do("lesson", ready="short")
    teacher.jump("Bet: a learner with dice")
    student.pick(0)
    teacher.jump("Who said about 12?"), teacher.press(), teacher.press("back")
    assert marks([student]) == [False]


@pytest.mark.parametrize(("step", "is_rounded"), [(1, False), (0.93, True)])
def test_a_bar_at_the_right_answer_is_explained_when_nobody_was_right(teacher, step, is_rounded):
    teacher.begin("bet", question="Well?", right=4)
    for number, student in enumerate(teacher.admit(8)):
        student.pick(4 + step * (number + 1) - 0.9 * is_rounded)
    teacher.press(), teacher.press(), teacher.press()
    winners = shown(teacher.projector, "winners")
    assert winners.startswith("0 of 8") and ("near misses" in winners) == is_rounded
    assert ("1 for 4," in teacher.projector) == is_rounded


MIGRATION = import_module("webapp.storage.migrations.versions.0012_one_choice")


@pytest.mark.parametrize(
    ("typed", "stored_right"),
    [
        ({"options": ["No", "Yes"], "right": "No"}, [0.0, 0.0]),
        ({"options": ["No", "Yes"], "answer": "yes! It may switch."}, None),
        ({"options": ["No", "Yes"], "answer": "No one knows."}, None),
        ({"options": [], "right": "11 to 12", "votes": 2}, [11.0, 12.0]),
    ],
)
def test_an_upgraded_bet_equals_its_lessons_step_so_that_its_answer_finds_it(typed, stored_right):
    typed = typed | {"question": "Well?"}
    assert BetPlan(**MIGRATION.bet(typed | {"right": stored_right})) == bet_in(typed)


def test_an_upgraded_drill_keeps_its_right_option():
    options = [{"label": "▼ Down", "slip": "Wrong", "why": ""}, {"label": "▲ Up", "slip": ""}]
    stored = {"questions": [{"kind": "choice", "prompt": "Which?", "options": options}]}
    question = Choice(**MIGRATION.problem(stored)["questions"][0])
    assert [question.mark((given,)).right for given in "01"] == [False, True]


def test_a_bet_is_written_in_full_and_without_a_floats_noise():
    assert [*map(tick, (1234567, 0.1 + 0.2, -2.5, 1e9))] == [
        "1,234,567",
        "0.3",
        "−2.5",
        "1,000,000,000",
    ]


def test_a_bets_formulas_are_typeset_on_the_receipt_and_among_the_results(teacher):
    (student,) = teacher.admit()
    teacher.begin("bet", question="Is $a$ so?", options="$b$\nNo", right="No", answer="See $c$.")
    assert "<mi>b</mi>" in student.pick(0).text
    teacher.press(), teacher.press(), teacher.press()
    results = student.get(f"{student.room}/results").text
    assert "$" not in results and all(f"<mi>{each}</mi>" in results for each in "abc")
