"""One visitor cannot use up the server."""

import re

import pytest

from tests.quotas import lower_quota
from tests.support import Visitor
from webapp.people import browser
from webapp.web import quotas


@pytest.fixture(autouse=True)
def small_quotas(monkeypatch):
    quotas.spent_by.cache_clear()
    lower_quota(monkeypatch, "charge_upload", browser=7000, address=11_000)
    lower_quota(monkeypatch, "charge_moves", browser=10_000, address=15_000)


def test_copies_of_a_game_stop_at_a_quota_and_play_goes_on(app, visitor):
    game = visitor.start("jam-leader", rounds=6, experts=2)
    page = [visitor.move(game, number, jam=0) for number in range(1, 7)][-1].text
    copy = re.search(r'href="(/replays/[\w-]+)"', page)[1] + "/play-on"
    assert [visitor.post(copy, round=6).status_code for _ in range(3)] == [303, 303, 429]
    new_cookie = Visitor(app)
    assert [new_cookie.post(copy, round=6).status_code for _ in range(2)] == [303, 429]
    assert new_cookie.move(new_cookie.start("optimist-pessimist"), 1, label=1).status_code == 200
    new_cookie.client.environ_base["REMOTE_ADDR"] = "192.0.2.7"
    assert new_cookie.post(copy, round=6).status_code == 303


def test_a_class_plays_on_behind_an_address_that_has_used_its_quota(app, teacher):
    started = [Visitor(app).post("/levels/optimist-pessimist").status_code for _ in range(11)]
    assert started == [303] * 10 + [429]
    teacher.begin("selfpaced", level="commute")
    (student,) = teacher.admit()
    assert student.move(student.own_game(), 1, choice=0).status_code == 200


def test_an_ipv6_device_cannot_get_a_new_quota_by_changing_its_address(app):
    def origin(address):
        with app.test_request_context(environ_base={"REMOTE_ADDR": address}):
            return browser.origin()

    assert origin("2001:db8::1") == origin("2001:db8::2") != origin("2001:db8:0:1::1")
    assert origin("::ffff:192.0.2.1") == origin("192.0.2.1") != origin("::ffff:192.0.2.2")
