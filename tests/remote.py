"""Callers of a real server: scripts on the API, and a phone that listens."""

import json
from itertools import takewhile

from game.competition import Rules, as_player
from tests.classroom import rows_of
from tests.support import KEY, token_in


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


class Room:
    """Works with Flask's test client and with httpx."""

    def __init__(self, http, **settings):
        self.http = http
        opened = http.post(
            "/api/rooms", json={"activity": "commute", **settings}, headers=bearing(KEY)
        )
        assert opened.status_code == 201
        self.code = json.loads(opened.text)["code"]
        self.path = f"/api/rooms/{self.code}"

    def post(self, what, token, **body):
        return self.http.post(f"{self.path}/{what}", json=body, headers=bearing(token))

    def join(self):
        return json.loads(self.http.post(f"{self.path}/players", json={}).text)["token"]

    def state(self, token):
        return json.loads(self.http.get(self.path, headers=bearing(token)).text)

    def export(self):
        return rows_of(self.http.get(f"{self.path}/export.csv", headers=bearing(KEY)))


def take_a_seat(http, code):
    """Joins by the page, as a browser does."""
    http.headers["X-CSRFToken"] = token_in(http.get("/join").text)
    return http.post("/join", data={"code": code})


def sign_in(http, key=KEY):
    http.headers["X-CSRFToken"] = token_in(http.get("/sign-in").text)
    return http.post("/sign-in", data={"key": key})


def next_frame(lines):
    """What a browser makes of a stream's next event."""
    return "\n".join(line.removeprefix("data: ") for line in takewhile(bool, lines))


def wait_for(lines, text):
    """Reads a stream up to the first frame that has this text. Heartbeats bound the wait."""
    for _ in range(8):
        if text in (frame := next_frame(lines)):
            return frame
    raise AssertionError(f"the stream never said {text!r}")


class Program:
    def __init__(self, app, code, **joining):
        self.http, self.path = app.test_client(), f"/api/rooms/{code}"
        self.joined = self.http.post(f"{self.path}/players", json=joining)
        self.headers = bearing(self.joined.json.get("token", "none"))

    def post(self, what, **body):
        return self.http.post(f"{self.path}/{what}", json=body, headers=self.headers)

    @property
    def state(self):
        return self.http.get(self.path, headers=self.headers).json

    def enter(self, learner):
        state, player = self.post("games").json, as_player(learner, Rules(rounds=20))
        while state["round"]:
            odds = [each.tolist() for each in player(state["costs"], None)]
            state = self.post("moves", round=state["round"], odds=odds).json
        return state
