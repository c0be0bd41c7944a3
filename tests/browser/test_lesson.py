"""The ready lesson, from its first step to its report."""

import io
import re
from dataclasses import replace
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.browser.driving import PROJECTOR, assert_accessible, assert_fits, move, play_all
from tests.browser.hall import QuickHall, answered, assert_fills_every_projector, pick
from tests.classroom import Instructor
from tests.exercises import Work
from tests.path import BEST_PLAY
from tests.support import KEY
from webapp.exercises.catalogue import built_in
from webapp.exercises.theorist.conjecture import search_for
from webapp.exercises.theorist.rules import NAMED
from webapp.rooms import background_tasks
from webapp.rooms.kinds import current
from webapp.rooms.lessons.reader import read_lesson
from webapp.rooms.lessons.ready import EVERY_STEP, ready_text
from webapp.storage import games, rooms
from webapp.storage.keys import new_token

pytestmark = pytest.mark.reuses_pages

STEPS = read_lesson(ready_text("full")).steps


def moment(hall):
    return int(hall.projector.get_attribute("#live", "data-moment"))


def press_the_key(hall):
    before = moment(hall)
    hall.projector.clock.fast_forward(600)  # past the guard against a bouncing clicker
    with answered(hall.projector):
        hall.projector.keyboard.press("PageDown")
    hall.projector.wait_for_selector(f'#live[data-moment="{before + 1}"]')


def next_label(hall):
    return "".join(hall.projector.locator("#next button").all_text_contents()[:1])


def play_own_game(phone, level):
    phone.click("#begin")
    phone.wait_for_selector("#game")
    if level == "mind-reader":
        phone.keyboard.type("du" * 30)
    elif level == "elimination":
        play_all(phone, BEST_PLAY[level])
    elif level == "halving":
        for half in (8, 4, 2, 1):
            phone.locator(".stepper input").first.fill(str(half))
            move(phone, 1)
    else:
        for label in [1, 0] * 2:
            move(phone, label)
        assert_fits(phone)
        phone.keyboard.press("k")
    phone.wait_for_selector("#ending")


def answer_first_question(phone):
    phone.wait_for_selector("#answering")
    if phone.query_selector("[name=box0]"):
        phone.fill("[name=box0]", "1")
    else:
        phone.dispatch_event("button.proof-line", "click")
    if phone.query_selector("#check"):
        phone.dispatch_event("#check", "click")
    phone.wait_for_selector(".mark, #claim")


@pytest.mark.reuses_pages(False)
def test_the_whole_lesson_with_bots_and_two_phones(device):
    hall = QuickHall(device)
    hall.projector.clock.install()
    hall.console.on("dialog", lambda question: question.accept())  # Skip asks, during a game
    keen, idle = hall.phone(), hall.phone(color_scheme="dark")
    hall.console.eval_on_selector("#bots button", "button => (button.value = 4, button.click())")
    expect(hall.projector.locator("#count")).to_have_text("6 here")
    hall.console.click("text=Lecture 1, in 50")
    hall.projector.wait_for_selector("#next", state="attached")
    seen, screens = {}, []
    for number, (cues, plan) in enumerate(STEPS, 1):
        expect(hall.console.locator("#lesson-step")).to_have_text(f"Step {number}/{len(STEPS)}")
        if cues.kind == "selfpaced":
            play_own_game(keen, plan.level)
            seen[cues.title] = keen.inner_text("#ending")
        elif cues.kind == "bet" and not plan.options:
            keen.fill("[name=choice]", "4")
            keen.keyboard.press("Enter")
        elif cues.kind == "exercise":
            keen.click("#begin")
            answer_first_question(keen)
        elif cues.kind in ("bet", "lockstep", "jury"):
            pick(keen, 0), pick(idle, 1)
        else:
            seen[cues.title] = hall.projector.inner_text("#live")
        repetitive = cues.kind in ("lockstep", "jury", "proof")
        while (label := next_label(hall)) and "Next:" not in label:
            press_the_key(hall)
            if repetitive:
                break
        screens.append([cues.title, hall.projector.evaluate("live().outerHTML")])
        hall.assert_nothing_to_press()
        if repetitive:
            hall.console.wait_for_selector(f'#live[data-moment="{moment(hall)}"]')
            if hall.console.locator(".unfinished").count():
                hall.console.once("dialog", lambda question: question.accept())
            hall.press("Skip to it")
        elif label:
            press_the_key(hall)
        for phone in (keen, idle):
            phone.wait_for_selector(f'#live[data-moment="{moment(hall)}"]')
    assert_fills_every_projector(hall.projector, screens)
    assert "forced 4 mistakes" in seen["Attack Halving"]
    assert "was 4." in seen["Who said 4?"]
    assert "11.67" in seen["Attack the dice"]
    assert "one student’s game" in seen["The squeeze"]
    assert "least near ε = 0.10" in seen["Tuning ε"]
    assert_accessible(hall.console)
    hall.console.click("text=See the class’s report")
    expect(hall.console.locator(".report .panel")).to_have_count(13)
    assert_accessible(hall.console)
    keen.click("a:text-is('Your results')")
    expect(keen.locator("main")).to_contain_text(re.compile(r"forced: 10\b.* 20 rounds\D+place 1"))


def finish_like_the_first_few(db, activity, students):
    """Playing a thousand games would take minutes, so most students get a copy of one."""
    played = current(db, activity.room.code).counted
    for number, student in enumerate(students[len(played) :]):
        model = played[number % len(played)]
        copy = replace(model, id=new_token(), replay=new_token(), entrant=student.id)
        games.insert(
            db,
            replace(copy, player="nobody", created=model.created + 99),
            games.position_at(db, model, model.played),
        )


@pytest.fixture
def projector(device):
    """A projector's page with its fonts and without its stream, for a test to draw on."""
    page = device(PROJECTOR)
    page.goto(f"sign-in#{KEY}")
    page.click("text=Open a room")
    page.goto(f"teach/{page.inner_text('#code')}/projector")
    page.evaluate("disconnect(), Promise.all([...document.fonts].map((font) => font.load()))")
    return page


@pytest.mark.parametrize("students", [0, 1, 30, 1000])
def test_every_projector_screen_is_legible_whatever_the_class_size(app, projector, students):
    teacher, store, screens = Instructor(app), app.extensions["store"], []
    teacher.do("bots", count=students)
    teacher.do("settings", leaderboard=1)
    teacher.do("lesson", ready="full")
    for number, (cues, _) in enumerate(STEPS, 1):
        teacher.press("jump", to=number)
        screens.append([cues.title, teacher.projector])
        with store.read() as db:
            activity = current(db, teacher.code)
            everyone = rooms.STUDENTS.all(db, room=teacher.code)
        with app.test_request_context():
            if cues.kind == "selfpaced":
                for bot in everyone[:2]:
                    while not activity.write_for(bot, type(activity).api_start).over:
                        activity.move_bot(bot)
                store.write(
                    partial(finish_like_the_first_few, activity=activity, students=everyone)
                )
        for _ in range(6):
            with app.test_request_context():
                for _ in range(3 if cues.kind == "exercise" else bool(activity.now.open_round)):
                    background_tasks.move_bots(teacher.code)
            if "Next:" in screens[-1][1] or 'id="next"' not in screens[-1][1]:
                break
            teacher.press()
            screens.append([cues.title, teacher.projector])
    assert len(screens) > 2 * len(STEPS)
    assert_fills_every_projector(projector, screens)


def test_every_ready_slide_fits_every_projector(app, projector):
    teacher, screens = Instructor(app), []
    teacher.do("lesson", file=(io.BytesIO(EVERY_STEP.encode()), "all.toml"))
    for number, (cues, _) in enumerate(read_lesson(EVERY_STEP).steps, 1):
        if cues.kind == "slide":
            teacher.press("jump", to=number)
            screens.append([cues.title, teacher.projector])
    assert_fills_every_projector(projector, screens)


def test_every_exercise_fits_every_projector(app, projector):
    teacher, screens = Instructor(app), []
    teacher.do("bots", count=12)
    duels = "attack-", "conjecture-", "prove-"  # which are all drawn alike, so one is enough
    search_for(NAMED["threshold"][1]).result()
    others = [each for each in built_in() if not each.startswith(duels)]
    for slug in [*others, "conjecture-threshold", "prove-threshold"]:
        teacher.begin("exercise", exercise=slug)
        with app.test_request_context():
            for _ in range(3):
                background_tasks.move_bots(teacher.code)
        for _ in range(2 if slug.startswith(("build", "break", "conjecture")) else 1):
            teacher.press()
            screens.append([slug, teacher.projector])
    assert "5/6 of W is left" in screens[-1][1], "the class sees the right lines"
    assert_fills_every_projector(projector, screens)


def test_the_longest_bets_and_slides_fit_every_projector(app, projector):
    teacher, screens = Instructor(app), []

    def text(length):
        return ("Weighted words " * 30)[: length - 1] + "."

    options = [f"{number} {text(58)}" for number in range(6)]
    bet = f'kind = "bet"\nquestion = "{text(200)}"\nanswer = "{text(300)}"\nvotes = 2\n'
    steps = [
        f'{bet}options = {options}\nright = "{options[0]}"',
        f'{bet}right = "1 to 2"',
        f'kind = "slide"\ntext = "{text(400)}"\nfigure = "sweep"',
        f'kind = "slide"\ntext = "{text(400)} {text(399)}"',
        'kind = "slide"\nfigure = "robot"\ntext = "' + r"\n\n".join([text(48)] * 8) + '"',
    ]
    lesson = "".join(f'[[step]]\ntitle = "{text(60)}"\n{step}\n' for step in steps)
    students = teacher.admit(2)
    teacher.do("lesson", file=(io.BytesIO(f'title = "Long"\n{lesson}'.encode()), "long.toml"))
    for press in range(16):
        for number, student in enumerate(students):
            if 'name="choice"' in student.screen:
                student.pick(number)
        screens.append([f"after {press} presses", teacher.projector])
        teacher.do("next", step=teacher.step)
    assert_fills_every_projector(projector, screens)
    assert "Step 5/5" in teacher.get(teacher.room).text


@pytest.mark.reuses_pages(False)
def test_a_count_typed_in_the_last_round_does_not_blank_the_ending(device):
    hall = QuickHall(device)
    phone, previews = hall.phone(), []
    hall.begin("selfpaced", "halving", experts=16)
    phone.on("request", lambda sent: sent.url.endswith("/preview") and previews.append(sent))
    play_own_game(phone, "halving")
    phone.wait_for_timeout(500)  # for the preview that leaving the field asks for
    assert {sent.headers["hx-target"] for sent in previews} == {"verdict"}
    expect(phone.locator("#ending")).to_be_visible()


def test_the_chart_of_a_long_counterexample_can_be_read_on_every_projector(app, projector):
    teacher = Instructor(app)
    teacher.begin("exercise", exercise="conjecture-threshold")
    Work.in_class(*teacher.admit()).answer(["3*(OPT + log2(n))"])
    teacher.press(), teacher.press()
    assert "Forced" in teacher.projector
    assert_fills_every_projector(projector, [["a broken bound", teacher.projector]])
