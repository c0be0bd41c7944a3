import math
import random

from game import RandomizedWeightedMajority
from webapp.drawing.notation import figure
from webapp.exercises.drills.base import WRONG_BASE, Dealt, Drill, Wrong, ask, in_other_bases
from webapp.exercises.typed import Typed

WEIGHTED = r"$M \le 2.41 \cdot (\text{OPT} + \log_2 n)$"
RANDOMIZED = r"$C \le (\text{OPT} \cdot \ln \frac{1}{1-\varepsilon} + \ln n) / \varepsilon$"


class Bound(Drill):
    title = "Evaluate a bound"
    summary = "Put numbers into the three main guarantees."
    face = "barber"
    reminder = (
        "- Halving: $M \\le \\lfloor \\log_2 n \\rfloor$.\n"
        f"- Weighted Majority with ε = ½: {WEIGHTED}.\n"
        f"- Randomized Weighted Majority: {RANDOMIZED}."
    )

    def draw(self, luck: random.Random) -> Dealt:
        given = (
            "There are n experts, and the best of them has a total of OPT. The learner makes M "
            "mistakes, or has the expected cost C."
        )
        return given, [
            halving(luck.randrange(20, 1000, 10)),
            weighted(2 ** luck.randint(3, 10), luck.randint(3, 20)),
            randomized(luck.randint(5, 100), luck.randint(8, 30), luck.choice((0.2, 0.25, 0.5))),
        ]


def halving(experts: int) -> Typed:
    most = math.floor(math.log2(experts))
    return ask(
        f"One of n = {experts} experts is never wrong. How many mistakes can Halving make?",
        most,
        Wrong(
            most + 1,
            "Rounded the logarithm up",
            f"After {most + 1} halvings, less than one expert would be left. Round down.",
        ),
        Wrong(
            math.log2(experts),
            "",
            "That limit is true. But a number of mistakes is whole, so you can round it down.",
        ),
        Wrong(
            experts // 2,
            "Halved only once",
            "That many may be left after one mistake. How many times can you halve?",
        ),
        solution=f"The largest power of two up to {experts} is {2**most}, so it can halve □ times.",
        slip="Misjudged Halving’s bound",
        advice="Each mistake removes at least half of the trusted experts, and one always stays.",
    )


def weighted(experts: int, best: int) -> Typed:
    log = round(math.log2(experts))
    return ask(
        f"Weighted Majority obeys {WEIGHTED}. "
        f"What is this bound for n = {experts} and OPT = {best}?",
        2.41 * (best + log),
        Wrong(
            2.41 * best + log,
            "Put the factor on OPT alone",
            "The factor 2.41 multiplies both terms. Without that, the bound is false.",
        ),
        Wrong(
            2.41 * (best + math.log(experts)),
            WRONG_BASE,
            "That uses the natural logarithm. This bound has the logarithm to base 2.",
        ),
        solution=f"Here log₂ n = {log}, so the bound is 2.41 · ({best} + {log}) = □.",
        slip="Misjudged Weighted Majority’s bound",
        advice="Work out the bracket first.",
    )


def randomized(experts: int, best: int, epsilon: float) -> Typed:
    bound = RandomizedWeightedMajority(epsilon).bound(experts, best, rounds=best) or 0
    rate, log = -math.log1p(-epsilon), math.log(experts)
    return ask(
        f"Randomized Weighted Majority obeys {RANDOMIZED}. What is this bound "
        f"for n = {experts}, OPT = {best} and ε = {epsilon}?",
        bound,
        Wrong(
            best / (1 - epsilon) + log / epsilon,
            "",
            "That is OPT/(1 − ε) + (ln n)/ε, which is true but looser than the bound asked for.",
        ),
        *in_other_bases(lambda log: bound * log(math.e)),
        Wrong(
            best * rate + log / epsilon,
            "Divided only one term by ε",
            "The division by ε applies to the whole bracket.",
        ),
        solution=f"Here ln(1/(1 − ε)) = {figure(rate)} and ln n = {figure(log)}. So the bound is "
        f"({best} · {figure(rate)} + {figure(log)}) / {epsilon} ≈ □.",
        slip="Misjudged the randomized bound",
        advice="Work out the two logarithms first, then the bracket, and then divide by ε.",
    )
