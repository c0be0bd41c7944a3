"""Whom each learner trusts, round by round."""

import numpy as np

from game import Learner, Refusal
from game.simulation import Progress
from webapp.drawing.charts import Axis, Line, points_of
from webapp.drawing.numbers import percent
from webapp.lab import figures
from webapp.lab.progress import Meter
from webapp.lab.reports import Section
from webapp.lab.sources import LoadedSource

MOST_LINES = 6
SHARES = Axis(0, 1, "share of the weight", (0, 0.25, 0.5, 0.75, 1), percent)
COLOURS = ("violet", "gold", "rose", "ink", "learner")  # after the best expert's green


def sections(source: LoadedSource, meter: Meter) -> list[Section]:
    def section(learner: Learner, progress: Progress) -> Section:
        result, _ = source.play(learner, progress)
        if result.weights is None:
            raise Refusal(f"{learner.title} keeps no weights.")
        weights, at, best = result.weights, result.checkpoints, result.best_expert
        trusted = [int(i) for i in np.argsort(-weights.mean(axis=0), kind="stable") if i != best]
        # By position, so that an expert keeps its colour from one chart to the next.
        shown, rest = sorted(trusted[: MOST_LINES - 1]), trusted[MOST_LINES - 1 :]
        curves = [
            (source.experts[expert], colour, weights[:, expert])
            for expert, colour in [*zip(shown, COLOURS, strict=False), (best, "best")]
        ]
        if rest:
            name = f"{len(rest):,} others" if len(rest) > 1 else source.experts[rest[0]]
            curves.insert(0, (name, "muted", weights[:, rest].sum(axis=1)))
        lines = [Line(name, colour, points_of(at, curve)) for name, colour, curve in curves]
        sentence = (
            "The chart shows each expert’s share of the weight before each round. "
            f"{source.experts[best]}, the best expert in hindsight, holds "
            f"{percent(weights[-1, best])} before the last round."
        )
        axes = figures.rounds_axis(source.rounds), SHARES
        return figures.line_section(f"Whom {learner.title} trusts", sentence, lines, axes)

    return meter.in_turn(source.settings.learners(), section, source.rounds)
