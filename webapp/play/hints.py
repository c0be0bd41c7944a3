"""Help from the solver. It is recorded on the game, which can then earn two stars at most."""

from typing import NamedTuple

from flask import session
from sqlalchemy import Connection

from game import Refusal
from game.records import Move, Position, Round, Setup
from game.solver import has_par, solve
from webapp.boards import presenter_for
from webapp.boards.base import SolvablePresenter
from webapp.play import actions
from webapp.play.actions import NamedPosition
from webapp.play.solving import solved
from webapp.play.venues import venue_of
from webapp.storage import games
from webapp.storage.games import Game
from webapp.web.database import store
from webapp.web.submissions import current_arrival, submission_id

REVIEWS_KEPT = 10  # in the session cookie, which has little room


class Hint(NamedTuple):
    move: Move | None
    words: str


def hint(game: Game, moment: NamedPosition) -> Hint:
    actions.check_current(game, moment)
    venue, claim, arrived = venue_of(game), game.setup.claim, current_arrival()
    if not has_hints(game.setup):
        raise Refusal("This level has no par, and so no hints.")
    if not store().fetch(venue.allows_hints, game):
        raise Refusal("Hints are switched off here.")
    found = Hint(None, claim.hint) if claim else best_move(game)

    def commit(db: Connection) -> None:
        venue.admit(db, game, arrived)
        games.count_hint(db, game)

    store().write(commit)
    return found


def best_move(game: Game) -> Hint:
    with store().read() as db:
        position, history = actions.current_position(db, game), games.rounds_of(db, game)
    solution = solved(solve, game.setup, position, history)
    if not (move := solution and solution.move):
        raise Refusal("Nothing more can be forced from here.")
    played = actions.referee_of(game).play(position, move, actions.chance, history)
    return Hint(move, f"Hint: {explained(game.setup, move, position, *played)}")


def explained(setup: Setup, move: Move, before: Position, latest: Round, after: Position) -> str:
    """A best move as something to do, and then why it is good."""
    presenter = presenter_for(setup)
    assert isinstance(presenter, SolvablePresenter)
    return f"{presenter.instruction(move)}. {presenter.reason(before, latest, after)}"


def has_hints(setup: Setup) -> bool:
    return bool(setup.claim.hint) if setup.claim else has_par(setup)


def note_review(game: Game) -> None:
    """Remember that this game's own player has been shown its better moves."""
    if game.id not in (seen := session.get("reviewed", [])):
        session["reviewed"] = [game.id, *seen][:REVIEWS_KEPT]


def undo_finished(game: Game) -> Game:
    """A new game that stands before the last round. After a review, that counts as a hint."""
    hints = game.hints or int(game.id in session.get("reviewed", ()))
    place = game.venue, game.venue_id, game.entrant
    fresh = Game(game.player, game.level, game.setup, *place, id=submission_id(), hints=hints)
    return actions.branch(game, game.played - 1, fresh)


def play_on(game: Game, number: int, player: str) -> Game:
    """A new solo game that stands just before round `number` of a reviewed one.

    The review has shown the better move, so the new game starts with a hint against it.
    """
    if not has_par(game.setup):
        raise Refusal("Only a game with a par can be played on from the middle.")
    if not 1 <= number <= game.played:
        raise Refusal(f"This game has rounds 1 to {game.played}.")
    fresh = Game(player, game.level, game.setup, id=submission_id(), hints=1)
    return actions.branch(game, number - 1, fresh)
