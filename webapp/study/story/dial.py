"""The exercise of tuning ε: try a value, and watch regret pile up over a long game."""

from functools import cache

from flask import session
from markupsafe import Markup

from game import RandomizedWeightedMajority, Refusal
from game.experiments import scripted_table
from game.simulation import Result, simulate
from webapp.drawing import charts
from webapp.drawing.numbers import amount
from webapp.study.story.chapter import Line

STOPS = (0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.9)
ROUNDS = 1000
KEY = "path-dial"

Tries = list[float]  # each value once, the latest last


@cache
def run(epsilon: float, rounds: int = ROUNDS) -> Result:
    costs, _ = scripted_table("two-phase", rounds)
    return simulate(RandomizedWeightedMajority(epsilon), costs, points=50)


def best_stop(rounds: int = ROUNDS) -> float:
    return min(STOPS, key=lambda epsilon: run(epsilon, rounds).regret)


class Dial:
    def begin(self, slug: str) -> None:
        session.setdefault(KEY, [])

    def turn(self, epsilon: float) -> None:
        if epsilon not in STOPS:
            raise Refusal("Choose one of the values of ε on the dial.")
        session[KEY] = [*(each for each in tries() if each != epsilon), epsilon]

    def under_way(self, slug: str) -> bool:
        return session.get(KEY) == []  # one try is enough to bet on

    def record(self, slug: str) -> Tries | None:
        return tries() or None

    def screen(self, slug: str) -> tuple[str, dict[str, object]] | None:
        tried = tries()
        return "study/story/dial.html", {
            "stops": STOPS,
            "regrets": {epsilon: run(epsilon).regret for epsilon in tried},
            "current": tried[-1] if tried else None,
            "par": run(best_stop()).regret,
            "found": best_stop() in tried,
            "remark": remark(tried),
            "chart": regret_chart(tried),
        }


def tries() -> Tries:
    return [each for each in session.get(KEY, ()) if each in STOPS]


def remark(tried: Tries) -> Line:
    if not tried:
        return Line("robot-dice", "Pick an ε, and I will drive all thousand days with it.")
    epsilon, result = tried[-1], run(tried[-1])
    early = float(result.regret_curve[result.checkpoints <= ROUNDS // 2][-1])
    said = f"My regret is {amount(result.regret)}."
    if epsilon == best_stop():
        return Line(
            "robot-happy",
            f"{said} That is par! I stayed calm at first, and was quick when it mattered.",
        )
    if epsilon > best_stop():
        lost = f"I lost {amount(early)} of it by chasing the road that had just been clear."
        return Line("robot-oops", f"{said} I was too jumpy. {lost}")
    lost = f"I lost {amount(result.regret - early)} of it by trying a road that stayed jammed."
    return Line("robot-oops", f"{said} I was too sleepy. {lost}")


def regret_chart(tried: Tries) -> Markup:
    def curve(epsilon: float) -> charts.Points:
        result = run(epsilon)
        return [(0, 0), *zip(result.checkpoints.tolist(), result.regret_curve, strict=True)]

    par = run(best_stop()).regret
    lines = [charts.Line("Par", "best", [(0, par), (ROUNDS, par)], dashed=True)]
    lines += [charts.Line("", "ink", curve(epsilon), faint=True) for epsilon in tried[:-1]]
    lines += [charts.Line(f"ε = {epsilon}", "adversary", curve(epsilon)) for epsilon in tried[-1:]]
    up = charts.covering(lines, "expected regret so far")
    across = charts.Axis(0, ROUNDS, "jams take turns, then one stays", (0, ROUNDS // 2, ROUNDS))
    summary = f"Regret day by day, for each ε tried. Par is {amount(par)}."
    up = up._replace(high=max(up.high, 3 * par))
    return charts.line_chart(lines, across, up, summary, height=215)
