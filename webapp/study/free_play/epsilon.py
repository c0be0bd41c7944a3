"""What ε does: its trade-off on one sequence, and regret as the game gets longer."""

import math
from typing import NamedTuple

from flask import Blueprint, render_template, request
from markupsafe import Markup
from pydantic import BaseModel

from game import Refusal
from game.experiments import Horizon, regret_by_horizon
from game.experiments.tuning import FORMULA, scripted_sweep
from webapp.drawing import charts
from webapp.drawing.numbers import amount
from webapp.drawing.sweep import sweep_chart
from webapp.play import solving
from webapp.web.parsing import parsed

blueprint = Blueprint("epsilon", __name__)


class Traffic(NamedTuple):
    title: str
    what: str
    moral: str


SEQUENCES = {
    "two-phase": Traffic(
        "Two phases",
        "Two roads take turns to jam for half the game. Then one stays jammed.",
        "A large ε chases the turns, and a small one is slow to notice that they have stopped.",
    ),
    "alternating": Traffic(
        "Alternating",
        "Two roads take turns to jam, from start to finish.",
        "Whatever has just worked is about to fail, so the less it learns, the better.",
    ),
    "steady": Traffic(
        "Steady",
        "Two roads with noisy traffic. One of them is usually quicker.",
        "Nothing here is a trap, so slow learning is what costs.",
    ),
}
LENGTHS = (100, 1000, 10_000)
FIXED = 0.5
DERIVATION = r"""
The expected cost is at most $\text{OPT}/(1-\varepsilon) + (\ln n)/\varepsilon$. Subtract OPT, and
write $s = \varepsilon/(1-\varepsilon)$. Then the expected regret is at most

$$s \cdot \text{OPT} + \frac{\ln n}{s} + \ln n.$$

The first two terms have a product that does not depend on s, so their sum is least when they are
equal. That happens at $s = \sqrt{(\ln n)/\text{OPT}}$, and then $\varepsilon = s/(1+s)$.

Nobody knows OPT before the game. But OPT is at most T, so you can use $s = \sqrt{(\ln n)/T}$ in its
place. Then the expected regret is at most $2\sqrt{T \ln n} + \ln n$.
"""


class Choice(BaseModel):
    sequence: str = "two-phase"
    rounds: int = 1000


def horizons_of(sequence: str) -> list[Horizon]:
    return regret_by_horizon(sequence, epsilon=FIXED)


@blueprint.get("/epsilon")
def show() -> str:
    choice = parsed(Choice, request.args.to_dict())
    sequence, rounds = choice.sequence, choice.rounds
    if sequence not in SEQUENCES or rounds not in LENGTHS:
        lengths = ", ".join(map(str, LENGTHS))
        raise Refusal(f"Choose a sequence from {', '.join(SEQUENCES)}, and rounds from {lengths}.")
    found = solving.solved_once(scripted_sweep, sequence, rounds, key=(sequence, rounds))
    horizons = solving.solved_once(horizons_of, sequence, key=sequence)
    return render_template(
        "study/free_play/epsilon.html",
        choice=choice,
        sequences=SEQUENCES,
        lengths=LENGTHS,
        fixed=FIXED,
        formula=FORMULA,
        derivation=DERIVATION,
        sweep=found,
        least=float(found.regrets.min()),
        sweep_chart=sweep_chart(found),
        horizons=[each for each in horizons if each.rounds in LENGTHS],
        horizon_chart=horizon_chart(horizons),
    )


def horizon_chart(horizons: list[Horizon]) -> Markup:
    curves = {
        (f"ε = {FIXED}", "adversary"): [(h.rounds, h.fixed_regret) for h in horizons],
        ("ε retuned", "violet"): [(h.rounds, h.tuned_regret) for h in horizons],
        ("√T", "muted"): [(h.rounds, math.sqrt(h.rounds)) for h in horizons],
    }
    lines = [
        charts.Line(
            label,
            colour,
            [(math.log10(rounds), math.log10(regret)) for rounds, regret in points if regret > 0],
            dashed=colour == "muted",
        )
        for (label, colour), points in curves.items()
    ]
    heights = [regret for points in curves.values() for _, regret in points if regret > 0]
    across = charts.log_axis(horizons[0].rounds, horizons[-1].rounds, "rounds in the game, T")
    up = charts.log_axis(min(heights), max(heights), "final regret, on a log scale")
    last = horizons[-1]
    summary = (
        f"After {last.rounds:,} rounds, regret is {amount(last.fixed_regret)} with a fixed ε "
        f"and {amount(last.tuned_regret)} with ε retuned."
    )
    return charts.line_chart(lines, across, up, summary, height=220)
