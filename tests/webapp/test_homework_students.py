"""Whose work is whose, and what the instructor can do with it."""

import re
from itertools import count

import pytest
from flask import has_request_context
from sqlalchemy import event

from tests.benchmarks.homework import fill
from tests.classroom import field, rows_of
from tests.forms import submit
from tests.furnishing import join_by_link
from tests.homework import Homework, Pupil, next_move
from tests.support import left_on_disk, shown, words
from webapp.courses import progress, tries
from webapp.courses.first_lecture import TASKS
from webapp.courses.merge_pages import merge_students
from webapp.storage.homework import ANSWERS, SHEETS, WrittenAnswer, assignment_at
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
    homework.reset(homework.person("ada"))
    assert ada.send(game, 1, next_move(ada.store, game)).status_code == 404
    assert ada.get(f"{homework.link}/tasks/halving").location.startswith(f"{homework.link}?next=")
    assert ada.post(homework.link, personal=code).status_code == 422
    sheet = homework.teacher.get(homework.person("ada")).text
    ada.post(homework.link, personal=re.search(r'"personal-code">([^<]+)', sheet)[1])
    assert ada.open("halving") == game


def test_a_name_in_use_locks_nobody_out_and_each_namesake_has_a_row(homework):
    squatter, ada = homework.admit("AB 123"), Pupil(homework)
    squatter.answer("halving", "Not Ada’s words")
    warning = ada.post(homework.link, name="ab123")
    assert (warning.status_code, field(warning.text, "afresh")) == (422, "1")
    assert squatter.personal_code not in warning.text

    ada.post(homework.link, name="ab123", afresh=1)
    assert "Not Ada" not in ada.get(f"{homework.link}/tasks/halving").text
    assert ada.variant("halving") == squatter.variant("halving")
    ada.solve("halving"), ada.answer("halving", "Ada’s own")
    rows = rows_of(homework.teacher.get(f"{homework.page}/gradebook.csv"))
    assert [(row["points"], row["claims"], row["answer: halving"]) for row in rows] == [
        ("0", "2", "Not Ada’s words"),
        ("1", "2", "Ada’s own"),
    ]
    submit(homework.teacher, homework.person_of(squatter), name="Somebody else")
    assert homework.gradebook()["ab123"]["claims"] == "1"


def test_a_blank_code_and_another_courses_code_open_nothing(homework, teacher):
    homework.merge(homework.admit("Ada"), homework.admit("ada", afresh=1))
    for typed in ("", "-", Homework(teacher).admit("Ada").personal_code):
        assert Pupil(homework).post(homework.link, personal=typed).status_code == 422


@pytest.mark.parametrize("apostrophe", "\u2019\u2018\u02bc\u00b4`")
def test_any_apostrophe_gives_the_same_name(homework, apostrophe):
    homework.admit("O'Brien")
    assert "already started" in Pupil(homework).post(homework.link, name=f"O{apostrophe}Brien").text


def test_a_search_ignores_accents(homework):
    for name in ("Zoë O’Brien", "Joe", "王芳"):
        homework.admit(name)
    for sought, found in (("zoe o'b", "Zoë O’Brien"), ("JÖE", "Joe"), ("王", "王芳")):
        page = homework.teacher.get(
            f"{homework.course}/students", query_string={"name": sought}
        ).text
        assert re.findall(r'/students/[^"]+">([^<]+)', page) == [found]


def test_a_name_page_left_open_never_opens_the_next_students_sheet(homework):
    browser = Pupil(homework)
    left_open = field(browser.get(homework.link).text, "once")
    browser.post(homework.link, name="Bob", once="another page")
    bobs = browser.personal_code
    same_name = browser.post(homework.link, name="Bob", once=left_open)
    assert (same_name.status_code, bobs in same_name.text) == (422, False)
    for _ in range(2):  # a double click
        assert browser.post(homework.link, name="Ada", once=left_open).status_code == 303
    assert browser.student == homework.app.extensions["store"].fetch(
        SHEETS.first, member=homework.person("Ada").rpartition("/")[2]
    )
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
        (kept.student.member, other.student.member),
        other.personal_code,
    )

    def merge_meanwhile(*_, **__):
        kept.store.write(merge_students, homework.course.rpartition("/")[2], *both)

    with monkeypatch.context() as patch:
        patch.setattr(quotas, "charge_moves", merge_meanwhile)
        moved = other.send(game, 1, next_move(other.store, game))
    assert (moved.status_code, 'data-played="1"' in moved.text) == (200, True)
    assert kept.solve("halving") == game

    tablet = Pupil(homework)
    tablet.post(homework.link, personal=old_code)
    assert points(tablet) == "1 of 7 points"
    homework.reset(homework.person_of(kept))
    assert tablet.post(homework.link, personal=old_code).status_code == 422


def test_the_game_of_a_deleted_sheet_leads_to_the_name_page(homework):
    ada = homework.admit("ada")
    game, sheet = ada.open("halving"), homework.person_of(ada)
    for _ in range(2):  # a double click
        assert homework.teacher.post(f"{sheet}/delete", sure=1).status_code == 303
    assert ada.get(homework.link + game).location == homework.link


@pytest.mark.parametrize("part", ["elimination", "false-bound"])
def test_work_merged_from_a_mistyped_name_keeps_its_own_settings(homework, part):
    ada = homework.admit("ada")
    typos = map(homework.admit, map("ada-{}".format, count()))
    other = next(each for each in typos if each.variant(part) != ada.variant(part))
    work = other.open(part)
    homework.merge(ada, other)
    assert ada.open(part) == work
    ada.solve(part)
    assert points(ada) == "1 of 7 points"
    page = ada.get(f"{homework.link}/tasks/{part}").text
    assert ("from a merge" in page) == (part == "elimination")  # only its target varies


def test_a_whole_class_is_credited_as_each_of_its_tries_is_marked(app, homework):
    store, tasks = app.extensions["store"], TASKS
    store.write(lambda db: fill(db, homework.code, 12))
    with store.read() as db:
        found = progress.work_in(db, assignment_at(db, homework.code))
        for student in SHEETS.all(db, assignment=homework.code):
            parts = (part for task in tasks for part in task.parts)
            each = ((part, one) for part in parts for one in tries.tries_at(db, student, part))
            assert {*found[student.id].hand_ins} == {p.slug for p, one in each if one.reached}
    assert all(
        any(part.slug in own.hand_ins for own in found.values())
        for t in TASKS
        for part in t.parts
        if part.kind == "game"
    )
    assert any(own.begun - {*own.hand_ins} for own in found.values())
    rows, page = homework.gradebook().values(), words(homework.teacher.get(homework.page).text)
    for task in tasks:
        written = sum(bool(row[f"answer: {task.slug}"]) for row in rows)
        done = sum(row[f"points: {task.slug}"] == "1" for row in rows)
        assert f"Read {written} answers" in page
        assert done == sum(own.credit(task) == 1 for own in found.values())


def test_what_users_type_stays_text(teacher):
    rude = "=<img src=x>"
    homework = Homework(teacher, title=rude, asks_for=rude)
    ada = homework.admit(rude)
    ada.answer("halving", rude)
    pages = [
        Pupil(homework).post(homework.link, name=rude),
        *(ada.get(homework.link + path) for path in ("", "/tasks/halving")),
        *(teacher.get(homework.page + path) for path in ("", "/answers/halving")),
        teacher.get(homework.sheet(rude)),
        teacher.get(homework.person(rude)),
    ]
    assert all("&lt;img src=x" in page.text and "<img src=x" not in page.text for page in pages)
    assert homework.gradebook()[f"'{rude}"]["answer: halving"] == f"'{rude}"


@pytest.mark.sqlite
def test_deleting_leaves_nothing_on_disk(app, teacher):
    def on_disk(texts):
        stored = left_on_disk(app.extensions["store"])
        return [text.encode() in stored for text in texts]

    homework, traces = Homework(teacher, title="A title to erase"), {}
    for name in ("erase-me-first", "erase-me-later"):
        pupil = homework.admit(name)
        pupil.answer("halving", f"A draft by {name}" * 70)
        pupil.answer("halving", f"Words by {name}")
        game = pupil.solve("false-bound").rpartition("/")[2]
        traces[name] = (name, f"Words by {name}", game, pupil.personal_code.replace(" ", ""))
    first, later = traces.values()
    sheet = homework.person(first[0])
    for address in (sheet, homework.course):
        assert teacher.post(f"{address}/delete").status_code == 422
    assert all(on_disk(first))
    teacher.post(f"{sheet}/delete", sure="on")
    assert not any(on_disk(first))
    assert all(on_disk(later))
    teacher.post(f"{homework.course}/delete", title="Online learning")
    assert not any(on_disk((*later, "A title to erase", homework.code)))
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
            join_by_link(db, homework.code, f"s{number:03}")
        for student in SHEETS.all(db, assignment=homework.code):
            ANSWERS.put(db, WrittenAnswer(student.id, "halving", "Half go"))

    homework.admit("s000")
    for_one = queries_made()
    store.write(enrol)
    assert queries_made() == for_one
    assert len(homework.gradebook()) == 120
    for listing in (f"{homework.course}/grades", f"{homework.page}/answers/halving"):
        last = words(teacher.get(f"{listing}?page=3").text)
        assert "101 to 120 of 120" in last
        assert "Next →" not in last
        assert re.findall(r"s\d{3}", last) == [f"s{number}" for number in range(100, 120)]
