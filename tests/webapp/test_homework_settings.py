"""The instructor's forms, when they are sent twice, are out of date, or close the homework."""

import re

import pytest

from tests.classroom import field
from tests.homework import Homework
from tests.support import words

DEADLINE, LATER, PAST = "2090-01-10T12:00", "2090-01-20T12:00", "2001-01-01T00:00"


@pytest.fixture
def homework(teacher):
    return Homework(teacher, deadline=DEADLINE, zone="UTC")


def settings_on(page):
    names = ("title", "deadline", "asks_for", *re.findall(r'name="(was-\w+)"', page))
    hints = {"hints": "on"} if re.search(r'name="hints"[^>]* checked', page) else {}
    return {"zone": "UTC", **hints, **{name: field(page, name) for name in names}}


def test_one_form_makes_one_assignment_unless_it_is_edited(teacher):
    once = field(teacher.get("/teach/homework/new").text, "once")
    codes = [Homework(teacher, once=once, title=title).code for title in ("A", "A", "B")]
    assert codes[0] == codes[1] != codes[2] != Homework(teacher, title="B").code


def test_a_stale_form_is_refused_with_what_changed_and_loses_neither_edit(homework, teacher):
    address = f"{homework.page}/settings"
    old = settings_on(teacher.get(address).text)
    homework.change(deadline=LATER, hints="")
    refused = teacher.post(address, **old | {"title": "Week 4"})
    assert refused.status_code == 409
    assert "Deadline was 2090-01-10 12:00 , and is now 2090-01-20 12:00" in words(refused.text)
    assert "Hints was on , and is now off" in words(refused.text)
    assert field(teacher.get(address).text, "title") == "Week 3"

    for _ in range(2):  # a double click
        assert teacher.post(address, **settings_on(refused.text)).status_code == 303
    now = settings_on(teacher.get(address).text)
    assert (now["title"], now["deadline"], "hints" in now) == ("Week 4", LATER, False)


def test_a_stale_page_does_not_end_a_students_extension(homework, teacher):
    sheet = homework.sheet_of(homework.admit("ada"))
    old = {"was-deadline": field(teacher.get(sheet).text, "was-deadline")}
    for _ in range(2):
        assert teacher.post(f"{sheet}/extend", deadline=LATER, **old).status_code == 303
    refused = teacher.post(f"{sheet}/extend", deadline="2090-01-11T12:00", **old)
    assert (refused.status_code, "It is now 2090-01-20 12:00" in refused.text) == (409, True)
    assert homework.gradebook()["ada"]["extended_to"].startswith("2090-01-20")


def test_a_deadline_in_the_past_is_asked_about_once(homework, teacher):
    ada = homework.admit("ada")
    asked = homework.change(deadline=PAST)
    yes = {"passed": field(asked.text, "passed")}
    assert homework.change(deadline="2002-01-01T00:00", **yes).status_code == 422
    assert ada.answer("halving", "Still open").status_code == 200
    homework.change(deadline=PAST, **yes)
    assert ada.answer("halving", "Closed").status_code == 409
    assert homework.change(deadline=PAST, title="Week 4").status_code == 303

    extension = teacher.post(f"{homework.sheet_of(ada)}/extend", deadline="2002-01-01T00:00")
    assert (extension.status_code, 'name="passed"' in extension.text) == (422, True)
    assert "Closed" in teacher.get(Homework(teacher, deadline=PAST, zone="UTC", **yes).page).text
