"""An assignment and its students on Flask's test client, and a script that solves every game."""

import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from game.boards import board_of
from game.boards.abilities import Attackable
from game.records import Move
from game.referee import Referee
from game.solver import has_par, solve
from tests.classroom import field, rows_of
from tests.forms import submit
from tests.support import HTMX, Visitor
from webapp.courses import deadlines, first_lecture
from webapp.courses.tasks import READY
from webapp.storage import games
from webapp.storage.homework import SHEETS
from webapp.storage.people import with_code
from webapp.web import submissions

PARTS = {part.slug: part for task in READY for part in task.parts}
# The advice, then the outcome.
COUNTEREXAMPLES = {
    "iterated-majority": [((1, 0), 1), ((1, 0), 0), ((1, 0), 1)],
    "weighted-majority": [((1, 1, 0, 0), 1), ((1, 0, 0, 1), 1), ((1, 0, 0, 0), 1)],
}


def winning_move(setup, position, history):
    if has_par(setup):
        return solve(setup, position, history).move
    if setup.peek:
        return Move(costs=tuple(float(road == position.peeked) for road in range(setup.experts)))
    if setup.learner == "doubling":
        return Move(costs=(1.0, 0.0))
    if not setup.claim:
        board = board_of(setup)
        return board.attack(position) if isinstance(board, Attackable) else Move(0)
    advice, label = COUNTEREXAMPLES[setup.learner][position.played]
    return Move(advice=advice, label=label)


def played_out(setup, seed, choose=winning_move):
    """The final position of a game without a server."""
    referee, chance, history = Referee(setup), np.random.default_rng(seed), []
    position = referee.begin(chance)
    while not position.over:
        latest, position = referee.play(position, choose(setup, position, history), chance, history)
        history.append(latest)
    return position


def blind_attack(setup, position, history):
    """The best that the odds suggest, with no use made of the draw."""
    return board_of(setup).attack(replace(position, peeked=None))


def next_move(store, address):
    """A winning move in the game at this address, or None if it is over."""
    with store.read() as db:
        game = games.by_id(db, address.rpartition("/")[2])
        position = games.position_at(db, game, game.played)
        history = games.rounds_of(db, game)
    return None if game.over else winning_move(game.setup, position, history)


def good_epsilon(rounds):
    return f"{3 / rounds**0.5:.2g}"


def try_epsilon(visitor, address, epsilon):
    """Types a value on the page of the exercise that this address leads to."""
    page = visitor.get(address, follow_redirects=True)
    action, turn = re.search(
        r'action="(\S+/moves)".*?"turn" value="(\d+)', page.text, re.S
    ).groups()
    return visitor.post(action, HTMX, turn=turn, box0=epsilon)


def turn_dial(visitor, epsilon):
    return try_epsilon(visitor, visitor.post("/learn/tune").location, epsilon)


def stop_clock(monkeypatch, moment):
    """For deadlines and for the arrival of requests. Cookies keep the real time."""
    for module in (deadlines, submissions):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: moment))


def ones(bits):
    return [index for index, bit in enumerate(bits or ()) if bit]


def fields_of(move):
    given = {"label": move.label, "choice": move.choice, "point": move.point}
    picked = {name: value for name, value in given.items() if value is not None}
    return {"up": ones(move.advice), "jam": ones(move.costs), "extra": list(move.extra), **picked}


class Homework:
    """An assignment that is set with the short form, from its instructor's side."""

    def __init__(self, teacher, **settings):
        self.teacher, self.app = teacher, teacher.app
        self.form = {"title": "Week 3", "asks_for": "Your ID", "hints": "on"} | settings
        self.form = {name: value for name, value in self.form.items() if value is not None}
        response = teacher.post(
            "/teach/homework/new",
            **{"task": [task.slug for task in first_lecture.TASKS]} | self.form,
        )
        self.page = response.location
        self.code = self.page.rpartition("/")[2]
        self.link, self.course = f"/homework/{self.code}", self.page.partition("/assignments")[0]

    def change(self, **settings):
        return submit(self.teacher, self.page, **settings)

    def gradebook(self):
        rows = rows_of(self.teacher.get(f"{self.page}/gradebook.csv"))
        by_name = {row["student"]: row for row in rows}
        assert len(by_name) == len(rows)
        return by_name

    def person(self, name):
        """The address of the page of the first student who is found by this name."""
        listing = self.teacher.get(f"{self.course}/students", query_string={"name": name}).text
        return re.search(r'href="([^"]+/students/[^"]+)"', listing)[1]

    def person_of(self, pupil):
        return f"{self.course}/students/{pupil.student.member}"

    def sheet(self, name):
        return self.person(name).replace(self.course, self.page)

    def sheet_of(self, pupil):
        return f"{self.page}/students/{pupil.student.member}"

    def extend(self, sheet, until):
        return submit(self.teacher, sheet, f"{sheet}/extension", until=until)

    def reset(self, person):
        return self.teacher.post(f"{person.replace('/students/', '/people/')}/reset")

    def merge(self, kept, other):
        return self.teacher.post(f"{self.person_of(kept)}/merge/{other.student.member}")

    def admit(self, name, **fields):
        pupil = Pupil(self)
        assert pupil.post(self.link, name=name, **fields).status_code == 303
        return pupil


class Pupil(Visitor):
    def __init__(self, homework):
        super().__init__(homework.app)
        self.link, self.store = homework.link, homework.app.extensions["store"]

    @property
    def personal_code(self):
        return re.search(r'<b class="personal-code">([^<]+)', self.get(self.link).text)[1]

    def open(self, part, **fields):
        """Starts or resumes a game, and returns the address that takes its moves."""
        response = self.post(f"{self.link}/parts/{part}/play", **fields)
        assert response.status_code == 303
        return response.location.removeprefix(self.link)

    def send(self, game, round, move):
        return self.move(game, round, **fields_of(move))

    def solve(self, part):
        game = self.open(part)
        number = int(re.search(r'data-played="(\d+)"', self.get(game, headers=HTMX).text)[1])
        while move := next_move(self.store, game):
            number += 1
            self.last = self.send(game, number, move)
            assert self.last.status_code == 200, (part, move)
        return game

    def try_epsilon(self, part, epsilon):
        return try_epsilon(self, self.open(part), epsilon)

    @property
    def student(self):
        code, personal = self.link.rpartition("/")[2], self.personal_code.replace(" ", "")
        with self.store.read() as db:
            return SHEETS.first(db, assignment=code, member=with_code(db, personal).id)

    def variant(self, part):
        return PARTS[part].variant_for(self.student.lot)

    def find_epsilon(self, part):
        response = self.try_epsilon(part, good_epsilon(PARTS[part].rounds(self.student.lot)))
        assert 'id="solved"' in response.text

    def answer(self, task, text, headers=HTMX, **fields):
        return self.post(f"{self.link}/tasks/{task}/answer", headers, answer=text, **fields)

    def writing_page(self, task, sender):
        """What a task's page, opened now, sends with each copy of its answer."""
        page = self.get(f"{self.link}/tasks/{task}").text
        return {"sender": sender, **{name: field(page, name) for name in ("sheet", "basis")}}
