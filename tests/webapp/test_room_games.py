"""The games for a whole room, through the pages, the export and the bot API."""

import random
import re
from fractions import Fraction

import pytest

from tests.game import exact
from tests.support import shown, words
from webapp.rooms import background_tasks
from webapp.storage import schema

GAMES = {"experts": {}, "jury": {"level": "jam-dice"}, "congestion": {}}
each_game = pytest.mark.parametrize("kind", GAMES)


def rows_naming(app, student_id):
    with app.extensions["store"].read() as db:
        tables = schema.metadata.sorted_tables
        return sum(student_id in row for each in tables for row in db.execute(each.select()))


class Script:
    """A player on the bot API."""

    def __init__(self, teacher):
        self.client, self.room = teacher.app.test_client(), f"/api/rooms/{teacher.code}"
        token = self.client.post(f"{self.room}/players", json={}).json["token"]
        self.headers = {"Authorization": f"Bearer {token}"}

    @property
    def view(self):
        return self.client.get(self.room, headers=self.headers).json

    def pick(self, number, choice):
        move = {"round": number, "choice": choice}
        assert self.client.post(f"{self.room}/moves", json=move, headers=self.headers).json == move


def play(teacher, students, *choices):
    for student, choice in zip(students, choices, strict=False):
        assert student.pick(choice).status_code == 200
    teacher.press()


def stage(teacher):
    return teacher.projector.partition('<div class="stage">')[2].partition("<footer")[0]


@each_game
def test_a_pick_shows_nowhere_before_the_reveal(teacher, kind):
    teacher.begin(kind, **GAMES[kind])
    (mover, watcher), script = teacher.admit(2), Script(teacher)
    play(teacher, [mover, watcher], 0, 1)
    before = stage(teacher), words(watcher.screen), script.view
    mover.pick(1)
    assert (stage(teacher), words(watcher.screen), script.view) == before
    assert len(script.view["history"]) == 1
    assert mover.pick(3).status_code == 422


@each_game
def test_bots_rehearse_it_and_leave_nothing_behind(app, teacher, kind):
    teacher.begin(kind, rounds=3, **GAMES[kind])
    teacher.press()  # an empty room
    teacher.do("bots", count=6), teacher.do("settings", leaderboard=1)
    ids = teacher.student_ids()
    for _ in range(2):
        with app.test_request_context():
            while background_tasks.move_bots(teacher.code):
                pass
        teacher.press()
    assert [row["missed"] for row in teacher.export()] == ["1", "0", "0"] * 6
    assert ('id="leaders"' in teacher.projector) == (kind != "jury")
    assert len(ids) == 6 and all(rows_naming(app, each) >= 4 for each in ids)
    teacher.do("bots", count=0)
    assert [rows_naming(app, each) for each in ids] == [0] * 6
    assert "Finished" in teacher.projector and 'id="ending"' in teacher.admit()[0].screen


@each_game
def test_a_student_removed_for_the_reveal_is_not_counted_in_it(teacher, kind):
    teacher.begin(kind, **GAMES[kind])
    (student,), (seat,) = teacher.admit(), teacher.student_ids()
    student.pick(1), teacher.do(f"students/{seat}/remove"), teacher.press()
    teacher.do(f"students/{seat}/readmit")
    assert re.search("You did not|Nobody voted", student.screen)


@pytest.mark.parametrize(
    ("kind", "fields", "complaint"),
    [
        ("experts", {"market": "bull"}, "The market must be one of"),
        ("experts", {"epsilon": 1}, "ε must be from"),
        ("congestion", {"experts": 5}, "roads must be from 2 to 4"),
        ("congestion", {"rounds": "many"}, "Check “rounds”"),
        ("jury", {"level": "halving"}, "The level must be one of"),
        ("jury", {"level": "jam-dice", "experts": 7}, "up to 6 roads"),
    ],
)
def test_bad_settings_are_named(teacher, kind, fields, complaint):
    assert complaint in words(teacher.post(f"{teacher.room}/start", kind=kind, **fields).text)


@pytest.mark.parametrize("seed", range(3))
def test_the_guarantee_on_screen_survives_joins_absences_and_removals(teacher, seed):
    teacher.begin("experts", market="contrary", rounds=12)
    luck, weights, gone, deleted, callers = random.Random(seed), [], set(), set(), set()
    scripts, ids = [], []
    for number in range(1, 13):
        if number == 1 or luck.random() < 0.4:
            scripts.append(Script(teacher))
            ids.append(teacher.student_ids()[-1])
            weights.append(Fraction(1, 2) ** (number - 1))
        here = [i for i in range(len(scripts)) if i not in gone]
        calls = {i: luck.randrange(2) for i in here if luck.random() < 0.8}
        for i, call in calls.items():
            scripts[i].pick(number, call)
        teacher.press()
        callers |= calls.keys()
        label = 1 - exact.vote([weights[i] for i in calls], calls.values())
        weights = [w if calls.get(i) == label else w / 2 for i, w in enumerate(weights)]
        assert [scripts[i].view["weight"] for i in here] == [weights[i] for i in here]
        if (who := luck.randrange(3 * len(scripts))) < len(scripts) and who not in deleted:
            action = "readmit" if who in gone else luck.choice(["remove", "delete"])
            teacher.do(f"students/{ids[who]}/{action}")
            gone ^= {who}
            deleted |= {who} if action == "delete" else set()
        screen = teacher.projector
        assert shown(screen, "cost") == str(number)
        if callers - gone:
            assert 0.5 ** int(shown(screen, "best")) == max(weights[i] for i in callers - gone)
            assert f"n = {len(callers)} " in screen and number <= float(shown(screen, "bound"))
        else:
            assert 'id="bound"' not in screen


def test_each_expert_sees_their_own_weight(teacher):
    teacher.begin("experts", market="contrary", epsilon=0.25)
    students = teacher.admit(3)
    play(teacher, students, 1, 1, 0)
    late = teacher.admit()[0].screen
    assert [shown(each.screen, "weight") for each in students] == ["0.75", "0.75", "1"]
    assert shown(students[2].screen, "share") == "40%" and "place 1 of 3" in students[2].screen
    assert shown(late, "weight") == "0.75" and "before your first call" in late
    assert "Weight on down: 33%. On up: 67%." in teacher.projector
    assert [row["score"] for row in teacher.export("summary")] == ["1", "1", "0", ""]
    assert "You made 1 mistake , and called" in words(
        students[0].get(f"{students[0].room}/results").text
    )


def test_a_tip_is_scored_against_the_market(teacher):
    teacher.begin("experts")
    (student,), good = teacher.admit(), 0
    for _ in range(4):
        play(teacher, [student], int('class="says up"' in student.screen))
        good += "You were right" in student.screen
    assert f"Right in {good} of 4" in student.screen


def test_the_room_fools_weighted_majority_every_round(teacher):
    teacher.begin("jury", level="optimist-pessimist", rounds=4)
    students = teacher.admit(3)
    for _ in range(4):
        said = int("I say up" in students[0].screen)
        assert ("I say up" in teacher.projector) == said
        play(teacher, students, 1 - said, 1 - said, said)
    assert [shown(teacher.projector, name) for name in ("cost", "best")] == ["4", "2"]
    assert "4 of 4 votes" in students[0].screen and "0 of 4 votes" in students[2].screen


def test_the_jury_says_how_each_round_was_decided(teacher):
    teacher.begin("jury", level="jam-dice")
    students, script = teacher.admit(2), Script(teacher)
    teacher.press(hands=2)
    assert "A show of hands jammed Hill Pass" in teacher.projector
    assert script.view["odds"] == pytest.approx([0.4, 0.4, 0.2])
    play(teacher, students, 0, 1)
    assert re.search("tie.* chance jammed (Lake Road|Main Street)", teacher.projector)
    teacher.press()
    assert "Nobody voted, so chance jammed" in students[0].screen
    assert [sum(each["costs"]) for each in script.view["history"]] == [1, 1, 1]


def test_traffic_regret_counts_your_own_car_and_only_the_days_you_drove(teacher):
    teacher.begin("congestion", experts=2)
    students = teacher.admit(2)
    play(teacher, students, 0, 0)  # Lake Road costs 1, and Main Street would cost either 0.4
    students += teacher.admit(2)
    play(teacher, students, 0, 1, 1, 1)  # Lake Road 0.325 and Main Street 0.5
    summary = [
        [float(row[n]) for n in ("cost", "regret", "score")] for row in teacher.export("summary")
    ]
    assert summary == [[1.325, 0.325, 1.325], [1.5, 0.6, 1.5], [0.5, 0, 1.5], [0.5, 0, 1.5]]
    assert shown(students[1].screen, "regret") == "60"
    assert shown(teacher.projector, "class-regret") == "23"
    assert "At equilibrium" in teacher.projector.partition('id="bots"')[0]
    cars = re.search(r"Lake Road 1 (\d) 1 Main Street 3 (\d) 3", words(students[0].screen))
    assert int(cars[1]) + int(cars[2]) == 4


def test_the_traffic_map_draws_where_the_drivers_are_and_not_what_roads_cost(teacher):
    students = teacher.admit(5)
    teacher.begin("congestion")
    for student, road in zip(students, (0, 0, 0, 0, 1), strict=True):
        student.pick(road)
    teacher.press()
    for screen in (teacher.projector, students[0].screen):
        drawn = dict(re.findall(r'data-road="(\d)" data-traffic="(\d+)"', screen)[:3])
        assert drawn == {"0": "8", "1": "2", "2": "0"}
