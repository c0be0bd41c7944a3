"""The page that shows a learner's proof on a finished game."""

from flask import Blueprint, abort

from game.proof import has_proof
from webapp.exercises.illustration import illustration_of, proof_moments
from webapp.play import solving
from webapp.play.review.finished import explained_game, page_about
from webapp.web.pages import round_asked_for

blueprint = Blueprint("proofs", __name__)

SHORT_GAME = 60  # rounds: so few that their proof takes no longer than a move


@blueprint.get("/replays/<token>/proof")
def show(token: str) -> str:
    game, rounds = explained_game(token)
    if not has_proof(game.setup):
        abort(404, "This learner has no proof by total weight.")
    if game.played <= SHORT_GAME:
        moments = proof_moments(game.setup, rounds)
    else:
        moments = solving.solved_once(proof_moments, game.setup, rounds, key=(token, game.undos))
    shown = illustration_of(game.setup, moments, round_asked_for(len(moments) - 1))
    return page_about(game, "exercises/proof_page.html", "frame", shown=shown, peek=game.setup.peek)
