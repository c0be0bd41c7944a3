"""The regret actually paid, over many runs that differ only in the learner's draws."""

import numpy as np

from game import Chooser, Learner, Refusal, spread
from game.experiments import Spread, spread_against
from game.simulation import Progress
from game.simulation.result import excess
from game.vocabulary import Vector
from webapp.drawing import charts
from webapp.drawing.numbers import in_units, rounded
from webapp.lab import figures
from webapp.lab.progress import Meter
from webapp.lab.reports import Section
from webapp.lab.sources import LoadedSource

MOST_BARS = 17


def sections(source: LoadedSource, meter: Meter) -> list[Section]:
    settings = source.settings
    seeds = range(settings.seed, settings.seed + settings.seeds)

    def runs(learner: Learner, progress: Progress) -> tuple[Learner, Spread]:
        if not (learner.randomized and isinstance(learner, Chooser)):
            raise Refusal(f"{learner.title} makes no random choices, so luck does not affect it.")
        if source.costs is None:
            return learner, spread_against(
                learner, settings.source, **settings.game, seeds=seeds, progress=progress
            )
        return learner, spread(
            learner, source.costs, outcomes=source.outcomes, seeds=seeds, progress=progress
        )

    if not (played := meter.in_turn(settings.learners(), runs, source.rounds)):
        return []
    middles = bar_middles(np.concatenate([luck.drawn_regrets for _, luck in played]))
    return [section_of(learner, luck, middles) for learner, luck in played]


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
    runs, low, high = len(luck.seeds), in_units(regrets.min()), in_units(regrets.max())
    paid = f"is always {low}" if low == high else f"ranges from {low} to {high}"
    sentence = (
        f"In {runs:,} runs, each with its own random choices, the actual regret {paid}. "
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
        charts.Bar(charts.tick(middle), count, figures.COLOURS[learner.name])
        for middle, count in zip(middles.tolist(), counts, strict=True)
    ]
    title = f"The luck of {learner.title}"
    wide, narrow = (
        charts.bar_chart(bars, "actual regret", title, height, width)
        for width, height in (figures.WIDE, figures.NARROW)
    )
    rows = figures.columns(
        {"seed": luck.seeds, "drawn regret": regrets, "expected regret": expected}
    )
    return Section(title, sentence, wide, narrow, notes, rows)
