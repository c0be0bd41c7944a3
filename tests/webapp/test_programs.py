"""Students' programs: in self-paced games, in a competition, and by the command."""

import re
import sys
from types import SimpleNamespace

import httpx
import pytest
import requests
from click.testing import CliRunner

import game
from game.competition import MeanRegret
from tests.classroom import in_background
from tests.courses import Assignment, Course
from tests.remote import Program, Room, sign_in
from tests.support import CHECKOUT, Visitor, words
from webapp.commands import main, remote_room
from webapp.rooms import background_tasks
from webapp.rooms.competition.activity import Entrant
from webapp.rooms.kinds import current
from webapp.storage import rooms

MANUAL = (CHECKOUT / "docs/competition.md").read_text("utf-8")
LEARNER, ADVERSARY = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
EVEN = [[0.25] * 4] * 60


def test_a_program_attacks_a_self_paced_level_by_the_pages_rules(app, teacher):
    teacher.begin("selfpaced", level="optimist-pessimist", rounds=4)
    program = Program(app, teacher.code)
    assert (program.state["open"], program.state["fields"]) == (False, ["label"])
    assert program.post("moves", round=1, label=1).status_code == 409
    state = program.post("games").json
    assert (state["advice"], state["odds"], state["open"]) == ([1, 0], [1, 0], True)
    assert program.post("moves", round=1, label=7).status_code == 422
    for number in (1, 1, 2, 3, 4, 4):
        state = program.post("moves", round=number, label=number % 2).json
    assert program.post("moves", round=4, label=1).status_code == 409
    assert state["score"]["value"] == 2 and not state["open"] and len(program.state["history"]) == 4
    assert "1 of 1 has finished" in words(teacher.projector)
    assert (
        program.post("games").json["game"]
        == state["game"]
        != program.post("games", again=True).json["game"]
    )
    assert program.post("moves", round=1, label=1, game=state["game"]).status_code == 409
    teacher.press()
    assert program.post("moves", round=1, label=1).status_code == 409 and program.state["over"]


@pytest.mark.parametrize(
    ("level", "move", "hidden"),
    [
        ("fog", {"choice": 0}, lambda state: state["history"][0]["costs"][1:] == [None, None]),
        (
            "mind-reader",
            {"label": 0},
            lambda state: not (state["odds"] or state["advice"] or "advice" in state["history"][0]),
        ),
        ("commute", {"choice": 0}, lambda state: state["odds"] is None),
        ("duel", {"choice": 0}, lambda state: state["odds"] is None and "draw" not in state),
        (
            "penalties",
            {"extra": [1]},
            lambda state: set(state["history"][0]) == {"round", "choice", "costs"},
        ),
        ("boosting", {"extra": [7, -37]}, lambda state: len(state["table"]) == 10),
        ("winnow", {"advice": [1] + [0] * 63, "label": 1}, lambda state: state["odds"] is None),
    ],
)
def test_a_program_learns_no_more_than_a_page_shows(app, teacher, level, move, hidden):
    teacher.begin("selfpaced", level=level)
    program = Program(app, teacher.code)
    assert set(program.post("games").json["fields"]) == set(move)
    state = program.post("moves", round=1, **move).json
    assert state["round"] == 2 and hidden(state)


def test_an_entry_is_ranked_beside_the_built_in_learners(app, teacher):
    (student,) = teacher.admit()
    teacher.begin("competition", rounds=20, entries=3)
    code = re.search(r"--code (\w+)", student.screen)[1]
    own, other = Program(app, teacher.code, personal_code=code.lower()), Program(app, teacher.code)
    good, poor = own.enter(game.AdaHedge()), other.enter(game.FollowTheLeader())
    assert own.joined.json["name"] == student.name
    assert good["score"]["regret"] == pytest.approx(
        good["baselines"]["AdaHedge"]["regret"], abs=0.5
    )
    board = words(teacher.projector)
    assert (
        board.index(student.name) < board.index("Doubling") < board.index(other.joined.json["name"])
    )
    assert f"{good['score']['regret']:.2f} ±" in student.screen and "place 1 of 2" in student.screen
    assert own.enter(game.FollowTheLeader())["score"] not in (good["score"], poor["score"])
    teacher.do("settings", own_names=1), student.post(f"{student.room}/seat", name="Ada")
    assert "Ada<" in teacher.projector and "Ada<" not in teacher.get(f"{teacher.room}/report").text
    ranked = {row["player"]: float(row["score"]) for row in teacher.export("summary")}
    assert ranked["Ada"] > good["score"]["regret"] + 1 and len(teacher.export()) == 3


def test_a_copy_of_a_request_to_join_gets_the_same_seat(app, teacher):
    first, copy = (Program(app, teacher.code, name="Zed", token="z" * 32) for _ in range(2))
    assert first.joined.json == copy.joined.json and copy.state["kind"] is None
    assert Program(app, teacher.code, token="short").joined.status_code == 422


def test_entries_are_limited_and_a_copy_of_a_move_is_played_once(app, teacher):
    teacher.begin("competition", rounds=20, entries=2)
    program = Program(app, teacher.code)
    assert program.post("moves", round=1, odds=EVEN).status_code == 409
    assert [program.post("games").json["entry"] for _ in range(2)] == [1, 1]
    assert program.post("moves", round=1, odds=EVEN[1:]).status_code == 422
    first, copy = (program.post("moves", round=1, odds=EVEN) for _ in range(2))
    assert first.json == copy.json and first.json["round"] == 2
    with app.extensions["store"].read() as db:
        (entrant,) = current(db, teacher.code).entrants.values()
    assert str(entrant.underway.seed) not in first.text + str(program.state) + teacher.projector
    assert program.post("moves", round=3, odds=EVEN).status_code == 409
    assert program.post("games").json["entries_left"] == 0
    assert program.post("moves", round=1, odds=EVEN, entry=1).status_code == 409
    program.post("moves", round=1, odds=EVEN)
    assert "used all your entries" in program.post("games").json["error"]
    teacher.press()
    assert "has closed" in program.post("moves", round=2, odds=EVEN).json["error"]


def test_bots_rehearse_a_competition_of_adversaries(app, teacher):
    teacher.begin("competition", seat="adversary", rounds=20), teacher.do("bots", count=4)
    while in_background(app, background_tasks.move_bots, teacher.code):
        pass
    rows = sorted(teacher.export("summary"), key=lambda row: int(row["place"]))
    assert [float(row["score"]) for row in rows] == sorted(
        (float(row["score"]) for row in rows), reverse=True
    )
    assert "4 of 4 have entered" in words(teacher.projector)


def test_an_entry_counts_in_a_course_only_with_the_student_s_own_code(app, teacher, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)  # a lucky entry would earn more
    course, other = Course(teacher), Course(teacher, title="Other")
    code = course.open_room()
    guest = Program(app, code)
    teacher.post(f"/teach/{code}/start", kind="competition", rounds=20)
    Program(app, code, personal_code=course.member("Emmy").code).enter(game.Doubling())
    assignment = Assignment(course, "competition-learner")
    assert "personal code" in Program(app, code, name="Lovelace, Ada").joined.json["error"]
    onlooker = Visitor(app)
    assert "Sign in with" in onlooker.get(onlooker.post("/join", code=code, guest=1).location).text
    assert f"/join/{code}" in assignment.pupil("Emmy").get("/me").text
    assert guest.joined.json["guest"] and "personal code" in guest.post("games").json["error"]
    assert course.totals() == {"Lovelace": 0, "Noether": 0.33, "Żuk": 0}
    assert Program(app, code, personal_code=other.member("Ada").code).joined.status_code == 403
    ada = Program(app, code, personal_code=course.member("Ada").code)
    assert ada.joined.json["personal_code"] is None and not ada.joined.json["guest"]
    ada.enter(game.RandomizedWeightedMajority())  # as the room's page suggests
    assert course.totals()["Lovelace"] == 0.33
    ada.enter(game.AdaHedge())
    assert course.totals()["Lovelace"] == 0.67
    assert (
        "Beat most of them"
        in assignment.pupil("Ada").get(f"{assignment.link}/tasks/competition-learner").text
    )
    teacher.post(f"/teach/{code}/delete"), assignment.change(title="Later")
    assert course.totals()["Lovelace"] == 0.67


def test_credit_follows_the_board_and_the_task_gives_the_scores_needed(app, teacher):
    course, store = Course(teacher), app.extensions["store"]
    code, assignment = course.open_room(), Assignment(course, "competition-learner")
    teacher.post(f"/teach/{code}/start", kind="competition")
    task = words(assignment.pupil("Ada").get(f"{assignment.link}/tasks/competition-learner").text)
    needed = re.findall(r"mean regret of ([\d.]+) or less", task)
    assert needed == ["2.78", "2.08"] and " and ".join(needed) in MANUAL

    def finish(db, member, score):
        room = rooms.situation(db, code, member.id)
        current(db, code).finish(room.student, Entrant(begun=1), score)

    scores = {"Ada": MeanRegret(2.084, 0.9), "Emmy": MeanRegret(2.3, 0.9)}
    for name, score in scores.items():
        Program(app, code, personal_code=course.member(name).code)
        store.write(finish, course.member(name), score)
    assert course.totals() == {"Lovelace": 1, "Noether": 0.67, "Żuk": 0}
    board = words(teacher.get(f"/teach/{code}/report").text)
    order = ("2.08 ± 0.90", "beat all 2.08", "2.30 ± 0.90", "AdaHedge", "beat most 2.78")
    assert sorted(order, key=board.index) == [*order]

    def slip_back(db, member):
        room = rooms.situation(db, code, member.id)
        mine = Entrant(begun=2, scores={1: scores["Ada"]})
        current(db, code).finish(room.student, mine, MeanRegret(5, 0.9))

    ada = course.student("Ada")
    assert "earlier entry" not in ada.get(f"/rooms/{code}").text
    store.write(slip_back, course.member("Ada"))
    assert "did better, with 2.08" in words(ada.get(f"/rooms/{code}").text)
    assert course.totals()["Lovelace"] == 1


def test_the_rooms_page_practises_with_the_rooms_rules(teacher, enter):
    (student,) = teacher.admit()
    teacher.begin("competition", experts=3, rounds=25)
    options = re.search(r"enter mine.py (--experts \d+ --rounds \d+)", words(student.screen))[1]
    assert "25 rounds on 3 roads" in enter(LEARNER, *options.split()).output


@pytest.fixture
def enter(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def enter(code, *arguments):
        (file := tmp_path / "mine.py").write_text(f"import game\n{code}")
        return CliRunner().invoke(main, ["enter", str(file), *arguments])

    return enter


def test_practice_needs_no_server_and_a_fault_names_its_line(enter):
    assert len(LEARNER.strip().splitlines()) <= 10
    assert re.search(r"\* Mine +\d\.\d\d ± 0\.\d\d", enter(LEARNER).output)
    assert "higher is better" in enter(ADVERSARY).output
    assert "line 7" in enter(LEARNER.replace("totals.min()", "1 / 0")).output
    assert "SystemExit" in enter(LEARNER.replace("totals.min()", "exit(0)")).output
    assert "--class" in enter(LEARNER + ADVERSARY.replace("Mine", "Yours")).output
    assert "Give the room’s link" in enter(LEARNER, "nowhere").output


def test_one_command_enters_a_competition_and_plays_either_kind_of_game(own_server, enter):
    with httpx.Client(base_url=own_server.url) as http:
        room = Room(http, activity="market", rounds=2)
        link, console = f"{own_server.url}/join/{room.code}", f"/teach/{room.code}"
        sign_in(http)
        http.post(f"{console}/settings", data={"auto_reveal": 1})
        assert "after round 2" in enter(LEARNER, link).output
        assert [row["missed"] for row in room.export()] == ["0", "0"]
        for level, code in (("commute", LEARNER), ("jam-dice", ADVERSARY)):
            http.post(f"{console}/start", data={"kind": "selfpaced", "level": level})
            assert "The game is over. Regret" in enter(code, link).output
        assert "another kind of move" in enter(LEARNER, link).output
        http.post(f"{console}/start", data={"kind": "competition", "rounds": 20})
        assert "game.Chooser" in enter(ADVERSARY, link).output
        said = enter(LEARNER, link, "--name", "Ada").output
        assert "playing as Ada" in said and "entry 1, and you have 9 left" in said
        assert (
            "entry 2"
            in enter(
                LEARNER, link, "--code", *re.search(r"--code (\w{4})(\w+)", said).groups()
            ).output
        )
        assert "personal code" in enter(LEARNER, link, "--code", "WRONG").output


def test_a_program_opens_a_file_beside_it_while_it_plays(enter, tmp_path):
    (tmp_path / "rate.txt").write_text("0.5")
    assert enter(LEARNER.replace("0.5 **", "float(open('rate.txt').read()) **")).exit_code == 0


@pytest.mark.parametrize(
    ("kind", "ending"),
    [
        ({"kind": "competition", "rounds": 20, "entries": 1}, "That was entry 1"),
        ({"kind": "selfpaced", "level": "commute", "rounds": 3}, "The game is over"),
        ({"kind": "lockstep", "level": "commute", "rounds": 3}, "after round 3"),
    ],
    ids=["competition", "selfpaced", "lockstep"],
)
def test_a_program_outlasts_a_pause_a_restart_and_lost_replies(
    own_server, enter, monkeypatch, kind, ending
):
    with httpx.Client(base_url=own_server.url) as http:
        room = Room(http)
        console = f"/teach/{room.code}"
        sign_in(http)
        http.post(f"{console}/settings", data={"auto_reveal": 1})
        http.post(f"{console}/start", data=kind)
        send, sent, after_waits = requests.Session.request, [], []

        def pause(paused):
            http.post(f"{console}/settings", data={"paused": paused})

        def request(session, method, address, json, **options):
            """Each round 2 meets a pause, each round 3 a dead server, and any post a lost reply."""
            is_new = method == "POST" and (address, json) not in sent
            sent.append((address, json))
            if is_new and json.get("round") == 2:
                pause(1)
                after_waits.extend([lambda: pause(0), *[str] * 3])
            if is_new and json.get("round") == 3:
                own_server.kill()
                after_waits.extend([own_server.start, *[str] * 30])
            reply = send(session, method, address, json=json, **options)
            if is_new:
                raise requests.ConnectionError
            return reply

        monkeypatch.setattr(requests.Session, "request", request)
        monkeypatch.setattr(
            remote_room,
            "time",
            SimpleNamespace(sleep=lambda _: after_waits and after_waits.pop()()),
        )
        said = enter(LEARNER, f"{own_server.url}/join/{room.code}").output
        assert "The room is paused. Waiting" in said and ending in said, said
        rows = [row for row in room.export() if row["activity"] == "2"]
        assert [row["missed"] for row in rows] == ["0"] * (1 if "entries" in kind else 3)


def test_an_activity_refuses_the_requests_of_another_kind(app, commute):
    program, (student,) = Program(app, commute.code), commute.admit()
    running = program.state["activity_id"]
    assert program.post("games").status_code == 409
    for address in ("play", "work"):
        assert student.post(f"{student.room}/{address}", activity=running).status_code == 409
    commute.begin("exercise", exercise="drill-regret")
    assert program.post("games").status_code == 409
    assert program.post("moves", round=1, choice=0).status_code == 409
    commute.begin("competition", rounds=20)
    running, before = program.state["activity_id"], student.screen
    assert student.post(f"{student.room}/play", activity=running).status_code == 409
    assert student.screen == before  # a phone's old button has used up no entry
