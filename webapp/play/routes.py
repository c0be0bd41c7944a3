"""A game's own page and its moves, wherever it is played."""

import time
from functools import partial
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from sqlalchemy import Connection

from game import Refusal
from game.records import Move, Setup
from game.solver.solutions import perfect_game
from webapp.boards import presenter_for, presenter_of
from webapp.play import actions, hints
from webapp.play.actions import NamedPosition
from webapp.play.screen import Screen, brief_screen, may_watch_perfect_game, screen_of, standing_of
from webapp.play.solving import solved
from webapp.play.venues import FreePlay, venue_of
from webapp.play.view import in_fog, veiled, view_of, whole_view
from webapp.storage import games
from webapp.storage.batched_tasks import take_turns
from webapp.storage.errors import Stale
from webapp.storage.games import Game
from webapp.storage.space import VISITORS_VENUES
from webapp.web import quotas
from webapp.web.caller import current_person
from webapp.web.database import store
from webapp.web.differences import as_difference
from webapp.web.lanes import in_lane
from webapp.web.pages import (
    PAGE,
    from_htmx,
    is_brief,
    macro,
    page_asked_for,
    page_or_block,
    round_asked_for,
    see_other,
    status_of,
)
from webapp.web.parsing import form_as
from webapp.web.size_limit import by_venue, saves
from webapp.web.submissions import arrival_time, current_arrival, submission_id

blueprint = Blueprint("games", __name__, url_prefix="/games")
saves(by_venue(games.by_id))(blueprint)


def page_of(screen: Screen) -> str:
    if from_htmx():
        return macro("play/game.html", "game")(screen)
    return render_template("play/game_page.html", screen=screen)


def game_screen(game_id: str, **shown: Any) -> str:
    with store().read() as db:
        return page_of(screen_of(db, actions.own_game(db, game_id), **shown))


def changed(game_id: str, brief: Screen | None = None) -> ResponseReturnValue:
    if not from_htmx():
        return see_other(".show")
    page = page_of(brief) if brief else game_screen(game_id)
    take_turns()
    reply = as_difference(page)
    reply.headers["Waited"] = round(1000 * (time.time() - arrival_time()))  # see outbox.js
    return reply


def refused(game_id: str, refusal: Refusal, draft: Move | None = None) -> ResponseReturnValue:
    return game_screen(game_id, draft=draft, complaint=str(refusal)), status_of(refusal)


def start_game(
    level: str, setup: Setup, venue: str = FreePlay.name, like: Game | None = None
) -> ResponseReturnValue:
    game = Game(current_person(), level, setup, venue, id=submission_id())
    quotas.charge_moves(quotas.size_of_rounds(setup, 2))
    store().write(actions.begin, game, like)
    return see_other("games.show", game_id=game.id)


@blueprint.get("/<game_id>")
@in_lane("study")
def show(game_id: str) -> ResponseReturnValue:
    with store().read() as db:
        game = actions.own_game(db, game_id)
        elsewhere = venue_of(game).address(db, game)
    return redirect(elsewhere) if elsewhere and not from_htmx() else game_screen(game_id)


@blueprint.post("/<game_id>/moves")
@in_lane("moves")
def move(game_id: str) -> ResponseReturnValue:
    moment, arrived = form_as(NamedPosition), current_arrival()
    game = store().fetch(actions.own_game, game_id)
    moves = presenter_for(game.setup).moves_in(request.form)
    take_turns()
    try:
        judged = store().fetch(actions.judged, game, moment, moves, arrived)
    except Refusal as refusal:
        return refused(game_id, refusal, None if isinstance(refusal, Stale) else moves[0])
    take_turns()
    # A copy may follow a lost answer, so its page might lack what a brief one leaves out.
    is_fresh = moment.round > game.played and not judged.position.over
    brief = store().fetch(brief_screen, judged) if is_fresh and is_brief() else None
    size = quotas.size_of_rounds(game.setup, len(moves))
    quotas.charge_moves(size, in_class=game.venue not in VISITORS_VENUES)
    try:
        return changed(game_id, brief if judged.store() else None)
    except Refusal as refusal:
        return refused(game_id, refusal)


@blueprint.post("/<game_id>/hint")
def hint(game_id: str) -> ResponseReturnValue:
    game, moment = store().fetch(actions.own_game, game_id), form_as(NamedPosition)
    try:
        return game_screen(game_id, hint=hints.hint(game, moment))
    except Refusal as refusal:
        return refused(game_id, refusal)


@blueprint.get("/<game_id>/par")
def par(game_id: str) -> ResponseReturnValue:
    """The game's par, which a page keeps asking for while a worker solves custom settings."""
    game = store().fetch(actions.own_game, game_id)
    standing = standing_of(game)
    if standing is None or standing.par.pending:
        return "", 204
    return macro("play/standing.html", "against_par")(standing, game_id, game.over)


@blueprint.get("/<game_id>/perfect")
def perfect(game_id: str) -> str:
    """A game that reaches par with the same settings, one explained move at a time."""
    game = store().fetch(actions.own_game, game_id)
    if not may_watch_perfect_game(game):
        abort(403, "The perfect attack is shown after an ungraded game that ended short of par.")
    hints.note_review(game)
    moves, rounds, positions = solved(perfect_game, game.setup, game.seed)
    at = round_asked_for(len(moves))
    draft = moves[at] if at < len(moves) else None
    presenter = presenter_of(actions.referee_of(game), draft=draft)
    explained = partial(hints.explained, game.setup)
    return page_or_block(
        "play/perfect.html",
        "frame",
        view=whole_view(game, presenter, positions[at], rounds[:at][::-1], Markup()),
        steps=list(map(explained, moves, positions, rounds, positions[1:])),
        score=presenter.score(positions[-1]),
        retry=venue_of(game).retry_address(game),
    )


@blueprint.post("/<game_id>/preview")
def preview(game_id: str) -> str:
    """Shows how the learner would answer the advice on the board. Nothing is stored."""
    with store().read() as db:
        game = actions.own_game(db, game_id)
        screen = screen_of(db, game, presenter_for(game.setup).moves_in(request.form)[0])
    if from_htmx():
        return render_template("play/preview.html", view=screen.view)
    return page_of(screen)


@blueprint.post("/<game_id>/undo")
def undo(game_id: str) -> ResponseReturnValue:
    game, moment = store().fetch(actions.own_game, game_id), form_as(NamedPosition)
    if (moment.round, moment.undos) == (game.played + 2, game.undos - 1):
        return changed(game_id)  # a copy that came first has done it
    try:
        actions.check_current(game, moment)
        if not venue_of(game).allows_undo(game):
            raise Refusal(
                "There is no undo here: you would be replaying a round that you have seen."
            )
        if not game.played:
            raise Refusal("There is nothing to undo yet.")
        if game.over:
            return see_other(".show", game_id=hints.undo_finished(game).id)
        store().write(actions.undo, game, current_arrival())
    except Refusal as refusal:
        return refused(game_id, refusal)
    return changed(game_id)


@blueprint.get("/<game_id>/history")
def history(db: Connection, game_id: str) -> str:
    game, page = actions.own_game(db, game_id), page_asked_for()
    last = game.played - PAGE * (page - 1)
    rounds = games.rounds_of(db, game, last - PAGE + 1, last)
    return render_template(
        "play/history.html",
        view=view_of(db, game),
        rounds=[veiled(each) if in_fog(game) else each for each in reversed(rounds)],
        page=page,
        more=last > PAGE,
    )
