"""What a recorded class sees and does, by HTTP alone. Its recorder and its tests both use this."""

import re
from html import unescape

from tests.classroom import field
from tests.remote import bearing
from tests.support import HTMX, token_in


def first(pattern, page):
    found = re.search(pattern, page, re.DOTALL)
    return unescape(found[1]).strip() if found else None


def tags(page, name=r"\w+"):
    """The attributes of each element."""
    return [
        {key: unescape(value) for key, value in re.findall(r'([\w-]+)(?:="([^"]*)")?', inside)}
        for inside in re.findall(rf"<{name}\s([^>]*)>", page)
    ]


def game_on(page, address):
    """The rounds played, and whether it is over."""
    played, game = first(r'data-played="(\d+)"', page), address.rpartition("/")[2]
    return [int(played), 'id="next-steps"' in page] if played and game in page else None


def drill_on(page, address):
    """The answers given so far, slips included."""
    return first(r'name="turn" value="(\d+)"', page) if address in page else None


def epsilon_on(page, _):
    """The latest that was tried, on the exercise's page or in a task's list of tries."""
    lists = r'<ol class="tries".*?ε = ([\d.]+)', r"ε = ([\d.]+), regret"
    return next(filter(None, (first(each, page) for each in (r"With ε = ([\d.]+)", *lists))), None)


def bet_on(page, _):
    outcomes = (each.get("class", "") for each in tags(page) if each.get("id") == "outcome")
    return next(("won" if "won" in each.split() else "lost" for each in outcomes), None)


def seat_on(page, _):
    """Its name, and in a duel the score."""
    found = [first(rf'id="{x}"[^>]*>([^<]+)', page) for x in ("own-name", "my-jams", "their-jams")]
    return found if found[0] else None


READERS = {
    "game": game_on,
    "drill": drill_on,
    "epsilon": epsilon_on,
    "bet": bet_on,
    "seat": seat_on,
    "answer": lambda page, _: first(r'<textarea[^>]* name="answer"[^>]*>(.*?)</textarea>', page),
    "points": lambda page, _: first(r'id="points"[^>]*>\s*([\d.]+)', page),
}


def reading(kind, response, address):
    """What the page shows of the work at this address, or None. Its own path may name the work."""
    assert response.status_code < 500, address
    return READERS[kind](f"{response.request.path} {response.text}", address)


class Browser:
    """It follows redirects. Each step of a recording names one of its methods."""

    def __init__(self, app, cookie=None):
        self.client = app.test_client()
        if cookie:
            self.client.set_cookie(app.config["SESSION_COOKIE_NAME"], cookie)

    def get(self, address):
        return self.client.get(address, follow_redirects=True)

    def read(self, kind, address):
        return reading(kind, self.get(address), address)

    def post(self, address, fields):
        self.token = getattr(self, "token", None) or token_in(self.get("/join").text)
        return self.client.post(address, data={"csrf_token": self.token, **fields}, headers=HTMX)

    def fill(self, address, text, *names):
        """Types into the page's box that has one of these names, and sends its form."""
        page = self.get(address)
        for form in re.findall(r"<form\s.*?</form>", page.text, re.DOTALL):
            boxes = {x.get("name"): x.get("value", "") for x in tags(form, "(?:input|textarea)")}
            if typed := {name: text for name in names if name in boxes}:
                action = tags(form, "form")[0].get("action") or page.request.full_path
                return self.client.post(action, data=boxes | typed, follow_redirects=True)
        raise AssertionError(f"{address} has no box called {names}")

    def type_code(self, address, code):
        return self.fill(address, code, "personal", "key")

    def write(self, task, text):
        return self.fill(task, text, "answer")

    def move(self, address, fields):
        return self.post(f"{address}/moves", fields)

    def pick(self, room, choice):
        page = self.get(room).text
        return self.move(room, {x: field(page, x) for x in ("activity", "round")} | choice)

    def reveal(self, console):
        step = first(r'data-moment="(\d+)"', self.get(console).text)
        return self.post(f"{console}/next", {"step": step})

    def call(self, address, token, body):
        return self.client.post(address, json=body, headers=bearing(token))
