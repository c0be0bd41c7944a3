"""Whom each learner trusts, round by round."""

from collections.abc import Iterator

from game import Refusal
from webapp.drawing.charts import Axis, Line, points_of
from webapp.drawing.numbers import percent
from webapp.lab.experiment import Experiment
from webapp.lab.figures import Section, line_section, rounds_axis

SHARES = Axis(0, 1, "share of the weight", write=percent)
COLOURS = ("violet", "gold", "rose", "ink", "learner")  # after the best expert's green


def sections(lab: Experiment) -> Iterator[Section]:
    for learner in lab.learners:
        with lab.turn(learner):
            result, _ = lab.play(learner)
            if (weights := result.weights) is None:
                raise Refusal(f"{learner.title} keeps no weights.")
            best = result.best_expert
            trusted = [i for i in (-weights.mean(axis=0)).argsort(kind="stable") if i != best]
            # By position, so that an expert keeps its colour from one chart to the next.
            shown, rest = sorted(trusted[: len(COLOURS)]), trusted[len(COLOURS) :]
            groups = (
                {"muted": rest} | dict(zip(COLOURS, zip(shown), strict=False)) | {"best": [best]}
            )
            lines = [
                Line(
                    f"{len(group):,} others" if group[1:] else lab.experts[group[0]],
                    colour,
                    points_of(result.checkpoints, weights[:, group].sum(axis=1)),
                )
                for colour, group in groups.items()
                if group
            ]
            sentence = (
                "The chart shows each expert’s share of the weight before each round. "
                f"{lab.experts[best]}, the best expert in hindsight, holds "
                f"{percent(weights[-1, best])} before the last round."
            )
            axes = rounds_axis(lab.rounds), SHARES
            yield line_section(f"Whom {learner.title} trusts", sentence, lines, axes)
