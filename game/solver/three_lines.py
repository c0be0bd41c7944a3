"""A student's own three lines for Weighted Majority or Halving, and the theorem that they give.

The lines are the total weight at the start, the most of it that a mistake leaves, and the least
that the best expert weighs. Each is judged against the tight line, which is known. A search only
supplies the game that shows a false line to be false.
"""

import math
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, product
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from game.learners import Learner
from game.learners.changed_majority import ChangedMajority
from game.learners.weighted_majority import WeightedMajority, exact
from game.moments import true_weights
from game.notation import NOISE, parse, sign_between, term_of, value_of
from game.search.general import GeneralSearch
from game.search.plans import QUICK, TooHard, Work, misleading
from game.solver.frontier import PlayedGame, replayed, rules_of
from game.solver.refuting import rates_of, term_in
from game.vocabulary import Feedback, Refusal

SYMBOLS = {"start": "n", "factor": "", "least": "OPT"}  # that each line may use, besides ε
LINES = tuple(SYMBOLS)
LONGEST_LINE = 40  # characters, so that a theorem is still a formula
SHOWN = 64  # the most experts or rounds of a counterexample


class JudgedLine(NamedTuple):
    verdict: Literal["tight", "weak", "false", "unproved"]
    why: str
    counterexample: PlayedGame | None = None


class OwnTheorem(NamedTuple):
    steps: tuple[tuple[str, str], ...]  # a reason, and a formula
    formula: str = ""  # none, if the lines give no bound
    strength: float = 0  # the tight lines' bound as a share of this one, on average


def tight_lines(learner: Learner) -> dict[str, str]:
    """The best that each line can be.

    >>> tight_lines(ChangedMajority(prior=(8, 4, 2), floor=0.25))
    {'start': '14', 'factor': '7/8', 'least': '2·(1/2)^OPT'}
    """
    if not isinstance(learner, WeightedMajority):
        return {"start": "n", "factor": "1/2", "least": "1"}
    rule = ChangedMajority(**vars(learner))
    prior = list(map(exact, rule.prior))
    lightest = f"{min(prior)}·" if min(prior, default=1) != 1 else ""
    least = f"{lightest}({1 - exact(rule.epsilon)})^OPT"
    return {"start": str(sum(prior) or "n"), "factor": str(rule.factor), "least": least}


def values_of(symbol: str, learner: Learner) -> list[int]:
    """Where a line is compared with the tight one. Past the last, floats could not tell."""
    if symbol == "n":
        prior = getattr(learner, "prior", ())
        return [len(prior)] if prior else [*range(2, SHOWN), *(2**k for k in range(6, 61))]
    if symbol and isinstance(learner, WeightedMajority):
        return sorted({*range(SHOWN), *range(0, int(600 / learner.eta), 1 + int(6 / learner.eta))})
    return [0]


@lru_cache(maxsize=8192)
def judge_line(line: str, text: str, learner: Learner) -> JudgedLine:
    """Whether one of the `LINES` is as tight as can be, true but weak, or false."""
    symbol, rates, rules = SYMBOLS[line], rates_of(learner), rules_of(learner)
    if len(text) > LONGEST_LINE or parse(text).relations:
        raise Refusal(f"Write only the value, in up to {LONGEST_LINE} characters.")
    terms = term_in(text, {symbol, *rates} - {""}), term_of(tight_lines(learner)[line])
    unproved = JudgedLine("unproved", "No game that was tried breaks it, but it does not follow.")
    ratios = []  # of the side that must be the smaller to the other
    for at in values_of(symbol, learner):
        own, tight = (value_of(each, rates | {symbol: at}) for each in terms)
        if own is None and at < SHOWN:
            raise Refusal("That has no value" + (f" when {symbol} = {at}." if symbol else "."))
        if own is None or tight is None:
            break
        ratios.append(own / tight if line == "least" else tight / max(own, 1e-300))
        if sign_between(ratios[-1], 1) <= 0:
            continue
        if line == "factor":
            why, game = "A mistake can leave more of the weight than that.", leaving(own, learner)
        elif line == "start":
            why = f"With {at:,} advisors, the total weight starts at {tight:g}."
            game = replayed(replace(rules, experts=at), learner, ()) if at <= SHOWN else None
        else:
            why = f"When OPT = {at:,}, the best advisor can weigh as little as {tight:.4g}."
            game = lightest_at(at, learner) if at <= SHOWN else None
        # A prior fixes the experts, whose weights may never fall just as the tight line allows.
        return JudgedLine("false", why, game) if game or not rules.prior else unproved
    if all(sign_between(each, 1) == 0 for each in ratios):
        return JudgedLine("tight", "It is true, and as tight as this proof can be.")
    if ratios[-1] > max(0, ratios[-2:][0] * (1 + NOISE)):  # it may cross the tight line later
        return unproved
    return JudgedLine("weak", "It is true, but it gives away more than it must.")


def lightest_at(best: int, learner: Learner) -> PlayedGame | None:
    """A game with this OPT whose best expert began as the lightest, and was cut at each mistake."""
    rules = rules_of(learner)
    moves = [misleading(range(rules.experts), rules.experts)] * best
    if rules.prior:
        others = set(range(rules.experts)) - {int(np.argmin(rules.prior))}
        moves.append(misleading(others, rules.experts))
    return None if rules.prior and rules.floor else replayed(rules, learner, moves)


def leaving(factor: float, learner: Learner) -> PlayedGame | None:
    """A short game whose last round is a mistake that leaves more than this share of the weight."""
    rules, work = rules_of(learner), Work(QUICK // 2)
    opening = SHOWN if rules.prior or rules.floor else 0  # or else equal weights are the worst
    for experts in [rules.experts] if rules.prior else (2, 3, 4, 6, 12, 40):
        search = GeneralSearch(learner, experts, work)
        with suppress(TooHard):
            for now in chain.from_iterable(search.layers(0, opening)):
                memory = np.array(now.memory)
                for after in (each for each in search.successors(now) if each.cost > now.cost):
                    advice, label = after.moves[-1].advice, after.moves[-1].label
                    later = learner.learn(
                        memory, Feedback(1.0 * (np.array(advice) != label), label)
                    )
                    left, whole = (true_weights(learner, each).sum() for each in (later, memory))
                    if sign_between(left / whole, factor) > 0:
                        return replayed(replace(rules, experts=experts), learner, after.moves)
    return None


def multiplied(learner: Learner, start: str, factor: str, least: str) -> OwnTheorem:
    """Combine three true lines into a bound on the mistakes, a step at a time.

    >>> multiplied(WeightedMajority(), "n", "3/4", "(1/2)^OPT").formula
    'M ≤ 2.41·OPT + 2.41·log₂ n'
    """
    lines = dict(zip(LINES, (start, factor, least), strict=True))
    if any(judge_line(*each, learner).verdict not in ("tight", "weak") for each in lines.items()):
        raise Refusal("Only lines that are known to be true can be multiplied.")
    share = term_of(factor)
    k = factor if share.kind in ("number", "symbol", "(") else f"({factor})"
    is_fraction = share.kind == "/" and all(each.kind == "number" for each in share.parts)
    fall = f"ln({share.parts[1].text}/{share.parts[0].text})" if is_fraction else f"ln(1/{k})"
    fall, s = (
        fall.replace("/1)", ")"),
        f"({start})" if term_of(start).kind in "+−" else start,
    )
    steps = [
        ("No round adds weight, and each mistake leaves at most your share.", f"W ≤ {s}·{k}^M"),
        ("The total includes the best advisor’s weight.", f"{least} ≤ {s}·{k}^M"),
    ]
    own, tight = (bounds_from(each, learner) for each in (lines, tight_lines(learner)))
    if math.inf in own.values():
        return OwnTheorem(tuple(steps))
    steps += [
        ("Take the logarithm of both sides.", f"ln({least}) ≤ ln({start}) − M·{fall}"),
        (
            "Divide by the factor of M, which is positive.",
            f"M ≤ (ln({start}) − ln({least})) / {fall}",
        ),
    ]
    if plain := in_decimals(own):
        steps.append(("Work out the numbers, and round them up.", plain))
    small = [tight[n, best] / own[n, best] for n, best in own if n <= SHOWN and best <= 10]
    return OwnTheorem(tuple(steps), steps[-1][1], min(1, fmean(small)))


def bounds_from(lines: dict[str, str], learner: Learner) -> dict[tuple[int, int], float]:
    """The bound that three lines give at some values of n and OPT, or infinity for none."""
    bounds, rates = {}, rates_of(learner)
    experts, bests = (values_of(symbol, learner)[:SHOWN] for symbol in ("n", "OPT"))
    for n, best in product(experts[:3] + experts[3::12], bests[:3] + bests[3::7]):
        values = rates | {"n": n, "OPT": best}
        s, k, low = (value_of(term_of(each), values) or 0 for each in lines.values())
        has_bound = low > 0 and sign_between(k, 1) < 0
        bounds[n, best] = (math.log(s) - math.log(low)) / -math.log(k) if has_bound else math.inf
    return bounds


def in_decimals(bounds: dict[tuple[int, int], float]) -> str:
    """The bound as a·OPT + b·log₂ n + c, if it has that form."""
    n, base = min(bounds)[0], bounds[min(bounds)]
    a, b = (bounds.get(size, base) - base for size in ((n, 1), (2 * n, 0)))
    c = base - b * math.log2(n)
    if any(abs(a * best + b * math.log2(n) + c - m) > 1e-9 * m for (n, best), m in bounds.items()):
        return ""
    parts = {"·OPT": a, "·log₂ n": b, "": c}
    rounded = {unit: math.ceil(100 * each - 1e-7) / 100 for unit, each in parts.items()}
    total = " + ".join(f"{each:.10g}{unit}" for unit, each in rounded.items() if each)
    return f"M ≤ {total}".replace("+ -", "− ").replace(" 1·", " ")
