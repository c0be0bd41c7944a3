import math
import random

from game.quantities import epsilon_for
from webapp.drawing.notation import figure
from webapp.exercises.drills.base import Dealt, Drill, Wrong, ask, in_other_bases
from webapp.exercises.rounding import slack_of


class Epsilon(Drill):
    title = "Choose ε"
    summary = "Find the learning rate for a game of known length, and its guarantee."
    face = "signpost"
    reminder = (
        "The terms $sT$ and $(\\ln n)/s$ have a product that does not depend on s, so their sum is "
        "least when they are equal. That happens at $s = \\sqrt{(\\ln n)/T}$."
    )

    def draw(self, luck: random.Random) -> Dealt:
        experts, rounds = luck.randint(8, 100), luck.randint(40, 200)
        log = math.log(experts)
        s, epsilon = math.sqrt(log / rounds), epsilon_for(experts, rounds)
        bound = 2 * math.sqrt(rounds * log) + log
        given = (
            f"Randomized Weighted Majority will play T = {rounds} rounds with n = {experts} "
            "experts. With $s = \\varepsilon/(1-\\varepsilon)$, its expected regret is at most "
            "$sT + (\\ln n)/s + \\ln n$."
        )
        ratio = ask(
            "Which s makes this bound least?",
            s,
            Wrong(
                log / rounds,
                "Left out the square root",
                "That is the value of s². The two terms are equal when s² = (ln n)/T.",
            ),
            *in_other_bases(lambda log: math.sqrt(log(experts) / rounds)),
            Wrong(
                math.sqrt(log) / rounds,
                "Left T outside the square root",
                "The square root covers T too. Type it with brackets, as √((ln n)/T).",
            ),
            Wrong(1 / s, "Turned the fraction upside down", "A longer game needs a *smaller* s."),
            solution=f"It is least when sT = (ln n)/s. So s = √({figure(log)} / {rounds}) ≈ □.",
            slip="Miscalculated s",
            advice="One term grows with s, and the other shrinks. Make them equal.",
        )
        rate = ask(
            f"Which ε gives s = {figure(s)}?",
            epsilon,
            Wrong(
                s,
                "Took s for ε",
                "Textbooks often use s itself, which is close in a long game. Here, solve "
                "s = ε/(1 − ε) exactly.",
            ),
            Wrong(
                s / (1 - s),
                "Solved for ε with the wrong sign",
                "From s·(1 − ε) = ε you get s = ε·(1 + s).",
            ),
            solution="From s = ε/(1 − ε) you get ε = s/(1 + s) = □.",
            slip="Miscalculated ε",
            advice="Solve s = ε/(1 − ε) for ε.",
            slack=slack_of(lambda s: s / (1 + s), s),
        )
        guarantee = ask(
            f"What is the bound on the expected regret when s = {figure(s)}?",
            bound,
            Wrong(
                bound - log,
                "Left out the last term",
                "That is the sum of the two equal terms. The bound also has ln n.",
            ),
            Wrong(
                math.sqrt(rounds * log) + log,
                "Counted only one of the two equal terms",
                "Each of the first two terms is √(T·ln n), and you need both.",
            ),
            solution=f"The first two terms are each √(T·ln n) = {figure(s * rounds)}, and ln n = "
            f"{figure(log)}. So the bound is about □.",
            slip="Miscalculated the tuned bound",
            advice="Put your s into all three terms.",
        )
        return given, [ratio, rate, guarantee]
