"""A student at a puzzle or a drill on Flask's test client, with a view of the right answers."""

import re
from dataclasses import replace
from functools import cache

from game import solver
from game.boards import board_of
from game.claims import verdict_on
from game.moments import moments_of
from game.trials import trial_games
from tests.classroom import field
from tests.homework import fields_of
from tests.support import HTMX
from webapp.exercises import work
from webapp.exercises.instances import TRIALS
from webapp.exercises.problem import problem_in
from webapp.exercises.theorist.conjecture import search_for
from webapp.storage import attempts, games
from webapp.storage.keys import new_token


@cache
def counterexample(setup):
    """The moves of the first that bots find, for a set-up with a claim."""
    claim = setup.claim
    for rounds in trial_games(replace(setup, claim=None), TRIALS):
        verdicts = [verdict_on(claim, each) for each in moments_of(setup, rounds, claim.planned)]
        if False in verdicts[1:]:
            return [board_of(setup).move_in(each) for each in rounds[: verdicts.index(False, 1)]]
    raise AssertionError(f"nothing broke {claim.formula}")


def address_in(page):
    return re.search(r'action="(/exercises/[\w-]+)/', page)[1]


class Work:
    def __init__(self, visitor, address):
        self.visitor, self.address = visitor, address
        self.store = visitor.client.application.extensions["store"]

    @classmethod
    def on(cls, visitor, slug, **fields):
        return cls(visitor, visitor.post(f"/practice/{slug}", **fields).location)

    @classmethod
    def in_class(cls, student):
        activity = field(student.screen, "activity")
        opened = student.post(f"{student.room}/work", HTMX, activity=activity)
        return cls(student, address_in(opened.text))

    @property
    def attempt(self):
        return self.store.fetch(attempts.by_id, self.address.rpartition("/")[2])

    @property
    def question(self):
        return work.question_in(self.attempt)

    @property
    def page(self):
        return self.visitor.get(self.address, headers=HTMX).text

    def answer(self, given=(), **fields):
        fields = {"turn": self.attempt.answered, "given": list(given)} | fields
        if self.attempt.exercise.startswith("conjecture-"):
            search_for(problem_in(self.attempt.problem).questions[0].setup).result()
        return self.visitor.post(f"{self.address}/moves", HTMX, **fields)

    def attack(self, moves=None):
        """Opens the board, and plays these moves, or else the best ones."""
        self.visitor.post(f"{self.address}/board", HTMX, once=new_token())
        game = self.store.fetch(games.by_id, self.attempt.game_id)
        while not game.over and moves != []:
            position = self.store.fetch(games.position_at, game, game.played)
            move = moves.pop(0) if moves else solver.solve(game.setup, position).move
            reply = self.visitor.move(f"/games/{game.id}", game.played + 1, **fields_of(move))
            game = self.store.fetch(games.by_id, game.id)
        return reply

    def refute(self, game_id=None):
        game = self.store.fetch(games.by_id, game_id or self.attempt.game_id)
        for number, move in enumerate(counterexample(game.setup), 1):
            reply = self.visitor.move(f"/games/{game.id}", number, **fields_of(move))
        return reply

    def close_board(self):
        return self.visitor.post(f"{self.address}/board", HTMX, close=1)

    def solve_one(self):
        if self.question.kind == "refuting":
            assert "You broke it" in self.refute().text
            self.close_board()
        elif self.question.kind == "attacking":
            assert "Go on" in self.attack().text
            self.close_board()
        else:
            assert self.answer(self.question.key()).status_code == 200

    def solve(self):
        while not self.attempt.over:
            self.solve_one()
        return self
