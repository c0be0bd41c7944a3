"""Final regret for every ε, with the formula's choice marked."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from game import Learner, Refusal, simulate, sweep
from game.experiments.tuning import EPSILONS, Sweep, refined, tuned_epsilon
from webapp.drawing.charts import Line
from webapp.drawing.numbers import in_units
from webapp.drawing.sweep import laid_out, on_log_scale
from webapp.lab.experiment import Experiment
from webapp.lab.figures import COLOURS, INITIALS, Section, fitting, line_section

# Where each ε is slow: it needs a game of its own, or a pass over a vast table.
FEW_EPSILONS, VAST = (*EPSILONS[:-3:4], *EPSILONS[-3::2]), 1_000_000
SMALL = 20_000  # cells, up to which a closer search for the best ε adds no noticeable wait


def sections(lab: Experiment) -> Iterator[Section]:
    costs, chosen = lab.costs, lab.settings.epsilon
    epsilons = sorted({*(FEW_EPSILONS if costs is None or costs.size > VAST else EPSILONS), chosen})
    for learner in lab.learners:
        with lab.turn(learner, games=len(epsilons) + 1 if costs is None else 1):
            if not hasattr(learner, "epsilon"):
                raise Refusal(f"{learner.title} has no ε to tune.")
            kind = partial(lab.settings.made, learner.name)
            if costs is None:  # each ε has a game and an OPT of its own
                results = [lab.play(kind(epsilon), points=1)[0] for epsilon in epsilons]
                tuned = tuned_epsilon(len(lab.experts), results[epsilons.index(chosen)].best_cost)
                found = Sweep.of(epsilons, results, tuned, lab.play(kind(tuned.epsilon))[0])
            else:
                swept = partial(sweep, costs, kind=kind, outcomes=lab.outcomes)
                found = swept(epsilons, progress=lab.progress)
                found = refined(found, swept) if costs.size <= SMALL else found
            yield section_of(lab, learner, found)


def about_blends(lab: Experiment, learner: Learner) -> str:
    """For forecasts, sentences on the ε that suits their blend, which regret may not favour."""
    if not (table := lab.table) or table.errors is None:
        return ""
    said = " These regrets are for following one forecast in each round. The blend"
    if table.costs.size > VAST:
        return f"{said} may do best at another ε."
    blends, chosen = {}, lab.settings.epsilon
    for epsilon in sorted({*FEW_EPSILONS, chosen}):
        made = lab.settings.made(learner.name, epsilon)
        blends[epsilon] = simulate(made, table.costs, errors=table.errors, points=1).blend_cost or 0
    best = min(blends, key=blends.__getitem__)
    return (
        f"{said} has a total error of {in_units(blends[chosen])} with your ε. Of {len(blends)} "
        f"values tried, ε = {best:g} gives the lowest, which is {in_units(blends[best])}."
    )


def section_of(lab: Experiment, learner: Learner, swept: Sweep) -> Section:
    chosen, tuned, colour = lab.settings.epsilon, swept.tuned, COLOURS[learner.name]
    runs = np.column_stack([swept.epsilons, swept.regrets, swept.allowed_regrets])
    regret = swept.regrets[swept.epsilons.searchsorted(chosen)]
    lines = [
        Line(INITIALS.get(learner.title, learner.title), colour, on_log_scale(runs[:, :2])),
        Line("", "ink", on_log_scale([(chosen, regret)])),
        Line("", "gold", on_log_scale([(tuned.epsilon, swept.tuned_regret)])),
    ]
    up = fitting(lines, "final regret")
    # The guarantee is a valley with walls far above the results: only its floor can show.
    if len(floor := on_log_scale(runs[runs[:, 2] <= up.high, ::2])) > 1:
        lines.insert(0, Line("guarantee", colour, floor, dashed=True))
    markers = (tuned.epsilon, "formula", "gold"), (chosen, "your ε", "ink")
    lines, axes = laid_out(lines, up, markers)
    least, most = in_units(swept.regrets.min()), in_units(swept.regrets.max())
    sentence = (
        f"Your ε of {chosen:g} ends with a regret of {in_units(regret)}. The formula’s ε of "
        f"{tuned.epsilon:.3g} ends with {in_units(swept.tuned_regret)}. The best ε tried is "
        f"{swept.best_epsilon:g}, with {least}."
    )
    if least == most == in_units(swept.tuned_regret):
        sentence = f"Here ε makes no difference: each one tried ends with a regret of {least}."
    sentence += about_blends(lab, learner)
    notes = [
        "The formula is ε = s/(1 + s), where s = √(ln n / OPT), for n experts of whom the best "
        "costs OPT. It minimises the simpler guarantee of Randomized Weighted Majority, "
        "OPT/(1 − ε) + (ln n)/ε, so it may miss the lowest point of this curve."
    ]
    if tuned.note:
        notes.append(tuned.note)
    if len(floor) < 2:
        notes.append("The guarantee is too high to show on this chart.")
    if lab.costs is None:
        notes.append("Each ε plays its own game, and OPT comes from the game with your ε.")
    rows = [("epsilon", "regret", "guarantee on regret"), *runs.tolist()]
    return line_section(f"{learner.title} at every ε", sentence, lines, axes, notes, rows)
