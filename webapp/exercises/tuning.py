"""The exercise of exploring ε: try values on the two-phase traffic, until one is near the best."""

import random
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import ClassVar, Literal

from markupsafe import Markup

from game import RandomizedWeightedMajority, Refusal, Result, simulate
from game.experiments import Sweep, scripted_table
from game.experiments.tuning import scripted_sweep
from game.levels import LIMITS
from game.notation import value_of
from game.quantities import epsilon_for
from webapp.drawing import charts
from webapp.drawing.numbers import amount
from webapp.drawing.sweep import laid_out, on_log_scale, sweep_chart
from webapp.exercises.questions import Given, Question
from webapp.exercises.typed import formula_typed
from webapp.storage.answers import Answer

MARGIN = 0.1  # by which a regret may exceed the least one
STOPS = (0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.9)  # each has a button
LOWEST, HIGHEST = LIMITS["epsilon"].low, LIMITS["epsilon"].high


def run(epsilon: float, rounds: int) -> Result:
    """The game with this ε. Its regret is noted halfway and at the end."""
    costs, _ = scripted_table("two-phase", rounds)
    return simulate(RandomizedWeightedMajority(epsilon), costs, points=2)


@cache
def every_epsilon(rounds: int) -> Sweep:
    return scripted_sweep("two-phase", rounds)


def target_for(rounds: int) -> float:
    """The regret to reach. It is rounded as one that is shown is, so the two cannot disagree."""
    return round((1 + MARGIN) * float(every_epsilon(rounds).regrets.min()), 2)


def epsilon_in(typed: str) -> float:
    """The value of a number or a calculation, which is read as a drill's answer is."""
    with suppress(Refusal):
        epsilon = value_of(formula_typed(typed).sides[-1], {}) or 0
        if LOWEST <= epsilon <= HIGHEST:
            return epsilon
    raise Refusal(f"ε must be a number from {LOWEST} to {HIGHEST}.")


def values_tried(answers: Sequence[Answer]) -> list[tuple[float, float]]:
    """Each ε with its regret, the latest last."""
    return [answer.point for answer in answers if answer.point]


class EpsilonQuestion(Question):
    """Asks for an ε that reaches a target. A miss is no slip, since trying is the exercise."""

    public = ("stops",)
    stops: ClassVar = STOPS

    kind: Literal["tuning"] = "tuning"
    rounds: int
    target: float

    def mark(self, given: Given) -> Answer:
        # A button's value comes before whatever is in the box.
        epsilon = epsilon_in(given[0] if given else "")
        result = run(epsilon, self.rounds)
        early, is_right = result.regret_curve[0], round(result.regret, 2) <= self.target
        if is_right:
            why = "I stayed calm at first, and was quick when it mattered."
        elif epsilon > every_epsilon(self.rounds).best_epsilon:
            why = (
                f"I was too jumpy. I lost {amount(early)} of it by chasing the road that had "
                "just been clear."
            )
        else:
            why = (
                f"I was too sleepy. I lost {amount(result.regret - early)} of it by trying a road "
                "that stayed jammed."
            )
        words = f"With ε = {epsilon}, my regret is {amount(result.regret)}. {why}"
        return Answer(given, words, right=is_right, point=(epsilon, result.regret))

    def chart(self, answers: Sequence[Answer]) -> Markup:
        """A dot for each value tried. The curve through them shows once the question is settled."""
        points = on_log_scale(values_tried(answers))
        dots = [charts.Line("", "ink", [point]) for point in points[:-1]]
        dots += [charts.Line("", "adversary", [point]) for point in points[-1:]]
        if any(answer.settles for answer in answers):
            return sweep_chart(every_epsilon(self.rounds), epsilon_for(2, self.rounds), dots)
        level = on_log_scale([(LOWEST, self.target), (HIGHEST, self.target)])
        lines = [charts.Line("Target", "best", level, dashed=True), *dots]
        up = charts.covering(lines, "final regret")
        lines, axes = laid_out(lines, up._replace(high=max(up.high, 3 * self.target)))
        tried = "".join(f" ε = {e} gave {amount(regret)}." for e, regret in values_tried(answers))
        return charts.line_chart(lines, *axes, f"Regret against ε.{tried}", height=150)

    def key(self) -> Given:
        return (str(every_epsilon(self.rounds).best_epsilon),)

    def guess(self, luck: random.Random) -> Given:
        return (str(luck.choice(STOPS)),)


def question_for(rounds: int) -> EpsilonQuestion:
    best, target = every_epsilon(rounds), target_for(rounds)
    return EpsilonQuestion(
        prompt=f"Find an ε that gives a regret of {amount(target)} or less.",
        solution=f"The best ε is {best.best_epsilon}, with a regret of "
        f"{amount(best.regrets.min())}. The formula ε = s/(1 + s), where s = √(ln n / T), gives "
        f"{epsilon_for(2, rounds):.3g}, because it must be safe against all traffic.",
        rounds=rounds,
        target=target,
    )
