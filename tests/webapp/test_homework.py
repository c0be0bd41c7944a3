"""Doing homework: credit, deadlines, hints and written answers."""

import html
import re
from datetime import UTC, datetime

import pytest

from game import make_learner
from game.records import Move
from tests.cheating import begin
from tests.classroom import field, rows_of
from tests.forms import submit
from tests.homework import PARTS, Homework, Pupil, good_epsilon, next_move, stop_clock
from tests.support import HTMX, shown, words
from webapp.courses import deadlines, tries
from webapp.storage import games
from webapp.storage.homework import assignment_at

DEADLINE, LATER = "2090-01-10T12:00", "2090-01-20T12:00"


@pytest.fixture
def homework(teacher):
    return Homework(teacher, deadline=DEADLINE, zone="UTC")


@pytest.fixture
def pass_deadline(monkeypatch):
    moment = deadlines.from_field(DEADLINE, "UTC")
    return lambda: stop_clock(monkeypatch, moment)


def replay_of(pupil, game):
    with pupil.store.read() as db:
        return f"/replays/{games.by_id(db, game.rpartition('/')[2]).replay}"


def test_credit_survives_undo_deletion_starting_over_and_worse_play(homework):
    ada = homework.admit("ada")
    game = ada.solve("leader")
    assert "Target reached" in ada.last.text
    rounds = int(re.search(r'data-played="(\d+)"', ada.last.text)[1])
    assert ada.post(f"{game}/undo", round=rounds + 1).status_code == 422
    assert ada.post(f"{game}/delete").status_code == 422
    worse = ada.open("leader", afresh=1)
    for number in range(1, rounds + 1):
        last = ada.send(worse, number, Move(costs=(0, 1)))
    assert "your earlier credit stands" in last.text
    row = homework.gradebook()["ada"]
    assert (row["points"], row["out_of"], row["points: leader"]) == ("1", "7", "1")
    page = words(ada.get(f"{homework.link}/tasks/leader").text)
    assert f"Follow the Leader a regret of {(rounds + 1) // 2} ." in page


def test_a_miss_earns_nothing_and_one_part_of_two_earns_half(homework):
    ada = homework.admit("ada")
    assert "too jumpy" in ada.try_epsilon("short", "0.99").text
    assert homework.gradebook()["ada"]["points"] == "0"
    with_comma = good_epsilon(PARTS["short"].rounds(ada.student.lot)).replace(".", ",")
    assert 'id="solved"' in ada.try_epsilon("short", with_comma).text
    ada.try_epsilon("short", "0.001")
    assert homework.gradebook()["ada"]["points"] == "0.5"


def test_the_list_of_tasks_leads_to_the_first_with_something_left(teacher, pass_deadline):
    homework = Homework(teacher, task=["halving", "false-bound"], deadline=DEADLINE, zone="UTC")
    ada = homework.admit("ada")
    assert shown(ada.get(homework.link).text, "next") == "Start task 1 →"
    ada.solve("halving")
    assert shown(ada.get(homework.link).text, "next") == "Carry on with task 1 →"
    ada.answer("halving", "Half go each time")
    assert shown(ada.get(homework.link).text, "next") == "Start task 2 →"
    pass_deadline()
    assert 'id="next"' not in ada.get(homework.link).text


def test_the_same_game_played_alone_earns_nothing(homework):
    ada = homework.admit("ada")
    alone, number = ada.post(f"{ada.open('halving')}/again").location, 0
    while move := next_move(ada.store, alone):
        ada.send(alone, number := number + 1, move)
    assert homework.gradebook()["ada"]["points"] == "0"


def test_nothing_counts_after_the_deadline_until_it_is_extended(homework, pass_deadline):
    ada, bob = homework.admit("ada"), homework.admit("bob")
    game = ada.open("halving")
    pass_deadline()
    refused = (
        ada.send(game, 1, next_move(ada.store, game)),
        ada.post(f"{homework.link}/parts/leader/play"),
        ada.post(f"{homework.link}/parts/short/try", HTMX, epsilon=0.3),
        ada.answer("halving", "Late"),
    )
    assert all(r.status_code == 409 and "deadline has passed" in r.text for r in refused)
    assert homework.gradebook()["ada"]["points"] == "0"

    assert homework.extend(homework.sheet("ada"), "2090-01-09T12:00").status_code == 422
    homework.extend(homework.sheet("ada"), LATER)
    assert ada.solve("halving") == game
    assert words(shown(ada.get(homework.link).text, "due")).endswith("12:00 UTC · 10 days left")
    assert homework.gradebook()["ada"]["extended_to"] == "2090-01-20 12:00:00+00:00"
    assert bob.answer("halving", "Late").status_code == 409
    assert "all tasks" in bob.post(f"{homework.link}/parts/leader/play").text
    homework.change(deadline=LATER)
    assert bob.answer("halving", "In time").status_code == 200


def test_a_deadline_is_in_the_zone_chosen(teacher):
    homework = Homework(teacher, deadline="2090-07-01T23:59", zone="America/New_York")
    assert "Sat 1 Jul 2090, 23:59 EDT (New York)" in Pupil(homework).get(homework.link).text
    with teacher.app.extensions["store"].read() as db:
        stored = assignment_at(db, homework.code).deadline
    assert stored == datetime(2090, 7, 2, 3, 59, tzinfo=UTC).timestamp()


def test_without_hints_no_better_move_shows_before_the_deadline(teacher, pass_deadline):
    homework = Homework(teacher, deadline=DEADLINE, zone="UTC", hints=None)
    ada = homework.admit("ada")
    assert "switched off" in ada.post(f"{ada.open('halving')}/hint", HTMX, round=1).text
    replay = replay_of(ada, ada.solve("halving"))
    assert "/replays/" not in ada.last.text + ada.get(f"{homework.link}/tasks/halving").text
    assert ada.get(f"{replay}/review").status_code == 403
    assert ada.post(f"{replay}/play-on", round=1).status_code == 403
    assert replay in teacher.get(homework.sheet("ada")).text
    assert teacher.get(replay).status_code == 200
    pass_deadline()
    assert ada.get(f"{replay}/review").status_code == 200


def test_a_graded_game_is_not_played_by_its_hints(homework):
    ada = homework.admit("ada")
    game = ada.open("halving")
    assert 'id="hint"' not in ada.get(game, headers=HTMX).text
    assert "switched off" in ada.post(f"{game}/hint", HTMX, round=1).text


def test_late_work_is_told_what_it_can_earn_and_a_preview_when_it_closes(teacher, pass_deadline):
    homework = Homework(teacher, task=["drill-regret"], deadline=DEADLINE, zone="UTC")
    homework.change(late_days=2, penalty=25)
    ada = homework.admit("ada")
    pass_deadline()
    work = begin(ada, "drill-regret")
    assert "earn 75%" in work.page
    work.solve()
    assert "earned 75%" in work.page and homework.gradebook()["ada"]["points"] == "0.75"
    teacher.post(f"{homework.page}/preview")
    assert "late work is taken" in words(teacher.get(homework.link).text)


def test_without_checks_hints_are_free_and_starting_over_does_not_hide_them(homework):
    homework.change(checks=0)
    ada = homework.admit("ada")
    game = ada.open("halving")
    assert "Hint:" in ada.post(f"{game}/hint", HTMX, round=1).text
    ada.send(game, 1, next_move(ada.store, game))
    assert ada.open("halving", afresh=1) == game
    assert 'data-played="0"' in ada.get(game, headers=HTMX).text
    ada.solve("halving")
    row = homework.gradebook()["ada"]
    assert (row["points"], row["hints"]) == ("1", "1")
    assert rows_of(homework.teacher.get(f"{homework.page}/work.csv"))[0]["hints"] == "1"


@pytest.mark.parametrize("hints", ["on", None])
@pytest.mark.parametrize("part", ["halving", "weighted-majority", "dice"])
def test_no_page_of_a_game_states_the_guarantee_before_the_deadline(
    teacher, pass_deadline, hints, part
):
    homework = Homework(teacher, deadline=DEADLINE, zone="UTC", hints=hints)
    ada = homework.admit("ada")
    replay = replay_of(ada, game := ada.solve(part))
    ends = ("", "?round=1", "/review", "/rounds.csv", "/against", "/proof", "/fast-forward")
    pages = [homework.link + game, f"{game}/history", *(replay + end for end in ends)]
    setup = ada.variant(part).setup
    formula = make_learner(setup.learner, setup.epsilon, setup.rounds).guarantee

    def telling(reader):
        texts = {page: html.unescape(reader.get(page).text) for page in pages}
        return {page for page, text in texts.items() if formula in text or "Guarantee" in text}

    assert telling(ada) == telling(teacher) == set()
    opened = {ada.get(replay + end).status_code for end in ("", "/review", "/rounds.csv")}
    assert opened == {200 if hints else 403}
    pass_deadline()
    assert telling(ada) >= {homework.link + game, replay}


def test_a_refused_answer_is_handed_back_and_the_saved_one_stays(homework, pass_deadline):
    ada = homework.admit("ada")
    longest = "é\r\n" * 4999 + "ab"
    assert ada.answer("halving", longest).status_code == 200

    def handed_back(text, status):
        response = ada.answer("halving", text, headers=None)
        kept = re.search(r"<textarea[^>]*>(.*)</textarea>", response.text, re.S)[1]
        return (response.status_code, html.unescape(kept)) == (status, text)

    assert handed_back("</textarea>" * 1000, 422)
    assert handed_back("é" * 50_000, 422)
    pass_deadline()
    assert handed_back("Too late", 409)
    ada.post(f"{homework.link}/leave")
    assert handed_back("Signed out", 403)
    assert homework.gradebook()["ada"]["answer: halving"] == longest.replace("\r", "")


def test_tries_run_out_at_the_stated_limit(homework, monkeypatch):
    monkeypatch.setattr(tries, "MOST_TRIES", 1)
    ada = homework.admit("ada")
    ada.solve("false-bound")
    assert ada.post(f"{homework.link}/parts/false-bound/play").status_code == 422


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"task": []}, "Tick at least one"),
        ({"task": ["nope"]}, "Tick at least one"),
        ({"task": ["juggling"]}, "Tick at least one"),
        ({"title": " \0"}, "title"),
        ({"deadline": "soon"}, "a date and a time"),
        ({"deadline": "0001-01-01T00:00"}, "year must be"),
        ({"deadline": "2001-01-01T00:00"}, "has passed"),
        ({"deadline": DEADLINE, "zone": "Mars/Olympus"}, "time zone from the list"),
        ({"deadline": "2030-03-10T02:30", "zone": "America/New_York"}, "clocks skip"),
    ],
)
def test_a_bad_assignment_is_explained(teacher, fields, message):
    form = {"title": "Mine", "asks_for": "Campus login", "task": ["halving"]} | fields
    response = teacher.post("/teach/homework/new", **form)
    assert response.status_code == 422
    assert message in response.text


def test_one_form_makes_one_assignment_unless_it_is_edited(teacher):
    once = field(teacher.get("/teach/homework/new").text, "once")
    codes = [Homework(teacher, once=once, title=title).code for title in ("A", "A", "B")]
    assert codes[0] == codes[1] != codes[2] != Homework(teacher, title="B").code


def test_a_deadline_in_the_past_can_be_allowed(teacher):
    closed = Homework(teacher, deadline="2001-01-01T00:00", zone="UTC", passed="on")
    assert closed.admit("ada").answer("halving", "Late").status_code == 409
    assert closed.change(title="Week 4").status_code == 303


def test_the_next_homework_goes_into_the_same_course_and_needs_no_new_code(teacher, homework):
    ada = homework.admit("ada")
    offered = re.search(
        r'name="course"> *<option value="([^"]+)', teacher.get("/teach/homework/new").text
    )[1]
    following = Homework(teacher, course=offered, task=["halving"])
    assert following.course == homework.course
    code, ada.link = ada.personal_code, following.link
    ada.solve("halving")
    assert ada.personal_code == code
    assert [each.gradebook()["ada"]["points"] for each in (homework, following)] == ["0", "1"]


def test_a_course_with_only_a_roster_takes_no_typed_name(teacher, homework):
    submit(teacher, f"{homework.course}/settings", asks_for="")
    assert Pupil(homework).post(homework.link, name="ada").status_code == 422
    assert homework.gradebook() == {}


def test_bad_input_from_a_student_is_explained(teacher):
    homework = Homework(teacher, task=["epsilon", "halving"])
    for name in ("", "\u200d", "x" * 101):
        assert "A name needs" in Pupil(homework).post(homework.link, name=name).text
    ada = homework.admit("ada")
    for epsilon in ("", "nan", "inf", "0", "1", "1e-400", "a half"):
        assert "ε must be a number" in ada.try_epsilon("short", epsilon).text
    assert ada.try_epsilon("short", "1/100").status_code == 200
    missing = (
        ada.get("/homework/NOPE"),
        ada.get(f"{homework.link}/tasks/leader"),
        ada.get(f"{homework.link}{ada.start('halving')}"),
        ada.answer("leader", "Not set"),
        ada.post(f"{homework.link}/parts/halving/try", epsilon=0.5),
        *(ada.post(f"{homework.link}/parts/{part}/play") for part in ("peek", "x")),
        teacher.get(f"{homework.page}/students/x"),
        teacher.get(f"{homework.page}/answers/x"),
    )
    assert {response.status_code for response in missing} == {404}


def test_it_all_works_without_javascript(homework):
    ada, task = homework.admit("ada"), f"{homework.link}/tasks/epsilon"
    epsilon = good_epsilon(PARTS["long"].rounds(ada.student.lot))
    tried = ada.post(f"{homework.link}/parts/long/try", epsilon=epsilon)
    assert 'id="solved"' in ada.get(tried.location).text
    assert ada.post(f"{homework.link}/parts/long/try", epsilon="2").status_code == 422
    assert ada.answer("epsilon", "It fell", headers=None).location == f"{task}#writing"
    assert re.search(f"ε = {epsilon}, regret.*It fell", words(ada.get(task).text))
    game = ada.open("leader")
    moved = ada.post(f"{game}/moves", round=1, jam=0)
    assert "Target: a final regret" in words(ada.get(moved.location, follow_redirects=True).text)
