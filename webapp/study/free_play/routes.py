"""Playing alone: a level's settings, starting a game, and the list of one's own games."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from game import Refusal
from game.boards.level import RWM
from game.levels import TABLE, level_of
from webapp.people.browser import current_device
from webapp.play import actions
from webapp.play.routes import start_game
from webapp.play.scoring import score_of, stars_of
from webapp.play.settings import level_called, settings_in
from webapp.play.venues import venue_of
from webapp.storage import games
from webapp.storage.rows import On
from webapp.web.database import store
from webapp.web.lanes import in_lane
from webapp.web.pages import PAGE, page_asked_for, see_other
from webapp.web.size_limit import always, saves
from webapp.web.views import complains_on

blueprint = Blueprint("solo", __name__)
in_lane("study")(blueprint)


@blueprint.get("/levels/<slug>")
def settings(slug: str) -> str:
    current_device()
    return render_template("study/free_play/settings.html", level=level_called(slug))


@blueprint.post("/levels/<slug>")
@complains_on(settings)
def start(slug: str) -> ResponseReturnValue:
    level = level_called(slug)
    return start_game(slug, level.customised(**settings_in(request.form, level.settings)))


@blueprint.get("/epsilon")
def epsilon() -> ResponseReturnValue:
    """Redirect an address of version 0.5 and earlier to the lab, which draws the same sweep."""
    traffic, rounds = request.args.get("sequence", "two-phase"), request.args.get("rounds", 1000)
    return see_other("lab.index", view="sweep", source=traffic, rounds=rounds, learner=RWM)


@blueprint.get("/games")
def your_games() -> str:
    page = page_asked_for()
    found = store().fetch(
        games.matching, player=On(current_device()), limit=PAGE + 1, offset=PAGE * (page - 1)
    )
    listed = [
        (g, level_of(g.level, g.setup), venue_of(g), g.over and score_of(g), stars_of(g))
        for g in found[:PAGE]
    ]
    return render_template(
        "study/free_play/games.html", games=listed, page=page, more=len(found) > PAGE
    )


@blueprint.post("/games/<game_id>/again")
def again(game_id: str) -> ResponseReturnValue:
    """Start a new game alone, with the same settings and a new seed."""
    old = store().fetch(actions.own_game, game_id)
    if old.level == TABLE and old.venue != "solo":  # its other rows may be a room's future
        raise Refusal("These rows were given to a room. Its replay lets you play them again.")
    return start_game(old.level, old.setup)


@blueprint.post("/games/<game_id>/delete")
@in_lane("others")  # erasing waits for the disk
@saves(always)
def delete(game_id: str) -> ResponseReturnValue:
    game = store().fetch(actions.own_game, game_id)
    if not venue_of(game).deletable:
        raise Refusal("Only games that you played on your own can be deleted here.")
    store().erase(games.GAMES.delete, id=game.id)
    return see_other(".your_games")
