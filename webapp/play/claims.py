"""A game whose player is to break a claim. It has the claim in place of the usual scoreboard."""

from game.claims import is_assumed, moment_at, verdict_on
from game.notation import parse
from game.records import Claim, Position
from webapp.boards.base import Ending
from webapp.drawing.notation import in_words, values_in

GOAL = "This claim is false. Play a game in which it fails."


def standing_of(claim: Claim, position: Position) -> str:
    """How the game stands against the claim."""
    if (moment := moment_at(claim, position)) is None:
        return "Its numbers will show here as you play."
    if (verdict := verdict_on(claim, moment)) is None:
        return "It says nothing about a round like the last one."
    numbers = in_words(claim.formula, moment)
    return f"It now says {numbers}, which is {'true' if verdict else 'false'}."


def ending_of(claim: Claim, position: Position) -> Ending:
    moment = moment_at(claim, position) or {}
    if verdict_on(claim, moment) is False:
        numbers = values_in(parse(claim.formula), moment)
        return Ending("trophy", "You broke it", f"In your game, {numbers}.", claim.flaw)
    if not is_assumed(claim.assumes, moment):
        what = f"The proof is only about games in which {claim.assumes}, and yours is not one now."
        return Ending("imp-oops", "That game does not count", what)
    what = "It was true all through this game, but there is a game in which it fails."
    return Ending("imp-oops", "The claim survived this time", what)
