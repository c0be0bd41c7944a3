import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.remote import Room, bearing, next_frame, sign_in, take_a_seat
from tests.support import CHECKOUT, KEY


@pytest.fixture
def room(app):
    return Room(app.test_client(), rounds=2)


def test_a_whole_game(room):
    token = room.join()
    state = room.state(token)
    assert (state["round"], len(state["experts"]), state["choice"]) == (1, 4, None)
    room.post("moves", token, round=1, choice=0)
    assert room.post("moves", token, round=1, choice=3).status_code == 200
    assert (room.state(token)["choice"], room.state(token)["history"]) == (3, [])
    for number in (1, 2):
        assert room.post("reveal", KEY, round=number).status_code == 200
    first, second = room.state(token)["history"]
    assert (first["choice"], second["choice"], room.state(token)["over"]) == (3, None, True)
    assert [float(row["cost"]) for row in room.export()] == [
        first["costs"][3],
        max(second["costs"]),
    ]


def test_the_market_gives_advice_but_no_outcome_in_advance(app):
    room = Room(app.test_client(), activity="market")
    token = room.join()
    before = room.state(token)
    room.post("reveal", KEY, round=1)
    assert "outcome" not in before
    assert room.state(token)["history"][0]["advice"] == before["advice"]


def test_errors_are_sentences_with_the_documented_status(app, room):
    token, other = room.join(), Room(room.http).join()
    answers = {
        401: [room.http.get(room.path), room.http.post("/api/rooms", json={})],
        403: [room.post("reveal", token, round=1), room.post("moves", other, round=1, choice=0)],
        404: [room.http.post("/api/rooms/NOPE/players", json={})],
        409: [room.post("moves", token, round=2, choice=0), room.post("reveal", KEY, round=2)],
        422: [
            *(
                room.post("moves", token, round=1, choice=bad)
                for bad in (4, -1, 0.5, True, "0", None)
            ),
            room.post("moves", token, round=1, choice=float("nan")),
            room.http.post(f"{room.path}/moves", data="[1", headers=bearing(token)),
            room.http.post(f"{room.path}/players", json={"name": "x" * 31}),
            room.http.post("/api/rooms", json={"activity": "halving"}, headers=bearing(KEY)),
        ],
    }
    for status, responses in answers.items():
        for response in responses:
            assert (response.status_code, response.json["error"][-1]) == (status, ".")


def test_every_acknowledged_move_survives_a_kill_mid_round(own_server):
    with httpx.Client(base_url=own_server.url) as http, ThreadPoolExecutor(16) as pool:
        room = Room(http)
        tokens = list(pool.map(lambda _: room.join(), range(200)))
        acknowledged, enough = [], threading.Event()

        def move(token):
            if room.post("moves", token, round=1, choice=2).status_code == 200:
                acknowledged.append(token)
            if len(acknowledged) >= 60:
                enough.set()

        attempts = [pool.submit(move, token) for token in tokens]
        assert enough.wait(30)
        own_server.kill()
        assert any([attempt.exception() for attempt in attempts])  # noqa: C419 - waits for all
        own_server.start()
        assert all(room.state(token)["choice"] == 2 for token in acknowledged)


def test_the_documented_bot_plays_a_game(own_server, tmp_path):
    manual = (CHECKOUT / "docs/api.md").read_text(encoding="utf-8")
    (tmp_path / "bot.py").write_text(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    with httpx.Client(base_url=own_server.url) as http:
        room = Room(http, rounds=2)
        sign_in(http)
        http.post(f"/teach/{room.code}/settings", data={"auto_reveal": 1})
        command = [sys.executable, tmp_path / "bot.py", own_server.url, room.code]
        subprocess.run(command, check=True, timeout=60)
        assert [row["missed"] for row in room.export()] == ["0", "0"]


def test_ctrl_c_stops_a_server_with_open_streams(own_server):
    with httpx.Client(base_url=own_server.url) as http:
        code = Room(http).code
        take_a_seat(http, code)
        with http.stream("GET", f"/rooms/{code}/stream") as stream:
            lines = stream.iter_lines()
            assert "Round 1/10" in next_frame(lines)
            if sys.platform != "win32":  # there Ctrl-C goes to a whole console, tests included
                own_server.process.send_signal(signal.SIGINT)
                list(lines)  # it ends properly: a cut connection would raise
                assert own_server.process.wait(10) == 0
