import io
import re
from html.parser import HTMLParser

import numpy as np
import pytest

from game import Refusal
from game.records import Move
from game.referee import Referee
from tests.homework import Homework
from tests.support import CHECKOUT, shown, words
from webapp.drawing.prose import passage
from webapp.rooms.lessons.reader import read_lesson
from webapp.rooms.lessons.ready import EVERY_STEP, READY, ready_text
from webapp.storage import snapshots
from webapp.web.step_files import text_of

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


@pytest.mark.parametrize(
    ("name", "minutes"), [("whole", 75), ("full", 50), ("short", 15), ("second", 50)]
)
def test_the_ready_lessons_fill_their_time(name, minutes):
    lesson = read_lesson(ready_text(name))
    assert lesson.minutes_before(len(lesson.steps)) == minutes


@pytest.mark.parametrize("name", [*READY, None])
def test_no_ready_step_uses_what_the_room_has_not_met(name):
    met = set()
    for cues, _ in read_lesson(ready_text(name) if name else EVERY_STEP).steps:
        assert set(cues.needs) <= met and cues.title not in met, cues.title
        met.add(cues.title)


@pytest.mark.parametrize(("name", "place"), [("whole", -2), ("second", 3)])
def test_the_class_builds_the_randomized_proof(name, place):
    assert read_lesson(ready_text(name)).steps[place].plan.exercise == "build-randomized"


def test_a_slide_with_no_figure_has_no_mascot_and_holds_twice_as_much(teacher):
    assert load(teacher, slide(f'"{"x" * 800}"')).status_code == 200
    assert "<figure" not in teacher.projector
    assert load(teacher, slide(f'"{"x" * 801}"')).status_code == 422
    assert load(teacher, slide(f'"{"x" * 401}"\nfigure = "imp"')).status_code == 422


def test_the_documented_lesson_loads():
    manual = (CHECKOUT / "docs/lessons.md").read_text(encoding="utf-8")
    assert len(read_lesson(re.search(r"```toml\n(.*?)```", manual, re.S)[1]).steps) == 4


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("rounds = 1", "rounds = 5000", r"Step 2 \(“Second”\), line 10: The number of rounds"),
        ("rounds = 1", "ronds = 1", "Step 2.*line 10: “ronds” is none of"),
        ("rounds = 1", "rounds = [1]", "Step 2.*line 10: .*a whole number"),
        ("rounds = 1", "budget = 1", "Step 2.*line 10: .*no setting called budget"),
        ("rounds = 1", "epsilon = 0,5", "Step 2, line 10: .*Write a number as 0.5"),
        ("rounds = 1", "rounds: 1", "Step 2, line 10: .*name = value"),
        ("rounds = 1", "rounds =", "Step 2, line 10: The value is missing"),
        ("rounds = 1", "rounds =\u00a01", "Step 2, line 10: .*no-break space"),
        ("rounds = 1", "rounds = " + "[" * 5000, "a list is inside too many"),
        ("rounds = 1", "rounds = " + "1" * 5000, "number in the file is too long"),
        ('"commute"', '"halving"', "Step 2.*line 9: .*must be one of commute"),
        ('"commute"', "“commute”", "Step 2, line 9: Quotes must be straight"),
        ('"commute"', "commute", "Step 2, line 9: .*without quotes"),
        ('"lockstep"\nlevel = "commute"', '"experts"\nmarket = "x"', "line 9: The market must"),
        ('"First"', '"First', "Step 1, line 3: .*no closing quote"),
        ('"<b>Hello</b>"', '"""Hello', 'Step 1, line 5: .*no closing """'),
        ('"<b>Hello</b>"', '["a", "b"', "line 6: A list here or above needs"),
        ("<b>Hello</b>", r"\epsilon", "Step 1, line 5: Write a backslash"),
        ("<b>Hello</b>", 'Say "hi"', "Step 1, line 5: .*a quote inside text"),
        ('"slide"', '"movie"', "Step 1.*line 4: .*kind must be one of.*not “movie”"),
        ('[[step]]\ntitle = "S', '[step]\ntitle = "S', r"Step 2, line 6: .*exactly \[\[step"),
        ('[[step]]\ntitle = "S', '[[steps]]\ntitle = "S', "“steps” is none of title, step"),
        ('[[step]]\ntitle = "S', 'title = "S', "line 6: This name is given twice"),
        ('title = "First"', "", "Step 1, line 2: Check “title”: it is missing"),
        ('title = "Mine"', 'titel = "Mine"', "At the top of the file, line 1: “titel”"),
        ('"slide"\ntext = "<b>Hello</b>"', '"answer"', "Step 1.*No earlier step is a bet"),
    ],
    ids=range(26),
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_mistake_is_named_with_its_step_line_and_cause(right, wrong, message, newline):
    with pytest.raises(Refusal, match=message):
        read_lesson(LESSON.replace(right, wrong).replace("\n", newline))


def test_a_quote_dropped_from_any_line_of_the_ready_lesson_is_blamed_on_that_line():
    lines = ready_text("full").split("\n")
    quoted = [at for at, line in enumerate(lines) if re.fullmatch(r'\w+ = "[^"]+"', line)]
    assert len(quoted) > 80
    for at in quoted:
        step = lines[:at].count("[[step]]")
        place = f"Step {step}" if step else "At the top of the file"
        with pytest.raises(Refusal, match=f"{place}, line {at + 1}: .*no closing quote"):
            read_lesson("\n".join([*lines[:at], lines[at][:-1], *lines[at + 1 :]]))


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
    teacher.jump("Bet: a learner with dice")
    assert "few pick it" in teacher.get(teacher.room).text
    assert "few pick it" not in teacher.projector + student.screen


def test_slides_and_proofs_come_from_the_classs_own_games(teacher):
    (student,) = teacher.admit()
    teacher.do("lesson", ready="full")
    teacher.jump("The squeeze")
    assert "a scripted game" in teacher.projector
    teacher.jump("Attack the dice")
    game = student.own_game()
    ending = student.move(game, 1, routine="1 0").text
    teacher.jump("Expected is not drawn")
    drawn = re.search(r"actual draws cost (\d+)", ending)[1]
    assert re.search(rf"11\.67 on average\D+{drawn}\.", words(teacher.projector))
    teacher.jump("Attack Weighted Majority")
    student.move(student.own_game(), 1, routine="1")
    teacher.press(), teacher.press(), teacher.press()
    assert "one student’s game" in teacher.projector
    assert "After round 1 the total weight is 1.5" in teacher.projector
    assert student.name not in teacher.projector
    teacher.jump("Attack Weighted Majority"), teacher.jump("The squeeze")
    assert "one student’s game" in teacher.projector
    teacher.do(f"students/{teacher.student_ids()[0]}/delete")
    assert "a scripted game" in teacher.projector


@pytest.mark.parametrize("taps", [60, 25])
def test_each_phone_shows_its_owners_habits_even_in_a_game_cut_short(teacher, taps):
    left, right, idle = teacher.admit(3)
    teacher.do("lesson", ready="full"), teacher.press()
    for student, tap in ((left, "0"), (right, "1")):
        student.move(student.own_game(), 1, taps=tap * taps)
    teacher.jump("The mind reader, unmasked")
    assert "favour the left ⚑ 100%" in words(left.screen) and "the right" not in left.screen
    assert "favour the right ⚑ 100%" in words(right.screen)
    assert "their clearest one" in idle.screen


def test_a_jump_back_returns_to_a_game_but_one_to_the_start_teaches_the_lesson_again(teacher):
    (student,) = teacher.admit()
    teacher.do("lesson", ready="full"), teacher.press()
    student.move(student.own_game(), 1, taps="0" * 25)
    teacher.press()
    assert re.search(r"has no place\. Share guessed \d+%\.", words(student.screen))
    teacher.jump("The mind reader, unmasked"), teacher.jump("Be unpredictable")
    assert "You played 25 rounds" in words(student.screen)
    teacher.jump("The mind reader, unmasked")
    assert "favour the left ⚑ 100%" in words(student.screen)
    teacher.press("jump", to=1), teacher.press()
    assert 'id="begin"' in student.screen and "Carry on" not in student.screen


@pytest.mark.parametrize("name", ["whole", "short"])
def test_the_lessons_commute_shows_why_one_hedges(name):
    steps = read_lesson(ready_text(name)).steps
    *_, setup = (plan.setup for _, plan in steps if "commute" in getattr(plan, "level", ""))
    for seed in range(100):
        referee, chance = Referee(setup, seed), np.random.default_rng(seed)
        position = referee.begin(chance)
        while not position.over:
            _, position = referee.play(position, Move(0), chance)
        hedged, leader = (each.expected for each in position.algorithms.values())
        assert hedged < 0.65 * leader and hedged - position.best < 0.3 * (leader - position.best)


def slide(text):
    return LESSON.replace('"<b>Hello</b>"', text)


def test_a_slide_takes_latex_lists_and_emphasis(teacher):
    (student,) = teacher.admit()
    text = r"A *small* $\varepsilon$ costs $5 or $6:" "\n\n- one\n- \\(x^2\\)\n\n$$\\frac{a}{b}$$"
    assert load(teacher, slide(f"'''{text}'''")).status_code == 200
    for screen in (teacher.projector, student.screen):
        for part in (
            "<em>small</em>",
            "<mi>ε</mi>",
            "$5 or $6",
            "<li>one</li>",
            "<msup>",
            "<mfrac>",
        ):
            assert part in screen


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<x-ploit>}$ <x-ploit> $\text{&lt;x-ploit&gt;}$ $<x-ploit>$",
        r"[a](javascript:x-ploit) ![a](//x-ploit) <http://x-ploit>",
        r"$\href{javascript:x-ploit}{a} \style{x-ploit}{b} \class{x-ploit}{c} \color{x-ploit}d$",
        r'$\hspace{1" x-ploit="} \mathrm{"><x-ploit>}$',
    ],
)
def test_a_slide_stays_text(text):
    class Markup(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag in ("p", "code") or tag.startswith("m")
            assert not {"x-ploit", "href", "style", "class", "src"} & set(dict(attributes))

    Markup().feed(drawn := passage(text))
    assert drawn.startswith("<p>")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"' + r"a\n\n" * 17 + '"', "16 paragraphs"),
        ('"' + "word " * 170 + '"', "800 characters"),
        (r'"$\frac12$"', "each backslash twice"),
        (r'"$2 \times 3$"', "each backslash twice"),
        (r"'$\frac{1$'", "braces"),
        (r"'$\epsilom$'", "epsilom” is not known"),
    ],
)
def test_a_slide_that_would_be_garbled_is_refused_with_its_line(teacher, text, message):
    answer = teacher.post(f"{teacher.room}/lesson", file=(io.BytesIO(slide(text).encode()), "a"))
    assert re.search(f"Step 1.*line 5: .*{message}", words(answer.text))


def test_the_report_has_no_names_and_a_student_sees_only_their_own_results(teacher):
    one, other = teacher.admit(2)
    teacher.begin("bet", question="Which?", options="Left\nRight", answer="Neither!")
    one.pick(0), other.pick(1), teacher.press()
    report, own = teacher.get(f"{teacher.room}/report").text, one.get(f"{one.room}/results").text
    assert "Left 1 Right 1" in words(report)
    assert one.name not in report
    assert "You bet Left" in words(own)
    assert not {"Right", "Neither!", other.name} & set(words(own).split())


@pytest.mark.parametrize(
    ("name", "steps", "presses"), [("full", 28, 70), ("short", 10, 26), ("second", 25, 57)]
)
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
    teacher.do("lesson", ready="full"), teacher.jump("The squeeze")
    stops = []
    for command in ("next",) * 4 + ("back",) * 5:
        teacher.press(command)
        stops.append(shown(teacher.projector, "status").removeprefix("After round "))
    forward = ["1 of 20", "2 of 20", "20 of 20"]
    assert stops == [
        *forward,
        "From the squeeze to the bound",
        *forward[::-1],
        *["Before round 1"] * 2,
    ]
    teacher.jump("Call the market"), teacher.press(), teacher.press("back")
    assert shown(teacher.projector, "status") == "Round 2/12"


def test_a_bets_options_and_answer_may_be_bare_numbers():
    step = 'title = "A"\nkind = "bet"\nquestion = "How many?"\noptions = [4, 0.5]\nanswer = 4'
    (bet,) = read_lesson(f'title = "Mine"\n[[step]]\n{step}').steps
    assert (bet.plan.labels, bet.plan.solution) == (("4", "0.5"), "4")


def test_a_phone_gets_the_homeworks_link_rather_than_a_code_to_scan(app, teacher, monkeypatch):
    monkeypatch.setitem(app.config, "PUBLIC_URL", "http://a.test")
    link = Homework(teacher, title="Week 1").link
    (student,) = teacher.admit()
    teacher.do("lesson", ready="full"), teacher.jump("After today")
    assert f'href="http://a.test{link}"' in student.screen and 'class="qr"' not in student.screen
    assert f"Week 1 a.test{link}" in words(teacher.projector)


def test_a_latecomer_is_not_charged_beside_the_coins_for_days_not_called(teacher):
    punctual, late = teacher.admit(2)
    teacher.do("lesson", ready="full")
    teacher.press("jump", to=3)
    for callers in ([punctual], [punctual, late]):
        for student in callers:
            student.pick(1)
        teacher.press()
    teacher.press("jump", to=4)
    assert re.search(r"every day\D+: 1 for \d\.", teacher.projector)


def test_setting_homework_redraws_the_last_slide(teacher):
    (student,) = teacher.admit()
    teacher.do("lesson", ready="full")
    teacher.jump("After today")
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


def test_a_proof_after_the_room_was_the_adversary_is_on_the_classs_game(teacher):
    (student,) = teacher.admit()
    steps = (f'[[step]]\ntitle = "A"\nkind = "{kind}"\n' for kind in ("jury", "proof"))
    load(teacher, 'title = "Mine"\n' + "".join(f'{s}level = "optimist-pessimist"\n' for s in steps))
    for _ in range(3):
        student.pick(1), teacher.press()
    teacher.press("jump", to=2), teacher.press()
    assert "the class’s game" in teacher.projector
    assert shown(teacher.projector, "status") == "After round 1 of 3"


def flights(kind, rounds):
    return f'[[step]]\ntitle = "Fly"\nkind = "{kind}"\nlevel = "flights"\nrounds = {rounds}\n'


def test_a_lesson_is_not_stopped_by_running_out_of_flights(teacher):
    (student,) = teacher.admit()
    load(teacher, 'title = "Mine"\n' + flights("lockstep", 200) + flights("selfpaced", 200))
    student.pick(0), teacher.press()
    assert shown(teacher.projector, "status") == "Round 2/200"
    teacher.press("jump", to=2)
    assert student.move(student.own_game(), 1, choice=0).status_code == 200
    outside = teacher.do("start", kind="lockstep", level="flights", rounds=200)
    assert "has not been dealt" in words(outside.text)


def test_a_lesson_plays_parts_of_the_flights_on_different_days(app, teacher):
    load(teacher, 'title = "Mine"\n' + flights("lockstep", 100) * 2)
    teacher.press("jump", to=2)
    with app.extensions["store"].read() as db:
        first, second = snapshots.dealt_in(db, teacher.code)
    assert abs(first.start - second.start) >= first.rounds == second.rounds == 100


def test_skipping_to_a_step_that_the_back_key_left_takes_it_up_again(teacher):
    load(teacher, LESSON)
    (student,) = teacher.admit()
    teacher.press("jump", to=2)
    student.pick(2)
    teacher.press("back"), teacher.press("jump", to=2)
    assert "Saved: Hill Pass" in words(student.screen)


def test_the_first_market_shows_no_algorithm_before_one_is_taught(teacher):
    teacher.do("lesson", ready="full")
    (student,) = teacher.admit()
    teacher.jump("Call the market")
    student.pick(1)
    teacher.press()
    assert "Class average" in teacher.projector
    assert "Majority" not in teacher.projector + student.screen
    teacher.begin("lockstep", level="market")
    teacher.press()
    assert "Weighted Majority" in teacher.projector
