"""The board on which a student breaks a false line. Its game is an ordinary one, with a claim."""

from dataclasses import replace

from flask import abort, url_for
from sqlalchemy import Connection

from game import Refusal
from game.claims import verdict_on
from webapp.exercises import work
from webapp.exercises.lines import OfLines, ProofLine, Refuting
from webapp.exercises.problem import problem_in
from webapp.play import actions
from webapp.play.venues import Venue, Work, venue_of
from webapp.storage import attempts, games
from webapp.storage.attempts import Attempt
from webapp.storage.games import COUNTEREXAMPLE, Game
from webapp.web.submissions import Arrival


def line_to_refute(attempt: Attempt) -> ProofLine | None:
    """The line to break now, which must be one that the student has been told is false."""
    if attempt.over:
        return None
    question, last = work.question_in(attempt), attempt.answers[-1:]
    if isinstance(question, Refuting):
        return question.line
    if isinstance(question, OfLines) and last and last[0].line is not None:
        line = question.lines[last[0].line]
        return line if line.false and line.claim else None
    return None


def open_board(db: Connection, attempt: Attempt, game_id: str) -> Attempt:
    """A write job: begin a game in which to break the line. The same id twice begins one."""
    line, puzzle = line_to_refute(attempt), problem_in(attempt.problem).puzzle
    if line is None or puzzle is None:
        raise Refusal("There is no false line to break just now.")
    setup = replace(puzzle.setup, claim=puzzle.claim_of(line))
    actions.begin(
        db, Game(attempt.player, puzzle.level, setup, COUNTEREXAMPLE, attempt.id, id=game_id)
    )
    attempt = attempt._replace(game_id=game_id)
    attempts.save(db, attempt)
    return attempt


def address_of(db: Connection, attempt: Attempt) -> str:
    own_page = url_for("exercises.show", attempt_id=attempt.id)
    return venue_of(attempt).address(db, attempt) or own_page


def attempt_on(db: Connection, game: Work) -> Attempt:
    return attempts.by_id(db, game.venue_id) or abort(404, "This exercise has been deleted.")


def is_refutation(db: Connection, game: Game) -> bool:
    claim, moment = game.setup.claim, games.position_at(db, game, game.played).quantities
    return bool(claim and moment and verdict_on(claim, moment) is False)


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
        if ended and not attempt.over and is_refutation(db, ended):
            question = work.question_in(attempt)
            if isinstance(question, Refuting):
                work.record(db, attempt._replace(game_id=game.id), question.refuted(), arrived)

    def allows_undo(self, game: Game) -> bool:
        return not game.over

    def allows_hints(self, db: Connection, game: Work) -> bool:
        attempt = attempt_on(db, game)
        return venue_of(attempt).allows_hints(db, attempt)

    def allows_study(self, db: Connection, game: Game) -> bool:
        return False

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        return {"attempt": game.venue_id, "broken": game.over and is_refutation(db, game)}

    def address(self, db: Connection, game: Work) -> str:
        return address_of(db, attempt_on(db, game))
