"""Whether a claim about every game is true of one game."""

from game.notation import parse, term_of, value_of
from game.quantities import Moment
from game.records import Claim, Position


def is_assumed(assumption: str, moment: Moment) -> bool:
    return not assumption or bool(parse(assumption).holds(moment))


def verdict_on(claim: Claim, moment: Moment) -> bool | None:
    """Whether the claim holds, or None at a moment about which it says nothing.

    >>> halves = Claim("W_new ≤ W_old/2", when="mistake = 1")
    >>> [verdict_on(halves, {"W_old": 4, "W_new": 3, "mistake": wrong}) for wrong in (0, 1)]
    [None, False]
    """
    applies = is_assumed(claim.assumes, moment) and is_assumed(claim.when, moment)
    return parse(claim.formula).holds(moment) if applies else None


def is_settled(claim: Claim, moment: Moment) -> bool:
    """Whether the game has broken the claim, or has left the games that the claim is about."""
    return verdict_on(claim, moment) is False or not is_assumed(claim.assumes, moment)


def allowed_by(claim: Claim, experts: int, best: float) -> float:
    """The most mistakes that a scored claim permits.

    >>> allowed_by(Claim("M ≤ 2·OPT + log₂ n", scored=True), experts=4, best=1)
    4.0
    """
    return value_of(term_of(claim.formula), {"n": experts, "OPT": best}) or 0.0


def moment_at(claim: Claim, position: Position) -> Moment | None:
    """The numbers on which the claim is judged, if there are any yet."""
    if claim.scored:
        return {"n": len(position.totals), "M": position.cost, "OPT": position.best}
    return position.quantities
