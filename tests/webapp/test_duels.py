"""Duels in a room, and between two friends."""

import re

import pytest

from tests.classroom import Student, field, in_background
from tests.remote import bearing
from tests.support import HTMX, Visitor, shown, words
from webapp.rooms import controls, friends
from webapp.rooms.background_tasks import keep_time
from webapp.rooms.kinds import current
from webapp.storage import rooms, space


def seats_in(app, code):
    with app.extensions["store"].read() as db:
        return current(db, code).every_standing


def jams(player):
    return tuple(int(shown(player.screen, each)) for each in ("my-jams", "their-jams"))


def test_one_key_pairs_the_room_and_nobody_sees_a_move_before_the_reveal(app, teacher):
    students = teacher.admit(4)
    teacher.begin("duel", rounds=4)
    assert "Get ready" in students[0].screen and "Pair everyone" in teacher.projector
    teacher.press()
    drivers = [each for each in students if "You are the driver" in each.screen]
    jammers = [each for each in students if each not in drivers]
    assert len(drivers) == 2
    before = jammers[0].screen
    for each in drivers:
        each.pick(1)
    assert jammers[0].screen == before
    for number, jam in enumerate((1, 1, 0, 1)):
        for each in students:
            each.pick(1 if each in drivers else jam)
        teacher.press()
        assert ("Now you swap seats" in drivers[0].screen) == (number == 1)
    assert [jams(each) for each in (*drivers, *jammers)] == [(2, 1)] * 2 + [(1, 2)] * 2
    assert "You lose" in drivers[0].screen and "You win" in jammers[0].screen
    # It expects 1/3 and then 1/5 on a road jammed twice, and 1/3 and then 1/5 in the other half.
    assert "0.53 0.53" in words(drivers[0].screen)
    assert (shown(teacher.projector, "caught"), shown(teacher.projector, "risk")) == ("75%", "27%")
    scores = {row["player"]: float(row["score"]) for row in teacher.export("summary")}
    assert [scores[each.name] for each in (drivers[0], jammers[0])] == [1, -1]
    own = [
        (row["choice"], row["cost"]) for row in teacher.export() if row["player"] == drivers[0].name
    ]
    assert own == [("take Main Street", "1")] * 2 + [("jam Main Street", "0")] * 2


def test_the_robot_takes_the_odd_seat_an_abandoned_one_and_a_latecomer_s_opposite(app, teacher):
    students = teacher.admit(3)
    teacher.begin("duel", rounds=4)
    teacher.press()
    (odd,) = (each for each in students if "Stuck: the robot" in each.screen)
    stays, leaves = (each for each in students if each is not odd)
    odd.pick(0), stays.pick(0), teacher.press()
    assert "The robot moved for you" in leaves.screen and "The robot" in shown(
        stays.screen, "sentence"
    )
    (late,) = teacher.admit()
    teacher.post(f"{teacher.room}/students/{teacher.student_ids()[students.index(leaves)]}/remove")
    for _ in range(3):
        late.pick(2), stays.pick(2), teacher.press()
    seats = seats_in(app, teacher.code)
    assert sorted(len(seat.bout.turns) for seat in seats.values()) == [3, 4, 4, 4]
    for seat in (each for each in seats.values() if each.partner):
        assert seat.bout.flipped == seats[seat.partner].bout
    assert all('id="comparison"' in each.screen for each in (odd, stays, late))
    assert len([row for row in teacher.export("summary") if row["place"]]) == 2  # not the robot's


def test_a_program_duels_through_the_api(app, teacher):
    http, path = app.test_client(), f"/api/rooms/{teacher.code}"
    headers = bearing(http.post(f"{path}/players", json={}).json["token"])
    teacher.begin("duel", rounds=2), teacher.press()
    assert (
        http.post(f"{path}/moves", json={"round": 1, "choice": 2}, headers=headers).status_code
        == 200
    )
    teacher.press()
    state = http.get(path, headers=headers).json
    (past,) = state["history"]
    assert (state["drives"], past["drives"], past["choice"], state["open"]) == (
        False,
        True,
        2,
        True,
    )


def test_an_odd_number_of_rounds_is_refused(teacher):
    assert (
        "must be even"
        in teacher.do("start", kind="duel", rounds=5).text
        + teacher.post(f"{teacher.room}/start", kind="duel", rounds=5).text
    )


class Friend(Student):
    def __init__(self, app, link=None, **settings):
        Visitor.__init__(self, app)
        if link:
            self.post(link)
        self.room = f"/rooms/{link[-6:]}" if link else self.post("/duel", **settings).location
        self.code, self.app = self.room[-6:], app
        self.link = f"/duel/{self.code}"

    def move(self, choice):
        self.pick(choice)
        in_background(self.app, keep_time, self.code)

    def stop_waiting(self):
        return self.post(f"{self.link}/robot", HTMX, step=field(self.screen, "step"))


def test_two_friends_need_only_a_link(app, teacher):
    host = Friend(app, rounds=2)
    assert f'value="http://localhost{host.link}"' in host.screen
    assert (
        "You are challenged" in Visitor(app).get(host.link).text and "Send this link" in host.screen
    )
    assert host.post(host.link).status_code == 303 and "Send this link" in host.screen
    guest, third = Friend(app, host.link), Friend(app, host.link)
    assert "already has two players" in third.get(host.link).text
    for number in (1, 2):
        host.move(0)
        assert f"Round {number}/2" in guest.screen
        guest.move(0)
    assert "It is a draw" in host.screen and jams(guest) == (1, 1)
    assert host.code in guest.get("/duel").text and host.code not in teacher.get("/teach").text
    assert third.post(f"{host.link}/again").status_code == 403
    for _ in range(2):
        host.post(f"{host.link}/again")
    assert "wants to play again" in guest.screen and "It is a draw" in guest.screen
    for _ in range(2):
        guest.post(f"{host.link}/again")
    assert "Round 1/2" in host.screen
    assert app.extensions["store"].fetch(rooms.ACTIVITIES.count, room=host.code) == 2


def test_a_friend_who_leaves_is_replaced_until_they_come_back(app, monkeypatch):
    host = Friend(app)
    guest = Friend(app, host.link)
    assert "your own move" in host.stop_waiting().text
    host.move(0)
    assert "15 seconds" in host.stop_waiting().text
    monkeypatch.setattr(friends, "PATIENCE_SECONDS", 0)
    assert host.stop_waiting().status_code == 204
    host.move(0)
    assert "Round 3/12" in guest.screen and "The robot moved for you" in guest.screen
    guest.move(1), host.move(1), host.move(1)
    assert "Round 4/12" in host.screen


def test_a_friend_who_was_away_still_finds_the_result(app, monkeypatch):
    monkeypatch.setattr(friends, "PATIENCE_SECONDS", 0)
    host = Friend(app, rounds=2)
    guest = Friend(app, host.link)
    host.move(0), host.stop_waiting(), host.move(0)
    host.post(f"{host.link}/again")
    assert 'id="comparison"' in guest.screen and "wants to play again" in guest.screen
    assert "/levels/duel" in host.screen


def test_every_address_of_a_duel_leads_a_friend_to_its_challenge(app, visitor):
    host = Friend(app)
    for address in (host.room, f"/join/{host.code}", f"{host.room}/results"):
        assert "You are challenged" in visitor.client.get(address, follow_redirects=True).text
    assert visitor.post("/join", code=host.code).location == host.link
    assert "locked" not in visitor.get(f"/join/{host.code}?personal=1").text


def test_the_list_of_duels_has_each_opponent_and_score(app):
    host = Friend(app, rounds=2)
    assert "Waiting for a friend" in host.get("/duel").text
    guest = Friend(app, host.link)
    host.move(0), guest.move(0)
    assert "Round 2/2" in host.get("/duel").text
    host.move(0), guest.move(1)
    mine, theirs = jams(host)
    for address in ("/duel", "/games"):
        page = words(host.get(address).text)
        assert guest.name in page and ("You win" if mine < theirs else "You lose") in page
        assert re.search(rf"{mine} jams?, and your opponent in {theirs}", page)
    host.post(f"{host.link}/again"), guest.post(f"{host.link}/again")
    rematch, first = host.get("/duel").text.split("Against")[1:]
    assert "Round 1/2" in rematch and f'href="{host.room}/results"' in rematch
    assert re.search(rf"{mine} jams?, and your opponent in {theirs}", words(first))


def test_a_link_is_made_once_and_only_for_a_duel(app, teacher, visitor):
    assert len({visitor.post("/duel", once="x").location for _ in range(2)}) == 1
    assert visitor.get(f"/duel/{teacher.code}").status_code == 404
    refused = visitor.post("/duel", rounds=7)
    assert refused.status_code == 422 and 'value="7"' in refused.text


@pytest.mark.parametrize("limit", [(controls, "MOST_ROOMS"), (friends, "MOST_FROM_ONE_ADDRESS")])
def test_old_duels_give_way_and_are_pruned(app, monkeypatch, limit):
    store, first = app.extensions["store"], Friend(app)
    monkeypatch.setattr(*limit, 1)
    assert Visitor(app).post("/duel").status_code == 429
    monkeypatch.setattr(friends, "KEPT_SECONDS", 0)
    second = Friend(app)
    assert first.get(first.link).status_code == 404
    store.write(rooms.ROOMS.change, {"created": 1}, code=second.code)
    space.delete_visitors_data(store, before=2)
    assert not store.fetch(rooms.ROOMS.count, code=second.code)


def test_a_friend_who_leaves_finds_the_duel_under_their_games(app):
    host = Friend(app)
    page = host.get("/games").text
    assert f"/rooms/{host.code}" in page and "Choose a level" not in page


def test_a_duel_has_no_proof_because_no_learner_played_both_seats(visitor):
    game = visitor.start("duel", rounds=2)
    page = [visitor.move(game, number, choice=0) for number in (1, 2)][-1].text
    replay = re.search(r'href="(/replays/[^/"]+)"', page)[1]
    assert [visitor.get(replay + end).status_code for end in ("", "/proof")] == [200, 404]
