"""Learning from a finished game: its review and its fast-forward."""

from dataclasses import replace
from heapq import nlargest

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from game import Refusal
from game.records import Round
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
from webapp.play.actions import moment_in
from webapp.play.review.finished import explained_game, finished_game, page_about, player_of
from webapp.play.scoring import is_starred, score_of, stars_of
from webapp.play.totals import totals_chart
from webapp.storage import games
from webapp.storage.games import Game
from webapp.web.caller import current_person
from webapp.web.database import store
from webapp.web.pages import see_other

blueprint = Blueprint("study", __name__, url_prefix="/<token>")

MOST_SLIPS = 20
OTHER_EPSILONS = (0.5, 0.25, 0.1, 0.03)


@blueprint.get("/review")
def reviewed(token: str) -> str:
    with store().read() as db:
        game = finished_game(db, token)
        rounds, positions = games.rounds_of(db, game), games.positions_of(db, game)
    setup = game.setup
    if not has_par(setup):
        luck = solving.solved(review_luck, setup, game.seed, rounds, positions)
        luck = luck or abort(404, "This kind of game has no review.")
        return page_about(game, "play/review/luck.html", luck=luck, shown=written_parts(game, luck))
    found = solving.solved(review, setup, rounds, positions)
    assert found
    player = store().fetch(player_of, game)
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


@blueprint.post("/play-on")
def play_on(token: str) -> ResponseReturnValue:
    game = store().fetch(finished_game, token)
    fresh = hints.play_on(game, moment_in(request.form).round, current_person())
    return see_other("games.show", game_id=fresh.id)


@blueprint.get("/fast-forward")
def fast_forward(token: str) -> str:
    game, rounds = explained_game(token)
    if not can_carry_on(game.setup, game.played):
        abort(404, "This game cannot be fast-forwarded.")
    epsilons = {str(each): each for each in (game.setup.epsilon, *OTHER_EPSILONS)}
    if not (epsilon := epsilons.get(request.args.get("epsilon", str(game.setup.epsilon)))):
        raise Refusal("Choose one of the values of ε on the fast-forward page.")
    setup = replace(game.setup, epsilon=epsilon, rounds=HORIZON)
    path = solving.solved_once(carried_on, setup, game.seed, rounds, key=(token, game.undos, setup))
    presenter = presenter_for(setup)
    curve = [games.Point(each.number, each.cost, each.best) for each in path[:: HORIZON // 100]]
    return page_about(
        game,
        "play/review/fast_forward.html",
        learner=presenter.learner,
        epsilons=hasattr(presenter.learner, "epsilon") and sorted(epsilons.values(), reverse=True),
        handover=path[game.played],
        end=path[-1],
        chart=totals_chart(presenter, curve),
        budgeted=setup.budget is not None,
    )
