"""Requests that share a thread and a commit."""

import asyncio
import threading
from functools import partial

import pytest

from tests.support import Visitor
from webapp.server import batches, bridge


def test_a_stuck_batch_does_not_hold_up_the_next(app, monkeypatch):
    monkeypatch.setitem(bridge.BATCHED, "moves", 1)
    monkeypatch.setattr(batches, "PATIENCE_SECONDS", 0.01)
    start, freed = bridge.Bridge(app).batches["moves"], threading.Event()

    async def crowd():
        tasks = partial(freed.wait, 10), lambda: 1 / 0, freed.set
        return await asyncio.gather(*map(start, tasks), return_exceptions=True)

    waited, failed, _ = asyncio.run(crowd())
    assert waited is True and isinstance(failed, ZeroDivisionError)


def test_a_move_overtakes_a_crowd_of_answers(app):
    start, order = bridge.Bridge(app).batches, []

    async def crowd():
        lanes = ["study"] * 200 + ["moves"]
        await asyncio.gather(*(start[lane](partial(order.append, lane)) for lane in lanes))

    asyncio.run(crowd())
    assert order.index("moves") <= bridge.BATCHED["study"] and len(order) == 201


def test_a_move_is_answered_although_every_thread_for_study_is_stuck(app, monkeypatch):
    monkeypatch.setattr(batches, "PATIENCE_SECONDS", 0.01)
    start, freed = bridge.Bridge(app).batches, threading.Event()

    async def crowd():
        stuck = [asyncio.create_task(start["study"](partial(freed.wait, 10))) for _ in range(300)]
        await asyncio.sleep(0.2)
        await start["moves"](freed.set)
        return await asyncio.gather(*stuck)

    assert all(asyncio.run(crowd()))


def test_each_batched_request_keeps_its_own_visitor(app):
    def play(visitor, game, choice):
        return visitor.move(game, 1, brief=1, choice=choice).text

    games = [(each := Visitor(app), each.start("commute"), n % 4) for n in range(8)]
    pages = app.extensions["store"].together([partial(play, *each) for each in games])
    for (_, game, choice), page in zip(games, pages, strict=True):
        assert f'action="{game}/moves"' in page and f'id="drive-1-{choice}"' in page


@pytest.mark.parametrize(
    ("request_line", "lane"),
    [
        ("POST /teach/ABCDE/next", "staff"),
        ("GET /teach/ABCDE/moves.csv", "staff"),
        ("GET /teach/courses/x/students", "staff"),
        ("POST /api/rooms/ABCDE/reveal", "staff"),
        ("POST /games/x-1/moves", "moves"),
        ("POST /api/rooms/ABCDE/moves", "moves"),
        ("POST /exercises/x-1/moves", "study"),
        ("GET /homework/ABCDE/tasks/halving", "study"),
        ("GET /join/ABCDE", "arrivals"),
        ("GET /rooms/ABCDE/stream", "arrivals"),
        ("GET /static/css/base.css", "files"),
        ("GET /healthz", "health"),
        ("POST /games/x-1/hint", "others"),  # it may wait for a worker
        ("POST /lab/tables", "others"),
        ("GET /nowhere/moves", "others"),
    ],
)
def test_who_waits_behind_whom(app, request_line, lane):
    assert bridge.Bridge(app).lane_for(*request_line.split()) == lane


def test_a_write_inside_a_read_is_refused_alone_and_in_a_batch(app):
    store = app.extensions["store"]

    def write_while_reading():
        with store.read():
            store.write(lambda db: None)

    with pytest.raises(RuntimeError, match="End the read"):
        write_while_reading()
    refused, written = store.together([write_while_reading, lambda: store.write(lambda db: 7)])
    assert isinstance(refused, RuntimeError) and written == 7


def test_a_token_serves_only_its_own_cookie(app):
    ann, bo = Visitor(app), Visitor(app)
    sent = [
        each.client.post("/levels/commute", headers={"X-CSRFToken": ann.token})
        for each in (ann, bo)
    ]
    assert [each.status_code for each in sent] == [303, 400]
