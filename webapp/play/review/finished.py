"""What the pages about a finished game share."""

from flask import abort, render_template, url_for
from sqlalchemy import Connection

from game.levels import LEVELS, level_of
from game.records import Round
from webapp.boards import presenter_for
from webapp.boards.cast import STRANGER, YOU, PlayerWords
from webapp.people.browser import current_device
from webapp.play.venues import venue_of
from webapp.storage import games
from webapp.storage.games import Game
from webapp.storage.people import holds
from webapp.web.database import store
from webapp.web.pages import page_or_block


def finished_game(db: Connection, token: str) -> Game:
    found = games.matching(db, replay=token, over=True)
    game = found[0] if found else abort(404, "There is no finished game at this link.")
    if not venue_of(game).allows_study(db, game):
        abort(403, "This game cannot be studied yet: others may still be playing it.")
    return game


def explained_game(token: str) -> tuple[Game, list[Round]]:
    """A finished game and its rounds, for a page that states the learner's guarantee."""
    with store().read() as db:
        game = finished_game(db, token)
        if not venue_of(game).explains(db, game):
            abort(403, "This page would give away an answer, so it opens later.")
        return game, games.rounds_of(db, game)


def player_of(db: Connection, game: Game) -> PlayerWords:
    return YOU if holds(db, current_device(), game.player) else STRANGER


def page_about(game: Game, template: str, block: str | None = None, **context: object) -> str:
    """Draw a page about a game, or for htmx just its `block`.

    Only its player gets the game's id.
    """
    player, shelved = store().fetch(player_of, game), game.level in LEVELS
    context |= {
        "level": level_of(game.level, game.setup),
        "level_address": url_for("solo.settings", slug=game.level) if shelved else None,
        "player": player,
        "own_game": game.id if player is YOU else None,
        "noun": presenter_for(game.setup).noun,
        "units": presenter_for(game.setup).units,
    }
    if block:
        return page_or_block(template, block, **context)
    return render_template(template, **context)
