"""Generated bad input for every route: a message each time, and never a 500 or half a game."""

import io
import random
import re
from collections import defaultdict
from html.parser import HTMLParser
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from game import Refusal
from game.levels import LEVELS
from tests.classroom import Instructor
from tests.courses import Assignment, Course
from tests.exercises import Work
from tests.homework import Homework
from tests.remote import bearing
from tests.support import HTMX, KEY
from webapp.rooms.lessons.reader import read_lesson
from webapp.rooms.lessons.ready import ready_text
from webapp.server.app import create_app
from webapp.storage import Store, schema

BAD = [
    *("", " ", "0", "-1", "1.5", "1e309", "nan", "-inf", "2147483648", "9" * 20, "9" * 5000),
    *(
        "\u0661",
        "²",
        "\x00",
        "a\r\nb",
        "💥" * 40,
        "%s{0}{{7}}",
        "../..",
        "'\"><x-ploit>",
        "x" * 3000,
    ),
    *("9999-12-31T23:59", "0001-01-01T00:00", "game:x", "true", "[]"),
]
TRIES = 4  # bad values for each field of each form
# Each shuts out those before it.
FAREWELLS = ("preview", "end", "leave", "reset", "remove", "delete", "sign-out")


class Requests(HTMLParser):
    """What a page's links and forms would send: (method, path, fields)."""

    def __init__(self, page, here):
        super().__init__()
        self.found, self.here, self.fields, self.select = [], here, {}, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "a" and given.get("href", "").startswith("/"):
            address = urlsplit(given["href"])
            self.found.append(("GET", address.path, dict(parse_qsl(address.query))))
        elif tag == "form":
            self.fields, posts = {}, given.get("method") == "post" or "hx-post" in given
            action = urlsplit(given.get("action") or given.get("hx-post") or self.here).path
            self.found.append(("POST" if posts else "GET", action, self.fields))
        elif tag == "select":
            self.select = given.get("name")
        elif tag in ("input", "button", "textarea", "option"):
            name = self.select if tag == "option" else given.get("name")
            if name and name != "csrf_token":
                self.fields.setdefault(name, given.get("value") or "1")


@pytest.fixture(scope="module")
def user(new_database):
    store = Store(new_database())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGRET_ARENA_KEY", KEY)
        app = create_app(store)
        app.testing = True
        yield Instructor(app)
    store.close()


def furnished_pages(user):
    """One of everything, all in the hands of one browser."""
    boards = {level.setup.board: slug for slug, level in LEVELS.items()}
    pages = ["/", "/lab", "/lab/tables", "/teach", "/sign-in"]
    pages += [user.start(slug) for slug in boards.values()]
    pages += [user.start("halving", experts=16), user.start("traffic-randomized", rounds=1)]
    user.move(pages[-1], 1, cost=[1, 0, 0])
    table = (io.BytesIO(b"A,B\n0,1\n1,0\n"), "table.csv")
    pages += [user.post("/lab/tables", file=table).location, user.post("/learn/halving").location]
    pages += [
        Work.on(user, slug).address for slug in ("build-halving", "fill-halving", "epsilon-100")
    ]
    refuting = Work.on(user, "break-halving")
    refuting.answer(refuting.question.key())
    pages += [
        refuting.address,
        Work.on(user, "drill-coin").solve().address,
        "/learn/tune/your-turn",
    ]
    user.post("/join", code=user.code)
    user.do("lesson", ready="short"), user.press()
    pages.append(user.post("/teach/lessons", ready="short").location)
    homework = Homework(user)
    homework.admit("Ada"), homework.admit("Bo"), user.post(f"{homework.page}/preview")
    course = Course(user)
    assignment = Assignment(
        course, "halving", "epsilon", "chapter-halving", deadline="2030-01-01T00:00"
    )
    assignment.pupil("Ada").answer(assignment.ask("Why?"), "Because.")
    course.open_room(), course.invite("assistant")
    pages += [course.page, assignment.page, assignment.sheet("Ada"), "/teach/platforms", "/me"]
    return [*pages, user.room, f"/rooms/{user.code}", homework.page, homework.link]


def crawled(user, pages):
    """Each different kind of request that can be reached from these pages."""
    routes = user.app.url_map.bind("")
    waiting, kinds = [("GET", page, {}) for page in pages], {}
    for method, path, fields in waiting:
        kind = routes.match(path, routes.allowed_methods(path)[0])[0], method, frozenset(fields)
        if kind[0] != "static" and (kind not in kinds or path in pages):
            kinds.setdefault(kind, (method, path, fields))
            if (
                method == "GET"
                and (page := user.get(path, query_string=fields)).mimetype == "text/html"
            ):
                waiting += Requests(page.text, path).found
                pages = [each for each in pages if each != path]
    return list(kinds.values())


def send(user, luck, method, path, fields):
    headers = luck.choice([{}, HTMX])
    if method == "GET":
        streaming = {"asgi.scope": {"subscription": []}}  # as the real server gives it
        response = user.get(path, query_string=fields, headers=headers, environ_base=streaming)
    elif path.startswith("/api/"):
        response = user.client.post(path, json=fields, headers=bearing(KEY))
    else:
        response = user.client.post(
            path, data={"csrf_token": user.token, **fields}, headers=headers
        )
    assert response.status_code < 500, (path, fields)
    assert response.mimetype != "text/html" or "<x-ploit>" not in response.text, (path, fields)
    return response.status_code


def turn_of(request):
    """Farewells go last, and a part is deleted before the whole."""
    path = request[1]
    last = path.rpartition("/")[2]
    return (FAREWELLS.index(last), -path.count("/")) if last in FAREWELLS else (-1, 0)


def test_every_form_link_and_address(user):
    luck, requests = random.Random(0), crawled(user, furnished_pages(user))
    assert len(requests) > 80
    requests.sort(key=turn_of)
    room = f"/api/rooms/{user.code}"
    requests[:0] = [
        ("POST", "/api/rooms", {"activity": "commute", "rounds": 2, "experts": 2, "epsilon": 0.5}),
        ("POST", f"{room}/players", {"name": "Ada"}),
        ("POST", f"{room}/reveal", {"round": 1}),
    ]
    streams = f"/rooms/{user.code}", f"{user.room}/console", f"{user.room}/projector"
    requests[:0] = [("GET", f"{screen}/stream", {}) for screen in streams]
    for rule in user.app.url_map.iter_rules():
        for bad in luck.sample(BAD, TRIES) if rule.arguments and rule.endpoint != "static" else ():
            path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
            path = re.sub("<[^>]+>", quote(bad, safe=""), path)
            send(user, luck, min(rule.methods - {"HEAD", "OPTIONS"}), path, {})
    user.post("/join", code=user.code)  # one of those may have signed the browser out
    answers = defaultdict(set)
    for method, path, fields in requests:
        for name in [*fields, *(["page", "round"] if method == "GET" else [])]:
            for bad in luck.sample(BAD, TRIES):
                moment = {"step": user.step} if "step" in fields else {}
                status = send(user, luck, method, path, fields | moment | {name: bad})
                answers[method, path].add(status)
    # A form that was only ever turned away has not been tried. These two need a right code.
    turned_away = {each for each, statuses in answers.items() if statuses <= {400, 403, 404}}
    assert turned_away <= {("POST", "/sign-in"), ("POST", "/join")}
    with user.app.extensions["store"].read() as db:
        games, rounds = schema.games.c, schema.rounds.c
        stored = sa.select(sa.func.count()).where(rounds.game_id == games.id).scalar_subquery()
        assert not db.scalars(sa.select(games.id).where(stored != games.played + 1)).all()


LINES = ready_text("full").splitlines()
SETTINGS = [number for number, line in enumerate(LINES) if re.match(r"\w+ = ", line)]
VALUES = [
    "nan",
    "-1",
    "true",
    "[]",
    "[[1]]",
    "{}",
    "2027-01-01",
    '""',
    '"\\u0000"',
    "1e400",
    "9" * 5000,
]


@given(st.sampled_from(SETTINGS), st.sampled_from(VALUES) | st.text(max_size=20))
def test_a_damaged_lesson_is_read_or_refused_with_its_place(number, value):
    lines = [*LINES[:number], f"{LINES[number].split()[0]} = {value}", *LINES[number + 1 :]]
    try:
        assert read_lesson("\n".join(lines)).steps
    except Refusal as refusal:
        assert str(refusal).startswith(("Step", "At the top", "A number in the file is too long"))
