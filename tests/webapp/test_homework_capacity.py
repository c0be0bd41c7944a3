"""One visitor cannot fill an assignment, and a whole campus can share an address."""

import pytest

from tests.homework import Homework, Pupil
from webapp.courses import removal
from webapp.people import persons


@pytest.fixture
def homework(teacher):
    return Homework(teacher)


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(persons, "MOST_FROM_ONE_ORIGIN", 4)
    monkeypatch.setattr(persons, "MOST_JOINERS", 6)


def at(homework, address):
    """A browser whose requests the test client labels with this address."""
    pupil = Pupil(homework)
    pupil.client.environ_base["REMOTE_ADDR"] = address
    return pupil


def test_a_thousand_students_start_from_one_address(homework):
    browser = Pupil(homework)
    for number in range(1000):
        browser.post(homework.link, name=f"s{number}")
    assert len(homework.gradebook()) == 1000


def test_empty_sheets_give_way_to_a_student_at_the_same_address(homework, small):
    homework.admit("ada").answer("halving", "Mine")
    at(homework, "192.0.2.1").post(homework.link, name="elsewhere")
    for number in range(10):
        homework.admit(f"junk{number}")
    homework.admit("bob")
    assert set(homework.gradebook()) == {"ada", "bob", "elsewhere", "junk8", "junk9"}


def test_used_sheets_fill_only_their_own_addresses_share(homework, small):
    visitor = at(homework, "192.0.2.1")
    for number in range(10):
        last = visitor.post(homework.link, name=f"junk{number}")
        visitor.answer("halving", "Junk")
    assert "Start on another" in last.text
    for name in ("ada", "bob", "cy"):
        homework.admit(name)
    assert set(homework.gradebook()) == {"bob", "cy", *(f"junk{number}" for number in range(4))}


def test_empty_sheets_are_deleted_together(homework, monkeypatch):
    monkeypatch.setattr(removal, "FOUND_AT_ONCE", 2)
    homework.admit("player").open("halving")
    homework.admit("trier").try_epsilon("short", 0.9)
    homework.admit("Ada")
    homework.admit("ADA", afresh=1).answer("halving", "An impostor’s")
    for number in range(5):
        homework.admit(f"junk{number}")
    assert "Erase 6 students" in homework.teacher.get(f"{homework.course}/students").text
    assert homework.teacher.post(f"{homework.course}/idle-students/delete").status_code == 422
    homework.teacher.post(f"{homework.course}/idle-students/delete", sure="on")
    assert set(homework.gradebook()) == {"ADA", "player", "trier"}
