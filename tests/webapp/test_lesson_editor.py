"""A lesson of one's own, made on its page: nothing is lost, and the file is still the format."""

import html
import io
import re
import tomllib

import pytest

from tests.classroom import field
from tests.courses import Course, went_to
from tests.support import HTMX, shown, words
from webapp.rooms import lesson_editor
from webapp.rooms.kinds import KINDS
from webapp.rooms.lessons.reader import read_lesson
from webapp.rooms.lessons.ready import READY, ready_text
from webapp.storage.keys import new_token
from webapp.storage.rooms import SAVED_LESSONS


class Editor:
    def __init__(self, user, **start):
        self.user = user
        self.address = user.post("/teach/lessons", **start).location.removesuffix("/edit")
        self.id = self.address.rpartition("/")[2]

    def page(self, title=None):
        step = self.ids[title] if title else ""
        return self.user.get(f"{self.address}/edit?step={step}").text

    @property
    def ids(self):
        found = re.findall(r'id="tick-([\w-]+)"[^>]*aria-label="([^"]*)"', self.page())
        return {html.unescape(title): step for step, title in found}

    @property
    def text(self):
        return self.user.get(f"{self.address}/lesson.toml").text

    @property
    def steps(self):
        return tomllib.loads(self.text).get("step", [])

    @property
    def titles(self):
        return [step["title"] for step in self.steps]

    def press(self, **fields):
        answer = self.user.post(f"{self.address}/steps", HTMX, **{"once": new_token()} | fields)
        assert answer.status_code == 200
        return answer.text

    def form(self, title):
        """A step's form as one tab has it. Calling it sends these fields."""
        page, address = self.page(title), f"{self.address}/steps/{self.ids[title]}"
        hidden = {name: field(page, name) for name in ("kind", "basis")} | {"title": title}
        return lambda **typed: self.user.post(address, HTMX, **hidden | typed)


def warnings(page):
    return [html.unescape(each) for each in re.findall(r'<small class="warning">([^<]+)', page)]


def preview(page):
    return html.unescape(re.search(r'srcdoc="([^"]*)"', page)[1])


@pytest.fixture(autouse=True)
def no_lessons_left(app):
    """Every room offers them, so other tests would meet them."""
    yield
    app.extensions["store"].write(SAVED_LESSONS.delete)


@pytest.fixture
def editor(teacher):
    """A lesson of three slides, called A, B and C."""
    slides = "".join(f'[[step]]\ntitle = "{each}"\nkind = "slide"\nminutes = 2\n' for each in "ABC")
    return Editor(teacher, file=(io.BytesIO(f'title = "Mine"\n{slides}'.encode()), "a.toml"))


@pytest.mark.parametrize("name", READY)
def test_a_ready_lesson_has_no_warning_and_comes_out_as_it_went_in(teacher, name):
    editor = Editor(teacher, ready=name)
    assert read_lesson(editor.text) == read_lesson(ready_text(name))
    assert warnings(editor.page()) == []


def test_a_file_with_loose_spellings_survives_its_form(teacher):
    text = 'title = "T"\n[[Step]]\nTitle = "A"\nkind = "BET"\nquestion = "Q"\nright = [11, 12]\n'
    editor = Editor(teacher, file=(io.BytesIO(text.encode()), "a.toml"))
    editor.form("A")(question="Q", right=field(editor.page(), "right"))
    assert read_lesson(editor.text) == read_lesson(text)


def test_every_kind_of_step_is_added_with_a_form_and_a_preview(app, teacher):
    editor = Editor(teacher, empty="")
    assert "no step yet" in teacher.post(f"{teacher.room}/lesson", saved=editor.id).text
    rooms_before = teacher.get("/teach").text.count("Opened")
    for name, kind in KINDS.items():
        page = editor.press(kind=name)
        assert all(f'name="{each}"' in page for each in kind.inputs())
        if name == "bet":
            assert "question" in warnings(page)[0]
            page = editor.form(kind.offer[0])(question="Well?", right="4", minutes="2").text
        assert warnings(page) == [] and "ABC123" in preview(page)
    assert shown(editor.page(), "minutes") == f"{2 * len(KINDS)} minutes"
    assert teacher.get("/teach").text.count("Opened") == rooms_before
    assert teacher.do("lesson", saved=editor.id).status_code == 200


def test_a_ready_step_is_added_after_the_open_one_with_what_it_needs(editor):
    page = editor.press(step=editor.ids["A"], ready="The mind reader, unmasked")
    assert editor.titles == ["A", "The mind reader, unmasked", "B", "C"]
    assert "Be unpredictable" in warnings(page)[0] and "Nobody here" in preview(page)


def test_a_step_says_when_one_that_it_needs_is_dropped_moved_or_renamed(teacher):
    editor = Editor(teacher, ready="full")
    needed = editor.ids["Be unpredictable"]
    page = editor.press(untick=needed)
    (warning,) = warnings(page)
    assert "needs “Be unpredictable”" in warning
    assert shown(page, "minutes") == "48 minutes" and "Be unpredictable" not in editor.titles
    assert warnings(editor.press(tick=needed)) == []
    assert len(warnings(editor.press(step=needed, at=99, shift=0))) == 1
    editor.press(step=needed, at=1, shift=0)
    assert warnings(editor.form("Be unpredictable")(title="Tap", level="mind-reader").text) == []


def test_an_answer_never_passes_to_another_bet(teacher):
    editor = Editor(teacher, ready="full")
    page = editor.press(untick=editor.ids["Bet: a learner with dice"])
    (blocking,) = (each for each in warnings(page) if "cannot run" in each)
    assert "No earlier" in blocking and "“Bet: a learner with dice”" in blocking
    refused = teacher.post(f"{teacher.room}/lesson", saved=editor.id)
    assert refused.status_code == 422 and "Who said about 12?" in words(refused.text)


def test_a_press_that_arrives_twice_does_no_more(editor, teacher):
    ids = editor.ids
    for press in (
        {"step": ids["A"], "at": 0, "shift": 1},
        {"step": ids["A"], "kind": "slide", "once": "x"},
        {"step": ids["C"], "remove": 1},
        {"untick": ids["B"]},
    ):
        editor.press(**press), editor.press(**press)
    assert editor.titles == ["A", "A slide"]
    assert len({teacher.post("/teach/lessons", empty="", once="y").location for _ in "ab"}) == 1


def test_two_tabs_lose_nothing(editor):
    one, other, of_b, of_c = (editor.form(title) for title in "AABC")
    editor.press(step=editor.ids["C"], remove=1)
    one(text="first"), of_b(text="bee"), of_c(text="late")
    assert "another tab" in other(text="sec").text
    other(text="second"), one(text="first of all")
    assert [each["text"] for each in editor.steps] == ["first of all", "second", "bee", "late"]


def test_what_was_typed_earlier_does_not_overtake_what_was_typed_later(editor):
    form = editor.form("A")
    form(text="later", stamp=2), form(text="earlier", stamp=1)
    assert editor.steps[0]["text"] == "later" and len(editor.steps) == 3


@pytest.mark.parametrize("text", ["\"\"\"\n[[step]]\n'''", r"$\frac12 \times 3$", "<b>\x00", "12"])
def test_typed_text_stays_text_in_the_file_and_the_preview(editor, text):
    page = editor.form("A")(text=text).text
    assert read_lesson(editor.text).steps[0].plan.text == text
    assert "<b>\x00" not in page + preview(page)


def test_a_mistake_is_kept_and_named_and_a_lesson_has_a_limit(editor, teacher, monkeypatch):
    page = editor.form("A")(text=r"$\epsilom$").text
    assert "epsilom" in warnings(page)[0] and editor.steps[0]["text"] == r"$\epsilom$"
    assert "50,000 bytes" in editor.form("B")(text="a" * 50_000).text
    assert teacher.post(f"{editor.address}/title", HTMX, title=" ").status_code == 422
    monkeypatch.setattr(lesson_editor, "MOST_LESSONS", 1)
    assert teacher.post("/teach/lessons", empty="").status_code == 422


def test_the_settings_of_one_level_do_not_pass_to_the_next(editor):
    editor.press(kind="selfpaced")
    form = editor.form("Self-paced")
    form(level="halving", settings_of="halving", experts="4")
    assert editor.steps[-1]["experts"] == 4
    form(level="commute", settings_of="halving", experts="4")
    assert "experts" not in editor.steps[-1]


def test_an_edit_reaches_a_running_lesson_and_does_not_restart_it(teacher):
    editor, (student,) = Editor(teacher, ready="short"), teacher.admit()
    teacher.do("lesson", saved=editor.id), teacher.press()
    first, _, following, after, *_ = editor.titles
    student.pick(1), teacher.press()
    editor.press(untick=editor.ids[first])
    editor.form(following)(title="Changed", text=r"$\broken$")
    assert f"Next: {following}" in words(teacher.get(teacher.room).text)
    editor.form("Changed")(text="Mended")
    assert shown(teacher.get(teacher.room).text, "lesson-step").startswith("Step 1/")
    assert shown(teacher.projector, "status").startswith("Round 2/")
    teacher.press("jump", to=2)
    assert "Mended" in teacher.projector
    teacher.press("back")
    assert shown(teacher.projector, "status").startswith("Round 2/")
    teacher.press("jump", to=2)
    editor.press(step=editor.ids["Changed"], remove=1)
    assert "Mended" in teacher.projector and f"Next: {after}" in words(teacher.projector)
    teacher.post(f"{editor.address}/delete"), teacher.press()
    assert shown(teacher.get(teacher.room).text, "lesson-step").startswith("Step 2/")


def test_a_bet_that_is_edited_after_the_vote_is_still_marked(teacher):
    editor, (student,) = Editor(teacher, empty=""), teacher.admit()
    editor.press(kind="bet"), editor.press(kind="answer")
    form = editor.form("A bet")
    form(question="Well?", right="4", answer="Fuor.")
    teacher.do("lesson", saved=editor.id), student.pick(4)
    form(question="Well?", right="4", answer="Four.")
    teacher.press("jump", to=2)
    assert "That is right!" in student.screen


def test_a_lesson_is_offered_to_its_own_staff_and_copied_and_erased_with_its_course(teacher):
    mine, theirs = (Course(teacher, None, title) for title in ("Mine", "Theirs"))
    grace, stranger = mine.invite("assistant"), theirs.invite("instructor")
    own, common = Editor(grace, course=mine.id, ready="short"), Editor(teacher, empty="")
    room, elsewhere = f"/teach/{mine.open_room()}", f"/teach/{theirs.open_room()}"
    assert own.id in grace.get(room).text and own.id in teacher.get(teacher.room).text
    assert common.id in stranger.get(elsewhere).text
    assert own.id not in stranger.get(elsewhere).text + stranger.get("/teach").text
    assert stranger.post(f"{elsewhere}/lesson", saved=own.id).status_code == 403
    assert stranger.post("/teach/lessons", course=mine.id, empty="").status_code == 422
    for lesson in (own, common):
        assert stranger.get(f"{lesson.address}/edit").status_code == 403
        assert stranger.post(f"{lesson.address}/delete").status_code == 403
    went_to(teacher.post(f"{mine.page}/copy", title="Next year", zone="UTC"))
    text = own.text
    went_to(teacher.post(f"{mine.page}/delete", title="Mine"))
    assert teacher.get(f"{own.address}/edit").status_code == 404
    copy = re.search(r'lessons/([\w-]+)/edit">.{,80}<small>Next year', teacher.get("/teach").text)
    assert teacher.get(f"/teach/lessons/{copy[1]}/lesson.toml").text == text


@pytest.mark.parametrize("start", [{"ready": "short"}, {"empty": ""}])
def test_a_lesson_is_copied_again_only_once_its_copy_has_been_changed(teacher, start):
    first = Editor(teacher, **start)
    assert Editor(teacher, **start).id == first.id
    first.press(kind="slide")
    assert Editor(teacher, **start).id != first.id
