"""Attacks a claim about every game, such as M ≤ 2·OPT + log₂ n."""

import math
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from game.learners import Learner
from game.notation import Term, parse, sign_between, value_of
from game.solver.frontier import STRIDE, Frontier, PlayedGame, frontier_of
from game.vocabulary import Refusal


class Compared(NamedTuple):
    """The most that a learner can be made to pay in games of one size, beside a claim's limit."""

    experts: int
    best: float  # OPT
    par: float
    allowed: float
    rounds: int | None  # if longer games were not searched, so that they might cost it more


@dataclass(frozen=True)
class Refutation:
    """What became of a claim. One that survives is not thereby proved."""

    counterexample: PlayedGame | None
    sizes: tuple[Compared, ...]
    looked: str  # how far, in sentences

    @property
    def refuted(self) -> bool:
        return self.counterexample is not None

    @property
    def slack(self) -> float:
        """How far the claim lies above par, on average."""
        return sum(each.allowed - each.par for each in self.sizes) / (len(self.sizes) or 1)


def term_in(text: str, symbols: set[str]) -> Term:
    """The last side of a formula, which may use only these symbols."""
    side = parse(text)._replace(sides=parse(text).sides[-1:])
    if side.symbols - symbols:
        raise Refusal(f"Use only numbers and {', '.join(sorted(symbols))} here.")
    return side.sides[0]


def rates_of(learner: Learner) -> dict[str, float]:
    names = {"ε": "epsilon", "η": "eta"}
    return {sign: getattr(learner, name) for sign, name in names.items() if hasattr(learner, name)}


def refute(claim: str, learner: Learner, frontier: Frontier | None = None) -> Refutation:
    """Look for a short game in which the learner breaks a bound on its mistakes, cost or regret.

    >>> from game import WeightedMajority
    >>> game = refute("M <= 2.4*OPT + log2(n)", WeightedMajority()).counterexample
    >>> game.setup.experts, game.cost, game.best
    (3, 2.0, 0.0)
    """
    formula, rates = parse(claim), rates_of(learner)
    subject = formula.sides[0].text
    if subject not in ("M", "C", "R") or formula.relations not in (("≤",), ("<",)):
        raise Refusal("Write a bound on M, such as M ≤ 2·OPT + log₂ n.")
    limit, is_strict = term_in(claim, {"n", "OPT", "T", *rates}), formula.relations == ("<",)
    frontier = frontier or frontier_of(learner)

    def allowed(game: PlayedGame) -> float:
        size = {"n": game.setup.experts, "OPT": game.best, "T": len(game.moves)}
        value = value_of(limit, size | rates)
        if value is None and max(size.values()) <= STRIDE:  # in a large game it may overflow
            raise Refusal(f"That bound has no value when n = {size['n']} and OPT = {game.best:g}.")
        return math.inf if value is None else value + game.best * (subject == "R")

    def breaks(game: PlayedGame) -> bool:
        return sign_between(game.cost, allowed(game)) >= 1 - is_strict

    found = next(filter(breaks, frontier.games), None)
    if found:
        rounds = range(max(1, len(found.moves) - STRIDE), len(found.moves) + 1)
        found = next(filter(breaks, map(found.cut_to, rounds)))
    elif "T" not in formula.symbols:  # an attack that never ends will pass it in the end
        found = next((each for each in frontier.games if each.loop is not None), None)
    sizes = dict.fromkeys(  # a larger budget may have the same worst game
        Compared(game.setup.experts, game.best, game.cost, allowed(game), rounds)
        for game, _, rounds in frontier.searched
    )
    found = found and replace(found, allowed=allowed(found))
    return Refutation(found, tuple(sizes), how_far(frontier))


def how_far(frontier: Frontier) -> str:
    limits = {
        game.setup.experts: f"OPT {'≤' if budget else '='} {budget}"
        + (f" and T ≤ {rounds}" if rounds else "")
        for game, budget, rounds in frontier.searched
    }
    sizes = [
        f"{limit} for n = {', '.join(map(str, experts))}"
        for limit, experts in groupby(limits, limits.get)
    ]
    costs = "" if frontier.games[0].moves[0].advice else " of costs 0 or 1"
    experts = max(each.setup.experts for each in frontier.games)
    search = f"The search covered every game{costs} with {'; with '.join(sizes)}. "
    return (
        f"{search if sizes else ''}Some attacks reached n = {experts:,}, "
        f"and some T = {len(frontier.games[-1].moves):,}."
    )
