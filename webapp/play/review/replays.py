"""The pages about a finished game: its replay, CSV file, challengers, review and fast-forward."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from heapq import nlargest

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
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
from game.records import Round, outcomes_of
from game.solver import has_par
from game.solver.luck import LuckReview, review_luck
from game.solver.onward import HORIZON, can_carry_on, carried_on
from game.solver.review import Review, Verdict, review
from webapp.boards import presenter_for
from webapp.boards.base import SolvablePresenter
from webapp.boards.cast import YOU, PlayerWords
from webapp.drawing import charts
from webapp.drawing.numbers import shown_sum
from webapp.play import hints, solving
from webapp.play.actions import NamedPosition
from webapp.play.review.finished import explained_game, finished_game, page_about, player_of
from webapp.play.routes import start_game
from webapp.play.scoring import has_fixed_rounds, is_starred, score_of, stars_of
from webapp.play.screen import studies_of
from webapp.play.totals import total_line, totals_chart
from webapp.play.venues import Rerun, venue_of
from webapp.play.view import replayed, view_of
from webapp.storage import games
from webapp.storage.games import Game
from webapp.web.caller import current_person
from webapp.web.database import store
from webapp.web.downloads import csv_download
from webapp.web.pages import round_asked_for, see_other
from webapp.web.parsing import form_as

blueprint = Blueprint("replays", __name__, url_prefix="/replays")
MOST_SLIPS = 20
OTHER_EPSILONS = (0.5, 0.25, 0.1, 0.03)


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
def download(db: Connection, token: str) -> Response:
    game = finished_game(db, token)
    return csv_download(f"{game.level}.csv", csv_rows(db, game))


def csv_rows(db: Connection, game: Game) -> Iterator[Sequence[object]]:
    rounds, positions = games.rounds_of(db, game), games.positions_of(db, game)
    presenter = presenter_for(game.setup)
    names = presenter.names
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
        page_about,
        game,
        "play/review/against.html",
        "result",
        view=view,
        learners=titles,
        learner=learner,
    )
    try:
        costs = [each.costs for each in rounds]
        result = simulate(learner, costs, outcomes=outcomes_of(rounds), points=game.played)
    except Refusal as refusal:
        return page(complaint=str(refusal))
    totals = [0, *result.learner_curve.tolist()]
    lines = [
        total_line(f"Best {view.noun}", "best", [(p.number, p.best) for p in curve], view.units),
        total_line("As played", "learner", [(p.number, p.cost) for p in curve], view.units),
        total_line(
            "Challenger", "violet", [(p.number, totals[p.number]) for p in curve], view.units
        ),
    ]
    chart = charts.over_rounds(lines, game.played)
    return page(total=result.learner_cost, chart=chart)


@blueprint.get("/<token>/review")
def reviewed(token: str) -> str:
    with store().read() as db:
        game = finished_game(db, token)
        rounds, positions = games.rounds_of(db, game), games.positions_of(db, game)
        player = player_of(db, game)
    setup = game.setup
    if not has_par(setup):
        luck = solving.solved(review_luck, setup, game.seed, rounds, positions)
        luck = luck or abort(404, "This kind of game has no review.")
        return page_about(game, "play/review/luck.html", luck=luck, shown=written_parts(game, luck))
    found = solving.solved(review, setup, rounds, positions)
    assert found
    if found.slips and player is YOU:
        hints.note_review(game)
    return page_about(
        game,
        "play/review/review.html",
        review=found,
        slips=slips_of(found, game, rounds),
        chart=reach_chart(found, player),
        score=score_of(game),
        earned=stars_of(game),
        starred=is_starred(setup),
        hints=game.hints,
    )


def slips_of(found: Review, game: Game, rounds: list[Round]) -> list[tuple[Verdict, str, str]]:
    """The costliest slips in the order of play, each with what was played and what was better."""
    presenter = presenter_for(game.setup)
    assert isinstance(presenter, SolvablePresenter)
    worst = nlargest(MOST_SLIPS, found.slips, key=lambda slip: slip.given_away)
    told, move_in = presenter.instruction, presenter.board.move_in
    return [
        (slip, told(move_in(rounds[slip.number - 1])), told(slip.better))
        for slip in found.slips
        if slip in worst and slip.better
    ]


def reach_chart(found: Review, player: PlayerWords) -> Markup:
    """The final score that was still within reach after each round. A slip is a step down."""
    last = len(found.verdicts)
    reach = [(0, found.par), *((each.number, each.after) for each in found.verdicts)]
    lines = [
        charts.Line("Par", "muted", [(0, found.par), (last, found.par)], dashed=True),
        charts.Line(player.label, "adversary", reach),
    ]
    return charts.over_rounds(lines, last, title="the best final score still within reach")


def written_parts(game: Game, luck: LuckReview) -> dict[str, str]:
    """The regret and its three parts, as written. The last is what the other two leave."""
    units = presenter_for(game.setup).units
    cost, *others = map(units.value, (game.cost, game.best, luck.luck, luck.predictable))
    return {
        "regret": units.regret(game.cost, game.best),
        "luck": units.gap(luck.luck),
        "predictable": units.gap(luck.predictable),
        "choices": units.write(shown_sum([cost, *(-each for each in others)], units.write)),
    }


@blueprint.post("/<token>/play-on")
def play_on(token: str) -> ResponseReturnValue:
    game = store().fetch(finished_game, token)
    fresh = hints.play_on(game, form_as(NamedPosition).round, current_person())
    return see_other("games.show", game_id=fresh.id)


@blueprint.get("/<token>/fast-forward")
def fast_forward(token: str) -> str:
    game, rounds = explained_game(token)
    if not can_carry_on(game.setup, game.played):
        abort(404, "This game cannot be fast-forwarded.")
    epsilons = {game.setup.epsilon, *OTHER_EPSILONS}
    epsilon = request.args.get("epsilon", game.setup.epsilon, float)
    if epsilon not in epsilons:
        raise Refusal("Choose one of the values of ε on the fast-forward page.")
    setup = replace(game.setup, epsilon=epsilon, rounds=HORIZON)
    path = solving.solved_once(carried_on, setup, game.seed, rounds, key=(token, game.undos, setup))
    presenter = presenter_for(setup)
    curve = [games.Point(each.number, each.cost, each.best) for each in path[:: HORIZON // 100]]
    return page_about(
        game,
        "play/review/fast_forward.html",
        learner=presenter.learner,
        epsilons=hasattr(presenter.learner, "epsilon") and sorted(epsilons, reverse=True),
        handover=path[game.played],
        end=path[-1],
        chart=totals_chart(presenter, curve),
        budgeted=setup.budget is not None,
    )
