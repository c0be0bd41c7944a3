"""What the pages about a finished game share."""

from typing import Any

from flask import abort, url_for
from sqlalchemy import Connection

from game.levels import LEVELS, level_of
from webapp.boards import presenter_for
from webapp.boards.cast import STRANGER, YOU, Player
from webapp.identity.browser import current_player
from webapp.play.venues import venue_of
from webapp.storage import games
from webapp.storage.games import Game


def finished_game(db: Connection, token: str) -> Game:
    found = games.matching(db, replay=token, over=True)
    game = found[0] if found else abort(404, "There is no finished game at this link.")
    if not venue_of(game).allows_study(db, game):
        abort(403, "This game cannot be studied yet: others may still be playing it.")
    return game


def player_of(game: Game) -> Player:
    return YOU if game.player == current_player() else STRANGER


def frame(game: Game) -> dict[str, Any]:
    """What every such page needs. Only its player may learn a game's own address."""
    player, shelved = player_of(game), game.level in LEVELS
    return {
        "level": level_of(game.level, game.setup),
        "level_address": url_for("solo.settings", slug=game.level) if shelved else None,
        "token": game.replay,
        "player": player,
        "own_game": game.id if player is YOU else None,
        "noun": presenter_for(game.setup).noun,
    }
