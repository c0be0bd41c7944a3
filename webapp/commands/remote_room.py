"""A room on some server, as a student's program meets it through the API."""

import re
import secrets
import time
from contextlib import suppress
from typing import Any

import numpy as np
import requests

from game import Adversary, Refusal, Voter
from game.competition import Player
from game.simulation.eligibility import require_advice
from game.simulation.stepping import Stepper
from webapp.terminal import echo

State = dict[str, Any]
TIMEOUT_SECONDS, POLL_SECONDS, RETRY_SECONDS = 15, 0.3, 1
PAUSES_TO_JOIN = 0.1, 0.2, 0.4, 0.8, 1.6, 3.2  # and no more, since the link may be wrong


class RoundClosed(Refusal):
    """Raised for a 409 that is final: the move's round is over."""


class NotNow(Refusal):
    """Raised when the same request may succeed after so many seconds."""

    def __init__(self, reason: str, seconds: float = RETRY_SECONDS) -> None:
        super().__init__(reason)
        self.seconds = seconds


class RemoteRoom:
    def __init__(self, link: str) -> None:
        found = re.fullmatch(r"(https?://)?(\S+?)/(?:join|rooms)/(\w+)/?", link.strip())
        if not found:
            raise Refusal("Give the room’s link, such as http://192.168.1.20:8000/join/CODE.")
        self.site = f"{found[1] or 'http://'}{found[2]}"
        self.address, self.http = f"{self.site}/api/rooms/{found[3]}", requests.Session()

    def fetch(self, path: str, body: State | None) -> State:
        method = "GET" if body is None else "POST"
        try:
            reply = self.http.request(
                method, self.address + path, json=body, timeout=TIMEOUT_SECONDS
            )
            answer: State = reply.json()  # a proxy whose server is down answers in HTML
        except requests.RequestException:
            suspects = "your connection" if path != "/players" else "the link and your connection"
            raise NotNow(f"No Regret Arena answered at {self.site}. Check {suspects}.") from None
        if reply.ok:
            return answer
        error, wait = answer.get("error", reply.reason), reply.headers.get("Retry-After", "")
        if wait.isdecimal() or reply.status_code > 501:
            raise NotNow(error, int(wait) if wait.isdecimal() else RETRY_SECONDS)
        raise (RoundClosed if reply.status_code == 409 else Refusal)(error)

    def call(self, path: str = "?since=1", body: State | None = None) -> State:
        """Send a request until a pause or an outage is over. The server acts on a copy once."""
        told = ""
        while True:
            try:
                answer = self.fetch(path, body)
                break
            except NotNow as delay:
                if str(delay) != told:
                    echo(f"{delay} Waiting to go on. Press Ctrl+C to give up.")
                told = str(delay)
                time.sleep(delay.seconds)
        if told:
            echo("Going on.")
        return answer

    def join(self, personal_code: str | None, name: str | None) -> State:
        asked = {"personal_code": personal_code, "name": name, "token": secrets.token_hex()}
        for pause in PAUSES_TO_JOIN:
            with suppress(NotNow):
                joined = self.fetch("/players", asked)
                break
            time.sleep(pause)
        else:
            joined = self.fetch("/players", asked)
        self.http.headers["Authorization"] = f"Bearer {joined['token']}"
        return joined

    def play_entry(self, player: Player) -> State:
        state = self.call("/games", {})
        echo(f"Entry {state['entry']} has begun. If you stop it, it is used up.")
        named = {"activity_id": state["activity_id"], "entry": state["entry"]}
        field = "odds" if state["seat"] == "learner" else "costs"
        while state["round"]:
            move = listed(player(state["costs"], state["odds"]))
            state = self.call("/moves", {**named, "round": state["round"], field: move})
        return state

    def play_game(self, program: Any, state: State) -> str:
        """Play a self-paced or lock-step game to its end, and return how it went."""
        if state["kind"] not in ("selfpaced", "lockstep") or state["over"]:
            raise Refusal("The room has no competition, self-paced game or lock-step game open.")
        is_own = state["kind"] == "selfpaced"
        field = "costs" if isinstance(program, Adversary) else "choice"
        if state.get("fields", ["choice"]) != [field]:
            raise Refusal(
                "This level needs another kind of move. A learner can play the learner’s levels, "
                "and an adversary those in which it sets the traffic."
            )
        state = self.call("/games", {"again": True}) if is_own else state
        learner = OwnLearner(program, state) if field == "choice" else None
        named = {"activity_id": state["activity_id"]} | ({"game": state["game"]} if is_own else {})
        seen = 0
        while state["activity_id"] == named["activity_id"]:
            for past in state["history"]:
                if learner and past["round"] > seen:
                    learner.learn(past)
                seen = max(seen, past["round"])
            if score := state.get("score"):
                return f"The game is over. {score['name'].capitalize()}: {score['value']:g}."
            if state["over"]:
                break
            if state["open"] and state["choice"] is None:
                move = (
                    learner.choice(state)
                    if learner
                    else listed(program.costs(np.array(state["odds"])))
                )
                body = {**named, "round": state["round"], field: move}
                if is_own:
                    state = self.call("/moves", body)
                    continue
                with suppress(RoundClosed):
                    self.call("/moves", body)
            time.sleep(POLL_SECONDS)
            state = self.call(f"?since={seen + 1}")
        return f"The activity has ended, after round {seen}."


def listed(numbers: Any) -> Any:
    array = np.array(numbers, dtype=float)
    if not np.isfinite(array).all():
        raise Refusal("Every number in a move must be finite.")
    return array.tolist()


class OwnLearner:
    """A student's learner, moving in the API's terms."""

    def __init__(self, learner: Any, state: State) -> None:
        require_advice(learner, state["advice"] is not None)
        seed = secrets.randbits(63)
        self.stepper = Stepper(learner.for_horizon(state["rounds"]), len(state["experts"]), seed)
        self.followed: dict[int, int] = {}  # by round

    def choice(self, state: State) -> int:
        advice = state["advice"]
        if isinstance(self.stepper.learner, Voter):
            return self.stepper.vote(np.array(advice, dtype=float))
        expert = self.followed[state["round"]] = self.stepper.draw(self.stepper.odds())
        return int(advice[expert]) if advice else expert

    def learn(self, past: State) -> None:
        learner, costs = self.stepper.learner, past["costs"]
        if None in costs and not learner.bandit:
            raise Refusal(
                "In fog a learner sees only its own road. Say that yours copes, with bandit = True."
            )
        followed = self.followed.get(past["round"], None if "advice" in past else past["choice"])
        if followed is not None or not learner.bandit:
            self.stepper.learn(
                np.array([each or 0.0 for each in costs]), past.get("outcome"), followed
            )
