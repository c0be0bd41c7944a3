"""The regret actually paid, over many runs that differ only in the learner's draws."""

import numpy as np

from game import Chooser, Learner, Refusal, spread
from game.experiments import Spread, spread_against
from game.simulation.result import excess
from game.vocabulary import Vector
from webapp.drawing import charts
from webapp.drawing.numbers import in_units, rounded
from webapp.lab.experiment import Experiment
from webapp.lab.figures import COLOURS, NARROW, WIDE, Section

MOST_BARS = 17


def sections(lab: Experiment) -> list[Section]:
    settings, played = lab.settings, dict[Learner, Spread]()
    seeds = range(settings.seed, settings.seed + settings.seeds)
    for learner in lab.learners:
        with lab.turn(learner):
            if not (learner.randomized and isinstance(learner, Chooser)):
                raise Refusal(
                    f"{learner.title} makes no random choices, so luck does not affect it."
                )
            played[learner] = (
                spread_against(
                    learner, settings.source, **settings.game, seeds=seeds, progress=lab.progress
                )
                if lab.costs is None
                else spread(learner, lab.costs, seeds=seeds, progress=lab.progress)
            )
    regrets = np.ravel([luck.drawn_regrets for luck in played.values()])
    return [section_of(*each, bar_middles(regrets)) for each in played.items()]


def bar_middles(regrets: Vector) -> Vector:
    """Round numbers that cover every run, since the rare ones are the point.

    >>> bar_middles(np.array([-1.0, 2.0])).tolist(), bar_middles(np.array([0.3, 0.3])).tolist()
    ([-1.0, 0.0, 1.0, 2.0], [0.3])
    """
    low, high = regrets.min(), regrets.max()
    if in_units(low) == in_units(high):
        return np.array([rounded(low) if abs(low) >= 0.1 else float(f"{low:z.3g}")])  # as written
    least_step = 1 if (regrets == regrets.round()).all() else 0
    step = charts.round_step(max((high - low) / (MOST_BARS - 2), least_step))
    return np.arange(round(low / step), round(high / step) + 1.0) * step


def section_of(learner: Learner, luck: Spread, middles: Vector) -> Section:
    regrets, expected = luck.drawn_regrets, excess(luck.expected_costs, luck.best_costs)
    low, high = in_units(regrets.min()), in_units(regrets.max())
    paid = f"is always {low}" if low == high else f"ranges from {low} to {high}"
    sentence = (
        f"In {len(regrets):,} runs, each with its own random choices, the actual regret {paid}. "
        f"The expected regret averages {in_units(expected.mean())}."
    )
    notes = ["Each bar counts the runs whose regret was nearest to its value."]
    if luck.bounds is not None:
        passed = int((luck.drawn_costs > luck.bounds).sum())
        allowed = {in_units(each) for each in (luck.bounds - luck.best_costs).tolist()}
        guarantee = f"The guarantee of {min(allowed)}" if len(allowed) == 1 else "The guarantee"
        unlucky = f"Bad luck took {passed:,} of these runs" if passed else "None of these runs went"
        notes.append(f"{guarantee} applies only to the expected regret. {unlucky} past it.")
    nearest = np.searchsorted((middles[:-1] + middles[1:]) / 2, regrets, side="right")
    counts = np.bincount(nearest, minlength=len(middles)).tolist()
    bars = [
        charts.Bar(charts.tick(middle), count, COLOURS[learner.name])
        for middle, count in zip(middles.tolist(), counts, strict=True)
    ]
    title = f"The luck of {learner.title}"
    wide, narrow = (
        charts.bar_chart(bars, "actual regret", height, width) for width, height in (WIDE, NARROW)
    )
    runs = zip(luck.seeds, regrets.tolist(), expected.tolist(), strict=True)
    return Section(
        title, sentence, wide, narrow, notes, [("seed", "drawn regret", "expected regret"), *runs]
    )
