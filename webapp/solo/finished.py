"""What the pages about a finished game share."""

from typing import Any

from flask import abort, request, url_for
from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from game.levels import LEVELS, level_of
from webapp.parsing import parsed
from webapp.play.cast import STRANGER, YOU, Player, expert_noun
from webapp.play.venues import VENUES
from webapp.security import current_player
from webapp.storage import games
from webapp.storage.games import Game


class Scrubber(BaseModel):
    round: int | None = None


def finished_game(db: Connection, token: str) -> Game:
    found = games.matching(db, replay=token, over=True)
    game = found[0] if found else abort(404, "There is no finished game at this link.")
    if not VENUES[game.venue].allows_study(db, game):
        abort(403, "This game cannot be studied yet: others may still be playing it.")
    return game


def round_asked_for(last: int) -> int:
    """Where the page's scrubber stands. It starts at the end."""
    at = parsed(Scrubber, request.args.to_dict()).round
    if at is not None and not 0 <= at <= last:
        raise Refusal(f"Choose a round from 0 to {last:,}.")
    return last if at is None else at


def player_of(game: Game) -> Player:
    return YOU if game.player == current_player() else STRANGER


def frame(game: Game) -> dict[str, Any]:
    """What every such page needs. Only its player may learn a game's own address."""
    player, shelved = player_of(game), game.level in LEVELS
    return {
        "level": level_of(game.level, game.setup),
        "level_address": url_for("home.settings", slug=game.level) if shelved else None,
        "token": game.replay,
        "player": player,
        "own_game": game.id if player is YOU else None,
        "noun": expert_noun(game.setup),
    }
