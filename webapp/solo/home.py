"""The home page, each level's settings, and starting a game."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from game import Refusal
from game.levels import LEVELS, LIMITS, SHELVES, Shelf
from webapp.path import progress
from webapp.path.chapters import FIRST
from webapp.play.cast import experts_title
from webapp.play.narration import symbols
from webapp.play.scoring import is_starred, stars_of
from webapp.play.settings import level_called, settings_in
from webapp.play.venues import Rerun
from webapp.security import current_player
from webapp.solo import tuning
from webapp.solo.games import start_game
from webapp.storage import games, store

blueprint = Blueprint("home", __name__)
blueprint.register_blueprint(tuning.blueprint)
# For the ledger and the settings, wherever they are drawn.
blueprint.add_app_template_global(experts_title)
blueprint.add_app_template_global(symbols)


def best_stars(player: str) -> dict[str, int]:
    """The most stars earned on each starred level. Easier settings do not count."""
    starred = {slug: level.setup for slug, level in LEVELS.items() if is_starred(level.setup)}
    best = dict.fromkeys(starred, 0)
    with store().read() as db:
        for game in games.results(db, player, starred, but_not_in=Rerun.name):
            if starred[game.level] == game.setup:
                best[game.level] = max(best[game.level], stars_of(game) or 0)
    return best


def latest_shelf(player: str) -> Shelf:
    """Where the player left off, or else the first. It is the one shelf that starts open."""
    with store().read() as db:
        played = {game.level for game in games.matching(db, player=player, venue="solo", limit=1)}
    holding = (shelf for shelf in SHELVES if any(level.slug in played for level in shelf.levels))
    return next(holding, SHELVES[0])


@blueprint.get("/")
def index() -> str:
    player = current_player()
    return render_template(
        "solo/home.html",
        shelves=SHELVES,
        open_shelf=latest_shelf(player),
        stars=best_stars(player),
        first=FIRST,
        resume=progress.resume(),
    )


@blueprint.get("/levels/<slug>")
def settings(slug: str, complaint: str | None = None) -> str:
    current_player()
    return render_template(
        "solo/settings.html", level=level_called(slug), limits=LIMITS, complaint=complaint
    )


@blueprint.post("/levels/<slug>")
def start(slug: str) -> ResponseReturnValue:
    try:
        level = level_called(slug)
        setup = level.customised(**settings_in(request.form, level.settings))
    except Refusal as refusal:
        return settings(slug, str(refusal)), 422
    return start_game(slug, setup)
