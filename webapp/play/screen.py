"""All that the play screen needs: the seat's view, and what its owner may do next."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import Connection

from game.boards import BOARDS
from game.levels import LEVELS
from game.proof import has_proof
from game.records import Move
from game.solver import has_par
from game.solver.luck import has_luck_review
from game.solver.onward import can_carry_on
from webapp.boards import presenter_of
from webapp.play.actions import Judged
from webapp.play.hints import Hint, has_hints
from webapp.play.scoring import is_starred, stars_of
from webapp.play.solving import Par, par_of
from webapp.play.venues import Venue, venue_of
from webapp.play.view import RECENT_ROUNDS, SeatView, view_of, whole_view
from webapp.storage.games import Game, progress_at
from webapp.web.pages import is_brief

FOLLOWING = dict(pairwise(LEVELS))


class AgainstPar(NamedTuple):
    par: Par
    starred: bool
    stars: int | None
    hints: int


class Screen(NamedTuple):
    view: SeatView
    game_id: str
    undos: int
    can_undo: bool
    replay: str | None
    rules: Venue
    venue: dict[str, object]
    complaint: str | None
    standing: AgainstPar | None
    can_hint: bool
    hint: Hint | None
    studies: dict[str, bool]  # whether this game has each page about it
    can_watch: bool  # a perfect game
    next_level: str | None


def screen_of(
    db: Connection,
    game: Game,
    draft: Move | None = None,
    complaint: str | None = None,
    hint: Hint | None = None,
    brief: SeatView | None = None,
) -> Screen:
    venue, draft = venue_of(game), hint.move if hint else draft
    open_to_study = game.over and venue.allows_study(db, game)
    opens_briefly = not game.played and is_brief()
    view = brief or view_of(
        db, game, draft=draft, explained=venue.explains(db, game), brief=opens_briefly
    )
    return Screen(
        view,
        game.id,
        game.undos,
        venue.allows_undo(game),
        game.replay if open_to_study else None,
        venue,
        {} if view.brief else venue.details(db, game),
        complaint,
        standing_of(game),
        has_hints(game.setup) and not game.over and venue.allows_hints(db, game),
        hint,
        studies_of(game, view.explained) if open_to_study else {},
        may_watch_perfect_game(game),
        FOLLOWING.get(game.level),
    )


def brief_screen(db: Connection, judged: Judged) -> Screen:
    """The game once these rounds are stored, with no sidebar or earlier rounds. It is not over."""
    game = replace(judged.game, **progress_at(judged.position))
    history = [latest for latest, _ in judged.played[::-1][:RECENT_ROUNDS]]
    view = whole_view(game, presenter_of(judged.referee), judged.position, history)
    return screen_of(db, game, brief=view)


def standing_of(game: Game) -> AgainstPar | None:
    par = par_of(game.setup)
    return par and AgainstPar(par, is_starred(game.setup), stars_of(game), game.hints)


def may_watch_perfect_game(game: Game) -> bool:
    """Whether the game ended short of par, in a venue that gives the answer away."""
    if not (game.over and venue_of(game).retry_address(game)) or game.setup.endless:
        return False
    stars = stars_of(replace(game, hints=0))
    return stars is not None and stars < 3


def studies_of(game: Game, explained: bool) -> dict[str, bool]:
    return {
        "review": has_par(game.setup) or has_luck_review(game.setup),
        "proof": explained and has_proof(game.setup),
        "fast-forward": explained and can_carry_on(game.setup, game.played),
        "against": BOARDS[game.setup.board].has_regret,
    }
