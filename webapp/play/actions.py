"""Starting a game, moving and undoing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from flask import abort
from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from game.records import Move, Position, Round
from game.referee import Referee
from webapp.boards.forms import Count
from webapp.people.browser import current_device
from webapp.play.dealing import excerpt_for
from webapp.play.venues import venue_of
from webapp.storage import games, snapshots
from webapp.storage.errors import Stale
from webapp.storage.games import Game
from webapp.storage.rows import On
from webapp.web import quotas
from webapp.web.database import store
from webapp.web.pages import go_to
from webapp.web.submissions import Arrival

MAX_GAMES = 5000  # for each browser

NOT_YOURS = "This browser has no such game. To share a finished one, use its replay link."
chance = np.random.default_rng()


class NamedPosition(BaseModel):
    """Names one position of a game: an undo reopens a round, but under a new count."""

    round: Count
    undos: Count | None = None


def referee_of(game: Game) -> Referee:
    return Referee(game.setup, game.seed, game.recording)


def own_game(db: Connection, game_id: str) -> Game:
    """This browser's game. Somebody else's solo game looks just like one that does not exist."""
    own = games.by_id(db, game_id, player=On(current_device()))
    if own is None:
        game = games.by_id(db, game_id) or abort(404, NOT_YOURS)
        abort(go_to(venue_of(game).entrance(db, game) or abort(404, NOT_YOURS), 404))
    return own


def begin(db: Connection, game: Game, like: Game | None = None) -> Game:
    """A write job: store a new game, once, on the seed and rows of the one that it is `like`."""
    if begun := games.by_id(db, game.id):
        return begun
    if games.count(db, player=game.player) >= MAX_GAMES:
        raise Refusal(f"One browser can keep {MAX_GAMES:,} games. Delete some from Your games.")
    game, dealt = replace(game, seed=(like or game).seed), None
    if game.setup.source:
        dealt = (like and snapshots.excerpt_of(db, game_id=like.id)) or excerpt_for(db, game)
        game = games.with_recording(db, game, dealt)
    games.insert(db, game, referee_of(game).begin(chance), dealt)
    return game


def branch(source: Game, last: int, fresh: Game) -> Game:
    """Begin `fresh` as a copy of a finished game's first rounds. That game stays as it is."""
    quotas.charge_upload(quotas.size_of_rounds(source.setup, last))

    def commit(db: Connection) -> Game:
        begun = games.by_id(db, fresh.id)
        return begun or games.copy_opening(db, source, begin(db, fresh, like=source), last)

    return store().write(commit)


class Judged(NamedTuple):
    """Moves that have been played out, but are not stored yet."""

    game: Game  # before them
    referee: Referee
    played: list[tuple[Round, Position]]
    position: Position  # after them
    sent: tuple[NamedPosition, Sequence[Move], Arrival]

    def commit(self, db: Connection) -> None:
        """A write job: store these rounds, if there are any and the venue admits them."""
        venue, arrived = venue_of(self.game), self.sent[-1]
        if self.played:
            venue.admit(db, self.game, arrived)
            games.append(db, self.game, *self.played)
            if self.position.over:
                venue.finished(db, self.game, arrived)

    def store(self) -> bool:
        """Store the rounds, and return whether they went in before any copy of their request."""
        with suppress(Stale):
            store().write(self.commit)
            return True
        store().write(self.judge_again)
        return False

    def judge_again(self, db: Connection) -> None:
        game = games.by_id(db, self.game.id) or abort(404, "That game has been deleted.")
        judged(db, game, *self.sent).commit(db)


def judged(
    db: Connection, game: Game, moment: NamedPosition, moves: Sequence[Move], arrived: Arrival
) -> Judged:
    """Judge a move, or a burst of taps. If `game` is out of date, storing them will fail.

    A browser resends a request whose answer was lost, so moves that are stored already are passed
    over. Taps that come after the last round are let go.
    """
    referee, played = referee_of(game), list[tuple[Round, Position]]()
    last = min(moment.round + len(moves) - 1, game.played)
    stored = games.rounds_of(db, game, moment.round, last)
    is_copy = stored and all(map(partial(is_made_by, referee), stored, moves))
    if moment.round < 1 or moment.undos not in (None, game.undos) or not is_copy:
        check_current(game, moment)
    position = games.position_at(db, game, game.played)
    for each in moves[len(stored) :]:
        if position.over and (stored or played):
            break
        history = games.History(db, game, [latest for latest, _ in played])
        latest, position = referee.play(position, each, chance, history)
        played.append((latest, position))
    return Judged(game, referee, played, position, (moment, moves, arrived))


def is_made_by(referee: Referee, played: Round, move: Move) -> bool:
    board = referee.board
    made = Move(played.choice) if board.seat == "learner" else board.move_in(played)
    supplied = vars(replace(made, advice=None) if referee.script else made)
    return all(value in (None, getattr(move, name)) for name, value in supplied.items())


def undo(db: Connection, game: Game, arrived: Arrival) -> None:
    """A write job: take back the latest round."""
    venue_of(game).admit(db, game, arrived)
    current_position(db, game)
    games.take_back(db, game, games.position_at(db, game, game.played - 1))


def check_current(game: Game, moment: NamedPosition) -> None:
    if moment.round != game.played + 1 or moment.undos not in (None, game.undos):
        raise Stale(games.MOVED_ON)


def current_position(db: Connection, game: Game) -> Position:
    """The position of a game that was read earlier, unless another tab has changed it since."""
    if games.by_id(db, game.id) != game:
        raise Stale(games.MOVED_ON)
    return games.position_at(db, game, game.played)
