"""Whose work is whose, and what the instructor can do with it."""

import re
from itertools import count

import pytest
from flask import has_request_context
from sqlalchemy import event

from game import Refusal
from tests.benchmarks.homework import fill
from tests.classroom import field
from tests.homework import Homework, Pupil, next_move, stop_clock
from tests.support import bytes_on_disk, eventually, shown, words
from webapp.courses.homework import deadlines, progress, sheets, tries
from webapp.courses.homework.first_lecture import TASKS
from webapp.storage.homework import Answer, put_answer, students_of
from webapp.web import quotas


@pytest.fixture
def homework(teacher):
    return Homework(teacher)


def points(pupil):
    return shown(pupil.get(pupil.link).text, "points")


def test_a_personal_code_carries_a_game_to_another_device(homework):
    phone, laptop = homework.admit("ada"), Pupil(homework)
    game = phone.open("halving")
    phone.send(game, 1, next_move(phone.store, game))
    assert laptop.post(homework.link, personal="WRONG").status_code == 422
    laptop.post(homework.link, personal=phone.personal_code.lower())
    assert laptop.open("halving") == game
    assert phone.send(game, 2, next_move(phone.store, game)).status_code == 200
    assert laptop.solve("halving") == game
    assert points(phone) == points(laptop) == "1 of 7 points"


def test_an_email_address_fits_as_a_name(homework):
    address = "augusta.ada.king-noel@students.mathematics.example.edu"
    ada = homework.admit(address)
    assert address in ada.get(ada.link).text


def test_resetting_a_code_or_signing_out_closes_the_work_to_that_browser(homework):
    ada = homework.admit("ada")
    code, game = ada.personal_code, ada.open("halving")
    ada.post(f"{homework.link}/leave")
    assert ada.get(game).location.startswith(f"{homework.link}?next=")
    ada.post(homework.link, personal=code)
    assert ada.open("halving") == game
    homework.teacher.post(f"{homework.sheet('ada')}/reset")
    assert ada.send(game, 1, next_move(ada.store, game)).status_code == 404
    assert ada.get(f"{homework.link}/tasks/halving").location.startswith(f"{homework.link}?next=")
    assert ada.post(homework.link, personal=code).status_code == 422
    sheet = homework.teacher.get(homework.sheet("ada")).text
    ada.post(homework.link, personal=re.search(r'"personal-code">([^<]+)', sheet)[1])
    assert ada.open("halving") == game


def test_taking_an_id_first_neither_locks_its_owner_out_nor_shows_their_work(homework):
    squatter, ada = homework.admit("AB 123"), Pupil(homework)
    squatter.answer("halving", "Not Ada’s words")
    warning = ada.post(homework.link, name="ab123")
    assert "Start a clean sheet" in warning.text
    assert squatter.personal_code not in warning.text
    ada.post(homework.link, name="ab123", afresh=1)
    assert "Not Ada" not in ada.get(f"{homework.link}/tasks/halving").text
    ada.solve("halving")
    ada.answer("halving", "Ada’s own")
    assert points(squatter) == "0 of 7 points"
    assert "Not Ada" in squatter.get(f"{homework.link}/tasks/halving").text

    assert "1 name to settle" in homework.teacher.get(homework.page).text
    homework.teacher.post(f"{homework.sheet_of(squatter)}/rename", name="Somebody else")
    row = homework.gradebook()["ab123"]
    assert (row["points"], row["claims"], row["answer: halving"]) == ("1", "1", "Ada’s own")


def test_a_clean_sheet_under_anothers_name_does_not_change_their_row(homework):
    ada = homework.admit("Ada")
    ada.answer("halving", "Mine")
    before = homework.gradebook()["Ada"]
    impostor = homework.admit("ADA", afresh=1)
    impostor.solve("halving")
    impostor.answer("halving", "Rude"), impostor.answer("leader", "Ruder")
    assert homework.gradebook() == {"Ada": before | {"claims": "2"}}
    listing = words(homework.teacher.get(f"{homework.page}/answers/halving").text)
    assert re.search("Ada Mine ADA a later sheet, not in the gradebook . Rude", listing)
    assert ['id="unsettled"' in each.get(ada.link).text for each in (ada, impostor)] == [
        False,
        True,
    ]

    homework.merge(homework.admit("ada", afresh=1), ada)
    assert homework.gradebook()["ada"]["answer: halving"] == "Mine"


def test_a_blank_code_opens_no_sheet_however_many_were_merged(homework):
    ada = homework.admit("Ada")
    for _ in range(2):
        homework.merge(ada, homework.admit("ada", afresh=1))
    with homework.teacher.client.application.extensions["store"].read() as db:
        for typed in ("", "-"):
            with pytest.raises(Refusal, match="Nobody here"):
                sheets.ROSTER.holder_of(db, homework.link.rpartition("/")[2], typed)


@pytest.mark.parametrize("apostrophe", "\u2019\u2018\u02bc\u00b4`")
def test_any_apostrophe_gives_the_same_name(homework, apostrophe):
    homework.admit("O'Brien")
    assert "already started" in Pupil(homework).post(homework.link, name=f"O{apostrophe}Brien").text


def test_a_search_ignores_accents(homework):
    for name in ("Zoë O’Brien", "Joe", "王芳"):
        homework.admit(name)
    for sought, found in (("zoe o'b", "Zoë O’Brien"), ("JÖE", "Joe"), ("王", "王芳")):
        page = homework.teacher.get(homework.page, query_string={"name": sought}).text
        assert re.findall(r'/students/[^"]+"><bdi>([^<]+)', page) == [found]


def test_an_extension_covers_every_sheet_of_the_student(teacher, monkeypatch):
    homework = Homework(teacher, deadline="2090-01-10T12:00", zone="UTC")
    sheets = [homework.admit("ada"), homework.admit("ada", afresh=1), homework.admit("adda")]
    teacher.post(f"{homework.sheet_of(sheets[1])}/extend", deadline="2090-01-20T12:00")
    teacher.post(f"{homework.sheet_of(sheets[2])}/rename", name="Ada")
    sheets += [homework.admit("ada", afresh=1), homework.admit("bob")]
    stop_clock(monkeypatch, deadlines.from_field("2090-01-15T12:00", "UTC"))
    assert [each.answer("halving", "Hm").status_code for each in sheets] == [200] * 4 + [409]
    teacher.post(f"{homework.sheet_of(sheets[0])}/extend", deadline="")
    assert {each.answer("halving", "More").status_code for each in sheets} == {409}


def test_a_name_page_left_open_never_opens_the_next_students_sheet(homework):
    browser = Pupil(homework)
    left_open = field(browser.get(homework.link).text, "once")
    browser.post(homework.link, name="Bob", once="another page")
    bobs = browser.personal_code
    same_name = browser.post(homework.link, name="Bob", once=left_open)
    assert (same_name.status_code, bobs in same_name.text) == (422, False)
    for _ in range(2):  # a double click
        assert browser.post(homework.link, name="Ada", once=left_open).status_code == 303
    assert browser.student.name == "Ada"
    assert [row["claims"] for row in homework.gradebook().values()] == ["1", "1"]
    browser.post(f"{homework.link}/leave")
    assert browser.post(homework.link, name="Ada", once=left_open).status_code == 422


def test_a_task_page_left_open_does_nothing_on_the_next_students_sheet(homework):
    browser = homework.admit("ada")
    old = browser.writing_page("epsilon", "a")
    browser.post(homework.link, name="bob")
    assert browser.answer("epsilon", "Ada’s", **old, stamp=1).status_code == 403
    for action in ("short/try", "halving/play"):
        door = browser.post(f"{homework.link}/parts/{action}", epsilon=0.3, **old).location
        assert 'name="personal"' in browser.get(door).text
    row = homework.gradebook()["bob"]
    assert (row["points"], row["answer: epsilon"]) == ("0", "")


def test_the_code_leads_back_only_to_a_page_of_this_site(homework):
    code, other = homework.admit("ada").personal_code, Pupil(homework)
    assert other.post(f"{homework.link}?next=//example.org", personal=code).location == other.link


def test_a_move_that_was_judged_before_a_merge_is_played(homework, monkeypatch):
    kept, other = homework.admit("ada"), homework.admit("ada", afresh=1)
    game, both, old_code = (
        other.open("halving"),
        (kept.student, other.student),
        other.personal_code,
    )

    def merge_meanwhile(*_, **__):
        kept.store.write(lambda db: sheets.merge(db, *both))

    with monkeypatch.context() as patch:
        patch.setattr(quotas, "charge_moves", merge_meanwhile)
        moved = other.send(game, 1, next_move(other.store, game))
    assert (moved.status_code, 'data-played="1"' in moved.text) == (200, True)
    assert kept.solve("halving") == game

    tablet = Pupil(homework)
    tablet.post(homework.link, personal=old_code)
    assert points(tablet) == "1 of 7 points"
    homework.teacher.post(f"{homework.sheet_of(kept)}/reset")
    assert tablet.post(homework.link, personal=old_code).status_code == 422


def test_the_game_of_a_deleted_sheet_leads_to_the_name_page(homework):
    ada = homework.admit("ada")
    game, sheet = ada.open("halving"), homework.sheet_of(ada)
    for _ in range(2):  # a double click
        assert homework.teacher.post(f"{sheet}/delete", sure=1).location == homework.page
    assert ada.get(homework.link + game).location == homework.link


def test_merging_two_sheets_keeps_everything_from_both(homework):
    first, second = homework.admit("ada"), homework.admit("ada", afresh=1)
    first.solve("halving")
    first.answer("halving", "One")
    second.solve("false-bound")
    second.find_epsilon("long")
    second.answer("halving", "Two")
    sheet = homework.sheet("ada")
    other = re.search(r'name="other" value="([^"]+)"', homework.teacher.get(sheet).text)[1]
    itself = sheet.rpartition("/")[2]
    assert homework.teacher.post(f"{sheet}/merge", other=itself).status_code == 422
    for _ in range(2):  # a double click
        assert homework.teacher.post(f"{sheet}/merge", other=other).location == sheet
    row = homework.gradebook()["ada"]
    assert (row["points"], row["claims"], row["answer: halving"]) == ("2.5", "1", "One\n\nTwo")
    assert points(first) == points(second) == "2.5 of 7 points"


@pytest.mark.parametrize("part", ["elimination", "false-bound"])
def test_work_merged_from_a_mistyped_name_keeps_its_own_settings(homework, part):
    ada = homework.admit("ada")
    typos = ((name, homework.admit(name)) for name in map("ada-{}".format, count()))
    typo, other = next(each for each in typos if each[1].variant(part) != ada.variant(part))
    sheet, mistyped = f"{homework.page}/students/{ada.student.id}", homework.sheet(typo)
    work = other.open(part)
    homework.teacher.post(f"{mistyped}/rename", name="ada")
    homework.teacher.post(f"{sheet}/merge", other=mistyped.rpartition("/")[2])
    assert ada.open(part) == work
    ada.solve(part)
    assert points(ada) == "1 of 7 points"
    page = ada.get(f"{homework.link}/tasks/{part}").text
    assert ("from a merged sheet" in page) == (part == "elimination")  # only its target varies


def test_a_refused_name_or_extension_stays_in_its_box(teacher):
    homework = Homework(teacher, deadline="2090-01-10T12:00")
    homework.admit("ada")
    for action, name, typed in (
        ("extend", "deadline", "2090-01-09T12:00"),
        ("rename", "name", "x" * 101),
    ):
        refused = teacher.post(f"{homework.sheet('ada')}/{action}", **{name: typed})
        assert (refused.status_code, field(refused.text, name)) == (422, typed)


def test_a_whole_class_is_credited_as_each_of_its_tries_is_marked(app, homework):
    store, tasks = app.extensions["store"], TASKS
    store.write(lambda db: fill(db, homework.code, 12))
    with store.read() as db:
        found = progress.progress_by_student(db, homework.code)
        for student in students_of(db, homework.code):
            parts = (part for task in tasks for part in task.parts)
            each = ((part, one) for part in parts for one in tries.tries_at(db, student, part))
            assert found[student.id].done == {part.slug for part, one in each if one.mark.reached}
    assert all(
        any(own.reached(part) for own in found.values())
        for t in TASKS
        for part in t.parts
        if part.kind == "game"
    )
    assert any(own.missed - own.done for own in found.values())
    rows, page = homework.gradebook().values(), words(homework.teacher.get(homework.page).text)
    for task in tasks:
        written = sum(bool(row[f"answer: {task.slug}"]) for row in rows)
        done = sum(row[f"points: {task.slug}"] == "1" for row in rows)
        assert f"{task.title} {done} reached it Read {written} answers" in page


def test_what_users_type_stays_text(teacher):
    rude = "=<img src=x>"
    homework = Homework(teacher, title=rude, asks_for=rude)
    ada = homework.admit(rude)
    ada.answer("halving", rude)
    pages = [
        Pupil(homework).post(homework.link, name=rude),
        *(ada.get(homework.link + path) for path in ("", "/tasks/halving")),
        *(teacher.get(homework.page + path) for path in ("", "/settings", "/answers/halving")),
        teacher.get(homework.sheet(rude)),
        teacher.get("/teach/homework"),
    ]
    assert all("&lt;img src=x" in page.text and "<img src=x" not in page.text for page in pages)
    assert homework.gradebook()[f"'{rude}"]["answer: halving"] == f"'{rude}"


@pytest.mark.sqlite
def test_deleting_leaves_nothing_on_disk(app, teacher):
    def on_disk(texts):
        stored = bytes_on_disk(app.extensions["store"])
        return [text.encode() in stored for text in texts]

    homework, traces = Homework(teacher, title="A title to erase"), {}
    for name in ("erase-me-first", "erase-me-later"):
        pupil = homework.admit(name)
        pupil.answer("halving", f"A draft by {name}" * 70)
        pupil.answer("halving", f"Words by {name}")
        game = pupil.solve("false-bound").rpartition("/")[2]
        traces[name] = (name, f"Words by {name}", game, pupil.personal_code.replace(" ", ""))
    first, later = traces.values()
    sheet = homework.sheet(first[0])
    for address in (sheet, homework.page):
        assert teacher.post(f"{address}/delete").status_code == 422
    assert all(on_disk(first))
    teacher.post(f"{sheet}/delete", sure="on")
    eventually(lambda: not any(on_disk(first)))  # a read in the background can put it off
    assert all(on_disk(later))
    teacher.post(f"{homework.page}/delete", sure="on")
    eventually(lambda: not any(on_disk((*later, "A title to erase", homework.code))))
    assert pupil.get(homework.link).status_code == 404


def test_a_large_class_is_paged_and_takes_no_more_queries(app, homework):
    store, teacher, queries = app.extensions["store"], homework.teacher, []

    def note(*_):
        if has_request_context():  # the store's own threads make queries too
            queries.append(1)

    def queries_made():
        queries.clear()
        event.listen(store.engine, "before_cursor_execute", note)
        teacher.get(homework.page)
        teacher.get(f"{homework.page}/answers/halving")
        homework.gradebook()
        event.remove(store.engine, "before_cursor_execute", note)
        return len(queries)

    def enrol(db):
        for number in range(1, 120):
            sheets.join(db, homework.code, f"player {number}", f"s{number:03}", afresh=True)
        for student in students_of(db, homework.code):
            put_answer(db, Answer(student.id, "halving", "Half go"))

    homework.admit("s000")
    for_one = queries_made()
    store.write(enrol)
    assert queries_made() == for_one
    assert len(homework.gradebook()) == 120
    for listing in (homework.page, f"{homework.page}/answers/halving"):
        last = words(teacher.get(f"{listing}?page=3").text)
        assert "101 to 120 of 120" in last
        assert "Next →" not in last
        assert re.findall(r"s\d{3}", last) == [f"s{number}" for number in range(100, 120)]
