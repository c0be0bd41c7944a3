"""Requests that come late, twice or out of order, and time in which none could come."""

import re
import time

import pytest

from tests.classroom import field, in_background
from tests.support import HTMX, shown, words
from webapp.rooms import background_tasks, timers
from webapp.web.submissions import ARRIVED


@pytest.fixture
def clock(monkeypatch):
    """Setting `clock.now` moves the server's time."""

    class Clock:
        now = time.time()

    monkeypatch.setattr(time, "time", lambda: Clock.now)
    return Clock


def run_for(seconds, clock, teacher):
    """The server is up, and so keeps time."""
    for _ in range(round(seconds / timers.TICK_SECONDS)):
        clock.now += timers.TICK_SECONDS
        in_background(teacher.app, background_tasks.keep_time, teacher.code)


def post_as_of(arrived, visitor, path, **fields):
    fields["csrf_token"] = visitor.token
    return visitor.client.post(path, data=fields, headers=HTMX, environ_base={ARRIVED: arrived})


def test_a_timer_reveals_the_round_when_its_time_is_up(commute, clock):
    (student,) = commute.admit()
    commute.do("settings", timer=10)
    run_for(9.5, clock, commute)
    screen = student.screen
    assert field(screen, "round") == "1"
    clock.now += 0.7
    assert "Time was up" in student.pick(0, screen).text
    run_for(0.5, clock, commute)
    assert field(student.screen, "round") == "2"


def test_a_move_that_arrived_in_time_counts_though_it_waited_its_turn(commute, clock):
    (student,) = commute.admit()
    commute.do("settings", timer=10)
    run_for(9.5, clock, commute)
    moment, arrived = {"activity": field(student.screen, "activity"), "round": 1}, clock.now
    clock.now += 1
    assert (
        post_as_of(arrived, student, f"{student.room}/moves", choice=1, **moment).status_code == 200
    )


def test_time_does_not_run_while_the_server_is_down(commute, clock):
    (student,) = commute.admit()
    commute.do("settings", timer=10)
    run_for(4, clock, commute)
    clock.now += 30
    assert student.pick(0).status_code == 200
    run_for(6, clock, commute)
    assert field(student.screen, "round") == "1"
    run_for(3, clock, commute)
    assert field(student.screen, "round") == "2"


def test_after_a_long_outage_the_room_waits_for_its_instructor(commute, clock):
    (student,) = commute.admit()
    commute.do("settings", timer=10)
    clock.now += 600
    run_for(20, clock, commute)
    assert field(student.screen, "round") == "1" and "Paused" in student.screen


def test_a_timer_stays_with_its_activity(commute):
    commute.do("settings", timer=30)
    commute.press("restart")
    assert "data-seconds" in commute.projector
    commute.begin("bet", question="How many?")
    assert "data-seconds" not in commute.projector


@pytest.mark.parametrize("ending", ["next", "another activity"])
def test_taps_that_reached_the_server_before_the_end_count(teacher, ending):
    teacher.begin("selfpaced", level="mind-reader", rounds=10)
    students = teacher.admit(2)
    early, late = (f"{student.own_game()}/moves" for student in students)
    before = time.time()
    teacher.press() if ending == "next" else teacher.begin("bet", question="Well?")
    taps = {"round": 1, "taps": "01" * 5}
    assert post_as_of(before, students[0], early, **taps).status_code == 200
    assert post_as_of(time.time(), students[1], late, **taps).status_code == 409
    rows = [row for row in teacher.export("summary") if row["activity"] == "1"]
    assert [(row["rounds_played"], row["place"]) for row in rows] == [("10", "1"), ("0", "")]
    if ending == "next":
        assert "place 1 of 1" in words(students[0].screen)


def test_an_unfinished_game_has_its_rounds_in_the_summary_and_no_place(teacher):
    teacher.begin("selfpaced", level="commute", rounds=10)
    unfinished, finished = teacher.admit(2)
    for student, rounds in ((unfinished, 9), (finished, 10)):
        game = student.own_game()
        for number in range(1, rounds + 1):
            student.move(game, number, choice=0)
    teacher.press()
    rows = teacher.export("summary")
    assert [(row["rounds_played"], row["place"]) for row in rows] == [("9", ""), ("10", "1")]
    assert "9 rounds" in (said := words(unfinished.screen)) and "not finish" in said
    assert "place 1 of 1" in words(finished.get(f"{finished.room}/results").text)


def test_the_last_choice_stands_whichever_arrives_last(commute):
    (student,) = commute.admit()
    moment = {name: field(student.screen, name) for name in ("activity", "round")}
    for choice, stamp in ((2, 1001), (0, 1000)):
        reply = student.post(f"{student.room}/moves", HTMX, choice=choice, stamp=stamp, **moment)
        assert "Saved: Hill Pass" in words(reply.text)


@pytest.mark.parametrize(
    ("stored", "said"),
    [
        (None, "your move did not count"),
        (2, "Hill Pass was saved in time"),
        (1, "your earlier choice of Main Street counts"),
    ],
)
def test_a_pick_that_comes_after_its_round_is_told_what_counts(commute, stored, said):
    (student,) = commute.admit()
    screen = student.screen
    if stored:
        student.pick(stored)
    commute.press()
    assert said in student.pick(2, screen).text


def test_a_move_that_is_sent_again_is_played_once(visitor):
    game = visitor.start("optimist-pessimist")
    replies = [visitor.move(game, 1, label=1) for _ in range(2)]
    assert [(each.status_code, shown(each.text, "cost")) for each in replies] == [(200, "1")] * 2
    assert visitor.move(game, 1, label=0).status_code == 409
    for _ in range(2):
        undone = visitor.post(f"{game}/undo", HTMX, round=2, undos=0)
        assert (undone.status_code, 'data-played="0"' in undone.text) == (200, True)


def test_another_move_for_a_round_that_is_played_is_no_copy(visitor):
    game = visitor.start("halving")
    statuses = [
        visitor.move(game, 1, label=1, up=up).status_code for up in ([0, 1], [0, 1], [0, 2])
    ]
    assert statuses == [200, 200, 409]


def test_a_burst_of_taps_that_has_grown_since_it_was_first_sent(visitor):
    game = visitor.start("mind-reader", rounds=10)
    visitor.move(game, 1, taps="011")
    assert 'data-played="5"' in visitor.move(game, 1, taps="01100").text
    page = visitor.move(game, 6, taps="1111111").text
    rows = visitor.get(re.search(r'href="([^"]+rounds.csv)"', page)[1]).text.splitlines()
    at = rows[0].split(",").index("outcome")
    assert "".join(row.split(",")[at] for row in rows[1:]) == "0110011111"


def test_a_double_click_opens_one_room_and_starts_one_game(teacher):
    for path in ("/teach", "/levels/halving"):
        made = [teacher.post(path, once=once).location for once in ("a", "a", "b")]
        assert made[0] == made[1] != made[2]
