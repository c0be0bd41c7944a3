import math
import random

from game import Halving, RandomizedWeightedMajority
from webapp.drawing.notation import equation, figure
from webapp.exercises.drills.base import Dealt, Drill, Wrong, ask
from webapp.exercises.typed import Typed

WRONG_BASE = "Used the wrong base for the logarithm"


class Bound(Drill):
    title = "Evaluate a bound"
    summary = "Put numbers into the three main guarantees."
    face = "barber"
    reminder = (
        "- Halving: $M \\le \\lfloor \\log_2 n \\rfloor$.\n"
        "- Weighted Majority with ε = ½: $M \\le 2.41 \\cdot (\\text{OPT} + \\log_2 n)$.\n"
        "- Randomized Weighted Majority: "
        "$C \\le (\\text{OPT} \\cdot \\ln \\frac{1}{1-\\varepsilon} + \\ln n) / \\varepsilon$."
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
    most = int(Halving().bound(experts, best=0, rounds=experts) or 0)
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
        solution=f"Since $2^{most} = {2**most}$ is at most {experts}, and the next power of two is "
        f"more, Halving makes at most {most} mistakes.",
        slip="Misjudged Halving’s bound",
        advice="Each mistake removes at least half of the trusted experts, and one always stays.",
    )


def weighted(experts: int, best: int) -> Typed:
    log = round(math.log2(experts))
    return ask(
        "Weighted Majority obeys $M \\le 2.41 \\cdot (\\text{OPT} + \\log_2 n)$. "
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
        solution=f"Here log₂ n = {log}, so the bound is 2.41 · ({best} + {log}) = "
        f"{figure(2.41 * (best + log))}.",
        slip="Misjudged Weighted Majority’s bound",
        advice="Work out the bracket first.",
    )


def randomized(experts: int, best: int, epsilon: float) -> Typed:
    bound = RandomizedWeightedMajority(epsilon).bound(experts, best, rounds=best) or 0
    rate, log = -math.log1p(-epsilon), math.log(experts)
    return ask(
        "Randomized Weighted Majority obeys $C \\le (\\text{OPT} \\cdot \\ln "
        "\\frac{1}{1-\\varepsilon} + \\ln n) / \\varepsilon$. "
        f"What is this bound for n = {experts}, OPT = {best} and ε = {epsilon}?",
        bound,
        Wrong(
            best / (1 - epsilon) + log / epsilon,
            "",
            "That is OPT/(1 − ε) + (ln n)/ε, which is true but looser than the bound asked for.",
        ),
        Wrong(
            bound / math.log(10),
            WRONG_BASE,
            "That uses the logarithm to base 10, which a calculator calls log. Use ln.",
        ),
        Wrong(
            best * rate + log / epsilon,
            "Divided only one term by ε",
            "The division by ε applies to the whole bracket.",
        ),
        solution=f"Here ln(1/(1 − ε)) = {figure(rate)} and ln n = {figure(log)}. So the bound is "
        f"{equation(f'({best} · {figure(rate)} + {figure(log)}) / {epsilon}', bound)}.",
        slip="Misjudged the randomized bound",
        advice=(
            "Work out the two logarithms first. Multiply the first by OPT, add ln n, and divide "
            "by ε."
        ),
    )
