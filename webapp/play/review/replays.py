"""A finished game, for anyone who has its link: round by round, as CSV, and replayed by others."""

from collections.abc import Iterator, Sequence
from functools import partial

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import (
    FollowTheLeader,
    RandomizedWeightedMajority,
    Refusal,
    WeightedMajority,
    make_learner,
    simulate,
)
from game.learners import LEARNERS
from game.records import outcomes_of
from webapp.boards import presenter_for
from webapp.drawing import charts
from webapp.play.review import study
from webapp.play.review.finished import finished_game, page_about, player_of
from webapp.play.routes import start_game
from webapp.play.scoring import has_fixed_rounds
from webapp.play.screen import studies_of
from webapp.play.totals import total_line
from webapp.play.venues import Rerun, venue_of
from webapp.play.view import replayed, view_of
from webapp.storage import games
from webapp.storage.games import Game
from webapp.web.database import store
from webapp.web.downloads import csv_download
from webapp.web.pages import round_asked_for

blueprint = Blueprint("replays", __name__, url_prefix="/replays")
blueprint.register_blueprint(study.blueprint)


@blueprint.get("/<token>")
def show(token: str) -> str:
    with store().read() as db:
        game = finished_game(db, token)
        explained = venue_of(game).explains(db, game)
        view = replayed(db, game, round_asked_for(game.played), player_of(db, game), explained)
    return page_about(
        game,
        "play/review/replay.html",
        "frame",
        view=view,
        last=game.played,
        studies=studies_of(game, explained),
        has_fixed_rounds=has_fixed_rounds(game.setup),
    )


@blueprint.post("/<token>/rerun")
def rerun(token: str) -> ResponseReturnValue:
    """Start a game with the same settings, seed and rows of data, for whoever has the link."""
    game = store().fetch(finished_game, token)
    return start_game(game.level, game.setup, Rerun.name, like=game)


@blueprint.get("/<token>/rounds.csv")
def download(token: str) -> Response:
    with store().read() as db:
        game = finished_game(db, token)
        return csv_download(f"{game.level}.csv", list(csv_rows(db, game)))


def csv_rows(db: Connection, game: Game) -> Iterator[Sequence[object]]:
    rounds, positions = games.rounds_of(db, game), games.positions_of(db, game)
    presenter = presenter_for(game.setup)
    names = [character.name for character in presenter.cast]
    advice = ["outcome", *(f"advice: {name}" for name in names)] if rounds[0].advice else []
    has_regret = presenter.board.has_regret
    heads = ["round", "choice", "expected_cost", "paid_cost", "learner_total"]
    heads += ["best_total", "regret"] if has_regret else []
    heads += advice + [f"cost: {name}" for name in names]
    heads += [f"amount: {name}" for name in names] if rounds[0].amounts else []
    heads += presenter.cells(rounds[0])
    heads += ["switching_total"] if game.setup.switches else []
    yield [*heads, "label"] if game.recording else heads
    for each, after in zip(rounds, positions[1:], strict=True):
        row: list[object] = [each.number, each.choice, each.expected, each.paid, after.cost]
        row += [after.best, after.regret] if has_regret else []
        row += [each.label, *each.advice] if each.advice else []
        row += [*each.costs, *(each.amounts or ()), *presenter.cells(each).values()]
        row += [after.switching] if game.setup.switches else []
        yield [*row, game.recording.label(each.number)] if game.recording else row


@blueprint.get("/<token>/against")
def against(token: str) -> str:
    """Show what another algorithm does with the same rounds."""
    with store().read() as db:
        game = finished_game(db, token)
        view, rounds = view_of(db, game), games.rounds_of(db, game)
        curve = games.curve(db, game, game.played)
    if not view.presenter.board.has_regret:
        abort(404, "No other algorithm can play this kind of game.")
    usual = RandomizedWeightedMajority.name
    if view.seat == "adversary" and isinstance(view.algorithm, RandomizedWeightedMajority):
        usual = WeightedMajority.name if outcomes_of(rounds) else FollowTheLeader.name
    name, setup = request.args.get("learner", usual), game.setup
    learner = make_learner(name, setup.epsilon, game.played, alpha=setup.alpha)
    titles = {name: kind.title for name, kind in LEARNERS.items()}
    page = partial(
        page_about, game, "play/review/against.html", "result", view=view, learners=titles
    )
    try:
        costs = [each.costs for each in rounds]
        result = simulate(learner, costs, outcomes=outcomes_of(rounds), points=game.played)
    except Refusal as refusal:
        return page(learner=learner, reason=str(refusal))
    totals = [0, *result.learner_curve.tolist()]
    lines = [
        total_line(f"Best {view.noun}", "best", [(p.number, p.best) for p in curve], view.units),
        total_line("As played", "learner", [(p.number, p.cost) for p in curve], view.units),
        total_line(
            "Challenger", "violet", [(p.number, totals[p.number]) for p in curve], view.units
        ),
    ]
    summary = f"As played: {view.total(game.cost)}. {learner.title}: {view.total(totals[-1])}."
    chart = charts.over_rounds(lines, game.played, summary)
    return page(learner=learner, reason=None, total=result.learner_cost, chart=chart)
