"""One round of a proof, ready for the macro in templates/play/proof.html."""

import math
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from game import make_learner
from game.proof import Proof, Step, key_rounds
from webapp.drawing import charts
from webapp.drawing.formulas import figure, ratio, weight
from webapp.drawing.notation import in_symbols, in_words
from webapp.drawing.numbers import from_log, percent
from webapp.drawing.prose import typeset
from webapp.play.review.derivations import derivation_of

CHART_POINTS = 120


class Argument(NamedTuple):
    """A sentence, the inequality that it justifies, and the same with this game's numbers."""

    colour: str
    title: str
    words: str
    formula: Markup
    filled: Markup


class Deduced(NamedTuple):
    words: str
    formula: Markup
    numbers: str


class Slide(NamedTuple):
    learner: str
    number: int
    last: int
    epsilon: float | None  # where its formulas have one
    chart: Markup
    arguments: tuple[Argument, ...]
    derivation: tuple[Deduced, ...]
    stops: dict[int, str]


def slide_of(proof: Proof, number: int) -> Slide:
    """The proof as it stands after round `number`, from 0 to the last of its steps."""
    step = tidied(proof.steps[number])
    kind = {"halving": ForHalving, "weighted-majority": ForVote}.get(proof.learner, ForDice)
    writer = kind(proof, step)
    values = {"n": writer.experts, "ε": proof.epsilon, "OPT": step.best}
    values |= dict.fromkeys("MC", step.cost)
    # In a long game the floor and the ceiling are too small for a float.
    squeeze = f"{from_log(step.log_floor)} ≤ {from_log(step.log_ceiling)}"
    derivation = tuple(
        Deduced(words, in_symbols(formula), in_words(formula, values) if at else squeeze)
        for at, (words, formula) in enumerate(derivation_of(proof))
    )
    return Slide(
        writer.learner.title,
        number,
        len(proof.steps) - 1,
        getattr(writer.learner, "epsilon", None),
        squeeze_chart(proof, step),
        (writer.shrinking(), writer.ceiling(), writer.floor()),
        derivation,
        key_rounds(proof),
    )


def tidied(step: Step) -> Step:
    """Where two sides are equal, float noise must not let them round the wrong way apart."""
    floor = min(step.log_floor, step.log_ceiling)
    total = min(max(step.log_total, floor), step.log_ceiling)
    return replace(step, log_floor=floor, log_total=total, kept=min(step.kept, step.allowed))


def comes_to(log: float) -> str:
    """
    >>> comes_to(math.log(0.25)), comes_to(math.log(1 / 3))
    ('= 0.25', '\\\\approx 0.333')
    """
    written = float(from_log(log).replace("−", "-"))
    exact = written > 0 and math.isclose(written, math.exp(log))
    return f"= {weight(log)}" if exact else rf"\approx {weight(log)}"


def argument(colour: str, title: str, words: str, formula: str, filled: str) -> Argument:
    return Argument(colour, title, words, typeset(formula), typeset(filled))


class ForVote:
    """Weighted Majority's proof. The other two differ from it in a few lines."""

    def __init__(self, proof: Proof, step: Step) -> None:
        self.step, self.epsilon = step, proof.epsilon
        self.experts = round(math.exp(proof.steps[0].log_total))
        self.learner = make_learner(proof.learner, proof.epsilon)
        self.halves = self.epsilon == 0.5 and not self.learner.randomized
        self.shrunk = {1: "1/2", 0.5: "3/4"}.get(self.epsilon, r"1 - \varepsilon/2")

    def shrinking(self) -> Argument:
        step = self.step
        if not step.number:
            words = "Each of the n experts starts with the weight 1. W is their total."
            return argument("learner", "The start", words, "W_0 = n", f"W_0 = {self.experts}")
        words, most = self.reason()
        filled = rf"{ratio(step.kept)} \le {ratio(step.allowed)}"
        formula = rf"\frac{{W_{{{step.number}}}}}{{W_{{{step.number - 1}}}}} \le {most}"
        return argument("learner", "This round", words, formula, filled)

    def reason(self) -> tuple[str, str]:
        if not self.step.charged:
            return "The learner was right. No weight grows, so neither does W.", "1"
        share = percent(self.step.wrong_share)
        return (
            f"The learner was wrong, and so was half of the weight or more. Here it was {share}.",
            self.shrunk,
        )

    def ceiling(self) -> Argument:
        words = (
            "W starts at n, and each of the M mistakes leaves at most "
            f"{percent(1 - self.epsilon / 2)} of it."
        )
        formula = rf"W \le n \cdot ({self.shrunk})^M"
        power = rf"{1 - self.epsilon / 2:.6g}^{{{figure(self.step.cost)}}}"
        return argument("adversary", "The ceiling", words, formula, self.capped(power))

    def capped(self, power: str) -> str:
        total, ceiling = weight(self.step.log_total), comes_to(self.step.log_ceiling)
        return rf"{total} \le {self.experts} \cdot {power} {ceiling}"

    def floor(self) -> Argument:
        step = self.step
        words = "The total includes the best expert, whose own total cost is OPT."
        power = rf"{1 - self.epsilon:.6g}^{{{figure(step.best)}}}"
        filled = rf"{weight(step.log_total)} \ge {power} {comes_to(step.log_floor)}"
        kept = "1/2" if self.halves else r"1 - \varepsilon"
        formula = rf"W \ge ({kept})^{{\text{{OPT}}}}"
        return argument("best", "The floor", words, formula, filled)


class ForHalving(ForVote):
    def floor(self) -> Argument:
        words = "A wrong expert drops to weight 0, but the perfect one keeps weight 1."
        return argument(
            "best", "The floor", words, r"W \ge 1", rf"{weight(self.step.log_total)} \ge 1"
        )


class ForDice(ForVote):
    def reason(self) -> tuple[str, str]:
        words = (
            f"The expected cost was F = {self.step.charged:.3g}. By convexity, a weight with the "
            "cost c keeps at most 1 − εc of itself."
        )
        return words, r"1 - \varepsilon F"

    def ceiling(self) -> Argument:
        words = (
            r"Since $1-x \le e^{-x}$, a round keeps at most $e^{-\varepsilon F}$ of W. "
            "C is the sum of all the F."
        )
        power = rf"e^{{-{self.epsilon:g} \cdot {figure(self.step.cost)}}}"
        formula = r"W \le n \cdot e^{-\varepsilon C}"
        return argument("adversary", "The ceiling", words, formula, self.capped(power))


def squeeze_chart(proof: Proof, now: Step) -> Markup:
    """The axes are those of the whole game, so that scrubbing only draws the lines on."""
    start, end = proof.steps[0], proof.steps[-1]
    shown = [*proof.steps[: now.number : end.number // CHART_POINTS + 1], now]
    bits = 1 / math.log(2)
    lines = [
        charts.Line(
            "Ceiling", "adversary", [(s.number, s.log_ceiling * bits) for s in shown], True
        ),
        charts.Line("Floor", "best", [(s.number, s.log_floor * bits) for s in shown], True),
        charts.Line("Total W", "learner", [(s.number, s.log_total * bits) for s in shown]),
    ]
    low, high = math.floor(end.log_floor * bits + 1e-9), start.log_total * bits + 1e-6
    ticks = charts.round_ticks(low, high, least_step=1)
    axis = charts.Axis(low, high, "weight, on a log scale", ticks, power_of_two)
    summary = (
        f"After round {now.number} the total weight is {from_log(now.log_total)}, between a floor "
        f"of {from_log(now.log_floor)} and a ceiling of {from_log(now.log_ceiling)}."
    )
    return charts.line_chart(lines, charts.rounds_axis(max(end.number, 1)), axis, summary, 220)


def power_of_two(exponent: float) -> str:
    """
    >>> power_of_two(3), power_of_two(-2), power_of_two(-40)
    ('8', '1/4', '2⁻⁴⁰')
    """
    whole = round(exponent)
    if whole < -10:
        return "2" + str(whole).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return str(1 << whole) if whole >= 0 else f"1/{1 << -whole}"
