"""Requests that share a thread and a commit."""

import asyncio
import threading
from functools import partial

import pytest

from tests.support import Visitor
from webapp.server import batches, bridge


def test_a_stuck_batch_does_not_hold_up_the_next(app, monkeypatch):
    monkeypatch.setattr(batches, "LARGEST", 1)
    monkeypatch.setattr(batches, "PATIENCE_SECONDS", 0.01)
    start, freed = batches.Batches(app.extensions["store"], "test"), threading.Event()

    async def crowd():
        tasks = partial(freed.wait, 10), lambda: 1 / 0, freed.set
        return await asyncio.gather(*map(start, tasks), return_exceptions=True)

    waited, failed, _ = asyncio.run(crowd())
    assert waited is True and isinstance(failed, ZeroDivisionError)


def test_each_batched_request_keeps_its_own_visitor(app):
    def play(visitor, game, choice):
        return visitor.move(game, 1, brief=1, choice=choice).text

    games = [(each := Visitor(app), each.start("commute"), n % 4) for n in range(8)]
    pages = app.extensions["store"].together([partial(play, *each) for each in games])
    for (_, game, choice), page in zip(games, pages, strict=True):
        assert f'action="{game}/moves"' in page and f'id="drive-1-{choice}"' in page


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("/teach/ABCDE/next", "staff"),
        ("/teach/ABCDE/moves.csv", "staff"),
        ("/api/rooms/ABCDE/reveal", "staff"),
        ("/games/x-1/moves", "moves"),
        ("/api/rooms/ABCDE/moves", "moves"),
        ("/join/ABCDE", "arrivals"),
        ("/rooms/ABCDE/stream", "arrivals"),
        ("/games/x-1/hint", None),  # it may wait for a worker
        ("/lab/tables", None),
    ],
)
def test_who_waits_behind_whom(path, kind):
    found = bridge.KINDS.fullmatch(path)
    assert (found and found.lastgroup) == kind


def test_a_remembered_token_serves_only_its_own_cookie(app):
    ann, bo = Visitor(app), Visitor(app)
    sent = [
        each.client.post("/levels/commute", headers={"X-CSRFToken": ann.token})
        for each in (ann, bo)
    ]
    assert [each.status_code for each in sent] == [303, 400]
