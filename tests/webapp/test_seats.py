"""Who is in a room, who is waited for, and what one visitor cannot do to a class."""

import re

import pytest

from tests.classroom import Student, field, in_background
from tests.support import HTMX, Visitor, shown, words
from webapp.people import persons
from webapp.rooms import attendance, background_tasks


def through_the_api(teacher, **body):
    return teacher.client.post(f"/api/rooms/{teacher.code}/players", json=body)


def take_over(seat, device, code):
    personal = shown(seat.get(f"{seat.room}/seat").text, "personal-code")
    device.post("/join", code=code, personal=personal)


@pytest.mark.parametrize("had_played", [False, True])
def test_a_seat_that_was_left_for_another_does_not_hold_up_the_round(app, commute, had_played):
    old, new = commute.admit(2)
    if had_played:
        new.pick(1), commute.press()
    commute.do("settings", auto_reveal=1)
    before = int(field(new.screen, "round"))
    take_over(old, new, commute.code)
    new.pick(0)
    in_background(app, background_tasks.keep_time, commute.code)
    assert int(field(new.screen, "round")) == before + 1
    assert len(commute.student_ids()) == 1 + had_played


def test_every_page_of_a_seat_that_has_moved_leads_to_the_personal_code(app, teacher):
    teacher.begin("selfpaced", level="commute")
    (student,) = teacher.admit()
    game = student.own_game()
    take_over(student, Visitor(app), teacher.code)
    for address in (student.room, f"{student.room}/results", f"{student.room}/seat", game):
        assert 'name="personal"' in student.get(address, follow_redirects=True).text, address
    assert student.move(game, 1, choice=0).headers["HX-Redirect"].startswith("/join/")


def test_the_console_names_those_who_have_not_moved(commute):
    moved, waiting = commute.admit(2)
    moved.pick(0)
    console = words(commute.get(commute.room, headers=HTMX).text)
    assert f"Not moved yet: {waiting.name}" in console and moved.name not in console


def test_a_student_sees_the_name_that_the_class_sees(teacher):
    teacher.do("settings", own_names=1)
    (student,) = teacher.admit()
    student.post(f"{student.room}/seat", name="Ada")
    teacher.do("settings", own_names=0)
    assert student.name != "Ada" and student.name in teacher.projector
    assert student.name in student.get(f"{student.room}/results").text


def test_the_roster_finds_a_name_without_its_accents(teacher):
    for name in ("Zoë Łącka", "Bob"):
        through_the_api(teacher, name=name)
    for sought in ("zoe lac", "ZOË"):
        page = teacher.get(f"{teacher.room}/roster", query_string={"name": sought}).text
        assert "Łącka" in page and "Bob" not in page


def test_a_program_is_told_the_name_that_the_projector_shows(teacher):
    joined = through_the_api(teacher, name="Zed").json
    assert joined["name"] == "Zed" != joined["alias"] and joined["alias"] in teacher.projector


def test_a_locked_room_invites_nobody(app, teacher, monkeypatch):
    monkeypatch.setitem(app.config, "PUBLIC_URL", "http://arena.test")
    assert 'class="qr"' in teacher.projector
    teacher.do("settings", locked=1)
    for _ in ("in the lobby", "in a game"):
        assert "room is locked" in teacher.projector
        assert not re.search('class="qr"|arena.test', teacher.projector)
        teacher.begin("lockstep", level="commute")
    assert attendance.LOCKED in Visitor(app).get(f"/join/{teacher.code}").text


def test_a_flood_of_seats_keeps_no_student_out_and_is_cleared_at_once(app, commute, monkeypatch):
    monkeypatch.setattr(persons, "MOST_FROM_ONE_ORIGIN", 6)
    assert [through_the_api(commute).status_code for _ in range(7)] == [201] * 6 + [422]
    (playing,) = commute.admit()
    playing.pick(0)
    commute.admit(20)  # from the class's own address, and never used
    assert Student(app, commute.code).pick(1).status_code == playing.pick(1).status_code == 200
    assert len(commute.student_ids()) == 12
    commute.do("groups/api/delete")
    assert len(commute.student_ids()) == 6
    commute.do("groups/idle/delete")
    assert len(commute.student_ids()) == 2


@pytest.mark.parametrize("played", [0, 1])
def test_a_game_that_the_class_has_left_behind_leads_back_to_the_class(teacher, played):
    teacher.begin("selfpaced", level="optimist-pessimist", rounds=1)
    (student,) = teacher.admit()
    game = student.own_game()
    if played:
        assert "Back to the class" not in student.move(game, 1, label=1).text
    teacher.begin("bet", question="Well?")
    assert (
        len(re.findall(f'href="{student.room}"> ?Back to the class', student.get(game).text)) == 1
    )
