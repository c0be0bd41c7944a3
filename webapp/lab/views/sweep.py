"""Final regret for every ε, with the formula's choice marked."""

import math
from functools import partial
from itertools import count

import numpy as np

from game import Learner, Refusal, Result, simulate, sweep
from game.experiments import Sweep, tuned_epsilon
from game.experiments.tuning import EPSILONS, refined
from game.simulation import Progress
from webapp.drawing.charts import Line, points_of
from webapp.drawing.numbers import in_units
from webapp.drawing.sweep import laid_out
from webapp.lab import figures
from webapp.lab.progress import Meter
from webapp.lab.reports import Section
from webapp.lab.sources import LoadedSource

# Where each ε is slow: it needs a game of its own, or a pass over a vast table.
FEW_EPSILONS, VAST = (*EPSILONS[:-3:4], *EPSILONS[-3::2]), 1_000_000
SMALL = 20_000  # cells, up to which a closer search for the best ε adds no noticeable wait


def sections(source: LoadedSource, meter: Meter) -> list[Section]:
    settings = source.settings
    slow = source.costs is None or source.costs.size > VAST
    epsilons = sorted({*(FEW_EPSILONS if slow else EPSILONS), settings.epsilon})

    def section(learner: Learner, progress: Progress) -> Section:
        if not hasattr(learner, "epsilon"):
            raise Refusal(f"{learner.title} has no ε to tune.")
        if source.costs is None:
            return section_of(source, learner, reacting_sweep(source, learner, epsilons, progress))
        kind = partial(settings.made, learner.name)
        swept = partial(sweep, source.costs, kind=kind, outcomes=source.outcomes)
        first = swept(epsilons, progress=progress)
        return section_of(
            source, learner, refined(first, swept) if source.costs.size <= SMALL else first
        )

    runs = len(epsilons) + 1 if source.costs is None else 1
    return meter.in_turn(settings.learners(), section, runs * source.rounds)


def reacting_sweep(
    source: LoadedSource, learner: Learner, epsilons: list[float], progress: Progress
) -> Sweep:
    """Sweep a reacting adversary, with a game and an OPT for each ε.

    The formula uses the OPT of the chosen ε's game.
    """
    games = count()

    def played(epsilon: float) -> Result:
        before = next(games) * source.rounds
        made = source.settings.made(learner.name, epsilon)
        return source.play(made, lambda done: progress(before + done))[0]

    results = {epsilon: played(epsilon) for epsilon in epsilons}
    regrets = [result.regret for result in results.values()]
    allowed = [(result.bound or 0) - result.best_cost for result in results.values()]
    tuned = tuned_epsilon(len(source.experts), results[source.settings.epsilon].best_cost)
    at_tuned = played(tuned.epsilon)
    return Sweep(
        np.array(epsilons), np.array(regrets), np.array(allowed), 0, tuned, at_tuned.regret
    )


def about_blends(source: LoadedSource, learner: Learner) -> str:
    """For forecasts, sentences on the ε that suits their blend, which regret may not favour."""
    if not (table := source.table) or table.errors is None:
        return ""
    said = " These regrets are for following one forecast in each round. The blend"
    if table.costs.size > VAST:
        return f"{said} may do best at another ε."
    blends = {}
    for epsilon in sorted({*FEW_EPSILONS, source.settings.epsilon}):
        made = source.settings.made(learner.name, epsilon)
        blends[epsilon] = simulate(made, table.costs, errors=table.errors, points=1).blend_cost or 0
    best, yours = min(blends, key=blends.__getitem__), blends[source.settings.epsilon]
    return (
        f"{said} has a total error of {in_units(yours)} with your ε. Among the {len(blends)} "
        f"values tried, its error is lowest at ε = {best:g}, where it is {in_units(blends[best])}."
    )


def section_of(source: LoadedSource, learner: Learner, swept: Sweep) -> Section:
    chosen, tuned, colour = source.settings.epsilon, swept.tuned, figures.COLOURS[learner.name]
    yours, formula = math.log10(chosen), math.log10(tuned.epsilon)
    logs, allowed = np.log10(swept.epsilons), swept.bounds - swept.best_cost
    regret = float(swept.regrets[swept.epsilons.searchsorted(chosen)])
    lines = [
        figures.learner_line(learner, points_of(logs, swept.regrets)),
        Line("", "ink", [(yours, regret)]),
        Line("", "gold", [(formula, swept.tuned_regret)]),
    ]
    up = figures.fitting(lines, "final regret")
    # The guarantee is a valley with walls far above the results: only its floor can show.
    floor = [(x, y) for x, y in points_of(logs, allowed) if y <= up.high]
    if len(floor) > 1:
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
    sentence += about_blends(source, learner)
    notes = [
        "The formula is ε = s/(1 + s), where s = √(ln n / OPT). Here n is the number of experts, "
        "and OPT is the best expert’s total cost in hindsight. The formula minimises the simpler "
        "form of Randomized Weighted Majority’s guarantee, OPT/(1 − ε) + (ln n)/ε, so it may miss "
        "the lowest point of this curve."
    ]
    if tuned.note:
        notes.append(tuned.note)
    if len(floor) < 2:
        notes.append("The guarantee is too high to show on this chart.")
    if source.costs is None:
        notes.append("Each ε plays its own game, and OPT comes from the game with your ε.")
    rows = figures.columns(
        {"epsilon": swept.epsilons, "regret": swept.regrets, "guarantee on regret": allowed}
    )
    return figures.line_section(f"{learner.title} at every ε", sentence, lines, axes, notes, rows)
