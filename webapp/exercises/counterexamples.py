"""The board on which a student breaks a false line or attacks a rule, in an ordinary game."""

from dataclasses import replace

from flask import url_for
from sqlalchemy import Connection

from game import Refusal
from game.boards.level import WM
from game.records import Setup
from webapp.exercises import work
from webapp.exercises.lines import OfLines, Refuting
from webapp.exercises.problem import problem_in
from webapp.exercises.questions import OnBoard, Question
from webapp.exercises.theorist.attack import Attacking
from webapp.play import actions
from webapp.play.venues import Venue, Work, venue_of
from webapp.storage import attempts, games
from webapp.storage.attempts import Attempt
from webapp.storage.games import Game
from webapp.storage.schema import COUNTEREXAMPLE
from webapp.web.submissions import Arrival


def board_to_play(attempt: Attempt) -> tuple[str, Setup] | None:
    """The level and the rules of the board that the student may open now.

    That is an attack's own, or one for breaking a line that they have been told is false.
    """
    if attempt.over:
        return None
    question, last, line = work.question_in(attempt), attempt.answers[-1:], None
    if isinstance(question, Attacking):
        return WM, question.setup
    if isinstance(question, Refuting):
        line = question.line
    elif isinstance(question, OfLines) and last and last[0].line is not None:
        line = question.lines[last[0].line]
    if line and line.false and line.claim and (puzzle := problem_in(attempt.problem).puzzle):
        return puzzle.level, replace(puzzle.setup, claim=puzzle.claim_of(line))
    return None


def open_board(db: Connection, attempt: Attempt, game_id: str) -> None:
    """A write job: begin a game on the attempt's board. The same id twice begins one."""
    if not (board := board_to_play(attempt)):
        raise Refusal("There is no board to play on just now.")
    actions.begin(db, Game(attempt.player, *board, COUNTEREXAMPLE, attempt.id, id=game_id))
    attempts.save(db, attempt._replace(game_id=game_id))


def address_of(db: Connection, attempt: Attempt) -> str:
    own_page = url_for("exercises.show", attempt_id=attempt.id)
    return venue_of(attempt).address(db, attempt) or own_page


def attempt_on(db: Connection, game: Work) -> Attempt:
    return attempts.ATTEMPTS.one(db, "This exercise has been deleted.", id=game.venue_id)


def has_won(db: Connection, game: Game, question: Question) -> bool:
    last = games.position_at(db, game, game.played)
    return isinstance(question, OnBoard) and question.is_won(game.setup, last)


class Counterexample(Venue):
    """The venue of a game that is played to break a line. Its `venue_id` is the attempt."""

    name = COUNTEREXAMPLE
    label = "a counterexample"
    template = "exercises/venue.html"

    def entrance(self, db: Connection, game: Work) -> str | None:
        attempt = attempt_on(db, game)
        return venue_of(attempt).entrance(db, attempt)

    def admit(self, db: Connection, game: Work, arrived: Arrival) -> None:
        attempt = attempt_on(db, game)
        venue_of(attempt).admit(db, attempt, arrived)

    def finished(self, db: Connection, game: Work, arrived: Arrival) -> None:
        # Any board of the attempt counts, even if another device has opened a newer one.
        attempt, ended = attempt_on(db, game), games.by_id(db, game.id)
        question = None if attempt.over else work.question_in(attempt)
        if ended and isinstance(question, OnBoard) and has_won(db, ended, question):
            work.record(db, attempt._replace(game_id=game.id), question.won(), arrived)

    def allows_undo(self, game: Game) -> bool:
        return not game.over

    def allows_hints(self, db: Connection, game: Work) -> bool:
        attempt = attempt_on(db, game)
        # An attack's hints are the moves themselves.
        is_graded_attack = attempt.checks and isinstance(game, Game) and game.setup.endless
        return venue_of(attempt).allows_hints(db, attempt) and not is_graded_attack

    def allows_study(self, db: Connection, game: Game) -> bool:
        return False

    def explains(self, db: Connection, game: Game) -> bool:
        # A changed rule's guarantee is what the student will be asked for next.
        return not game.setup.endless

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        questions = problem_in(attempt_on(db, game).problem).questions if game.over else []
        return {"attempt": game.venue_id, "won": any(has_won(db, game, e) for e in questions)}

    def address(self, db: Connection, game: Work) -> str:
        return address_of(db, attempt_on(db, game))
