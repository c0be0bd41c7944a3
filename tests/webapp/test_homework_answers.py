"""Copies of a written answer that come twice, out of order, late or from two devices."""

import re

import pytest

from tests.classroom import field
from tests.homework import Homework, Pupil, stop_clock
from tests.support import HTMX
from webapp.courses import deadlines

DEADLINE = "2090-01-10T12:00"


@pytest.fixture
def homework(teacher):
    return Homework(teacher, deadline=DEADLINE, zone="UTC")


@pytest.fixture
def ada(homework):
    return homework.admit("ada")


def stored(homework):
    return homework.gradebook()["ada"]["answer: halving"]


def test_a_pages_own_copies_never_conflict_and_the_last_typed_stands(homework, ada):
    page = ada.writing_page("halving", "one")
    copies = [("H", 1), ("Half go", 3), ("Half", 2), ("Half go", 3)]
    replies = [ada.answer("halving", text, **page, stamp=stamp) for text, stamp in copies]
    assert {reply.status_code for reply in replies} == {200}
    assert ["✓ Saved" in reply.text for reply in replies] == [True, True, False, True]
    assert stored(homework) == "Half go"

    ada.answer("halving", "", **page, stamp=5)
    ada.answer("halving", "Half", **page, stamp=4)
    assert stored(homework) == ""
    assert "0 of 7 answers" in ada.get(homework.link).text
    assert "<article" not in homework.teacher.get(f"{homework.page}/answers/halving").text


def test_replace_overwrites_only_the_version_that_was_shown(homework, ada):
    laptop = Pupil(homework)
    laptop.post(homework.link, personal=ada.personal_code)
    here, there = ada.writing_page("halving", "one"), laptop.writing_page("halving", "two")
    laptop.answer("halving", "First", **there, stamp=1)
    conflict = ada.answer("halving", "Mine", **here, stamp=9)
    assert (conflict.status_code, "First" in conflict.text) == (409, True)

    laptop.answer("halving", "Second", **there, stamp=2)
    again = ada.answer("halving", "Mine", **here, stamp=10, replace=field(conflict.text, "replace"))
    assert (again.status_code, stored(homework)) == (409, "Second")
    ada.answer("halving", "Mine", **here, stamp=11, replace=field(again.text, "replace"))
    assert laptop.answer("halving", "Second", **there, stamp=2).status_code == 409
    assert stored(homework) == "Mine"


def test_a_conflict_can_be_settled_without_javascript(homework, ada):
    old = ada.writing_page("halving", "")
    ada.answer("halving", "New")
    page = ada.answer("halving", "Old", None, **old).text
    action = re.search(r'<form class="stack[^>]* action="([^"]+)"', page)[1]
    ada.post(action, answer="Old", **{name: field(page, name) for name in ("sheet", "replace")})
    assert stored(homework) == "Old"


@pytest.mark.parametrize(
    ("late", "age", "counts"),
    [(-1, None, True), (0, None, False), (299, 400, True), (300, 400, False), (60, 30, False)],
)
def test_what_was_entered_in_time_has_five_minutes_to_arrive(
    homework, ada, monkeypatch, late, age, counts
):
    stop_clock(monkeypatch, deadlines.from_field(DEADLINE, "UTC") + late)
    sent = {"age": 1000 * age} if age else {}
    ada.answer("halving", "Just in time", **sent)
    tried = ada.post(f"{homework.link}/parts/short/try", HTMX, epsilon=0.3, **sent)
    row = homework.gradebook()["ada"]
    assert (bool(row["answer: halving"]), tried.status_code == 200) == (counts, counts)


def test_a_saved_answer_that_is_resent_long_after_the_deadline_is_still_saved(ada, monkeypatch):
    page = ada.writing_page("halving", "one")
    ada.answer("halving", "In time", **page, stamp=1)
    stop_clock(monkeypatch, deadlines.from_field(DEADLINE, "UTC") + 3600)
    assert "✓ Saved" in ada.answer("halving", "In time", **page, stamp=1).text


def test_typing_goes_on_through_a_merge_but_never_over_the_other_sheets_answer(homework, ada):
    other = homework.admit("ada", afresh=1)
    page = other.writing_page("halving", "one")
    ada.answer("leader", "Kept")
    for task in ("halving", "leader"):
        other.answer(task, "Begun", **page, stamp=1)
    homework.merge(ada, other)
    assert other.answer("halving", "Begun and done", **page, stamp=2).status_code == 200
    assert other.answer("leader", "Begun and done", **page, stamp=3).status_code == 409
    row = homework.gradebook()["ada"]
    assert (row["answer: halving"], row["answer: leader"]) == ("Begun and done", "Kept\n\nBegun")
