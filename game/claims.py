"""Whether a claim about every game is true of one game."""

from game.notation import parse
from game.quantities import Moment
from game.records import Claim


def is_assumed(assumption: str, moment: Moment) -> bool:
    return not assumption or bool(parse(assumption).holds(moment))


def verdict_on(claim: Claim, moment: Moment) -> bool | None:
    """None at a moment about which the claim says nothing.

    >>> halves = Claim("W_new ≤ W_old/2", when="mistake = 1")
    >>> [verdict_on(halves, {"W_old": 4, "W_new": 3, "mistake": wrong}) for wrong in (0, 1)]
    [None, False]
    """
    applies = is_assumed(claim.assumes, moment) and is_assumed(claim.when, moment)
    return parse(claim.formula).holds(moment) if applies else None


def is_settled(claim: Claim, moment: Moment) -> bool:
    """Whether the game has broken the claim, or has left the games that the claim is about."""
    return verdict_on(claim, moment) is False or not is_assumed(claim.assumes, moment)
