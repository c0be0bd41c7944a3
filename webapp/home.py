"""The front page, which leads to the guided path and to every level."""

from flask import Blueprint, render_template

from game.levels import LEVELS, SHELVES, Shelf
from webapp.people.browser import current_device
from webapp.play.scoring import is_starred, stars_of
from webapp.play.venues import Rerun
from webapp.storage import games
from webapp.storage.rows import On
from webapp.study.story import progress
from webapp.study.story.chapters import FIRST
from webapp.web.database import store
from webapp.web.lanes import in_lane

blueprint = Blueprint("home", __name__)


def best_stars(player: str) -> dict[str, int]:
    """The most stars earned on each starred level. Easier settings do not count."""
    starred = {slug: level.setup for slug, level in LEVELS.items() if is_starred(level.setup)}
    best = dict.fromkeys(starred, 0)
    for game in store().fetch(games.results, player, starred, but_not_in=Rerun.name):
        if starred[game.level] == game.setup:
            best[game.level] = max(best[game.level], stars_of(game) or 0)
    return best


def latest_shelf(player: str) -> Shelf:
    """The shelf to show open: that of the player's latest game, or else the first."""
    latest = store().fetch(games.matching, player=On(player), venue="solo", limit=1)
    played = {game.level for game in latest}
    holding = (shelf for shelf in SHELVES if any(level.slug in played for level in shelf.levels))
    return next(holding, SHELVES[0])


@blueprint.get("/")
@in_lane("study")
def index() -> str:
    player = current_device()
    return render_template(
        "home.html",
        shelves=SHELVES,
        levels=LEVELS,
        open_shelf=latest_shelf(player),
        earned=best_stars(player),
        first=FIRST,
        resume=progress.resume(),
    )
