"""An instructor and students on Flask's test client."""

import csv
import io
import re

from tests.support import HTMX, KEY, Visitor
from webapp.rooms.lessons.reader import read_lesson


def field(page, name):
    return re.search(rf'name="{name}" value="([^"]*)"', page)[1]


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.text.removeprefix("\ufeff"))))


def in_background(app, work, code):
    with app.test_request_context():
        return work(code)


class Instructor(Visitor):
    """Signs in and opens a room."""

    def __init__(self, app):
        super().__init__(app)
        self.app = app
        self.post("/sign-in", key=KEY)
        self.room = self.post("/teach").location
        self.code = self.room.rpartition("/")[2]

    def do(self, command, **fields):
        return self.post(f"{self.room}/{command}", HTMX, **fields)

    def begin(self, kind, **fields):
        assert self.do("start", kind=kind, **fields).status_code == 200

    @property
    def step(self):
        return re.search(r'data-moment="(\d+)"', self.get(self.room, headers=HTMX).text)[1]

    def jump(self, title):
        """Go to the step of the room's lesson that has this title."""
        steps = read_lesson(self.get(f"{self.room}/lesson.toml").text).steps
        return self.press("jump", to=[cues.title for cues, _ in steps].index(title) + 1)

    def press(self, command="next", **fields):
        assert self.do(command, step=self.step, **fields).status_code == 200

    @property
    def projector(self):
        return self.get(f"{self.room}/projector", headers=HTMX).text

    def export(self, table="moves"):
        return rows_of(self.get(f"{self.room}/{table}.csv"))

    def student_ids(self):
        return re.findall(r"students/([\w-]+)/rename", self.get(f"{self.room}/roster").text)

    def admit(self, count=1):
        return [Student(self.app, self.code) for _ in range(count)]


class Student(Visitor):
    def __init__(self, app, code):
        super().__init__(app)
        self.room = self.post("/join", code=code).location

    @property
    def screen(self):
        return self.get(self.room, headers=HTMX).text

    @property
    def name(self):
        return re.search(r'id="own-name">([^<]+)', self.screen)[1]

    def pick(self, choice, screen=None):
        screen = screen or self.screen
        moment = {name: field(screen, name) for name in ("activity", "round")}
        return self.post(f"{self.room}/moves", HTMX, choice=choice, **moment)

    def own_game(self, **fields):
        """Opens this student's game in a self-paced activity, and returns its address."""
        activity = re.search(r'id="own-(?!name)([\w-]+)"', self.screen)[1]
        page = self.post(f"{self.room}/play", HTMX, activity=activity, **fields).text
        return re.search(r'action="([^"]+)/moves"', page)[1]
