"""`regret-arena tournament`: a student's own learners against every adversary, on their machine."""

import inspect
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from game import Chooser, Learner, Refusal, Voter
from game.adversaries import ADVERSARIES
from game.experiments import FORMS, Form, Match
from game.experiments import tournament as play
from webapp.commands.run import echo

MODULE = "your_learner"  # not __main__, so that the file's own trials do not run
BESIDE = ("randomized-weighted-majority", "adahedge", "fixed-share")  # in the chart
OWN_COLOURS = ("ink", "gold", "muted")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--rounds", type=click.IntRange(1, 100_000), default=1000, show_default=True)
@click.option("--experts", type=click.IntRange(2, 100), default=4, show_default=True)
@click.option(
    "--epsilon",
    default=0.5,
    show_default=True,
    help="The learning rate of the built-in learners.",
)
@click.option("--form", type=click.Choice(FORMS), default="market", show_default=True)
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, help="The seed for every random choice."
)
@click.option(
    "--chart",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the chart.  [default: FILE with the ending .svg]",
)
def tournament(
    file: Path, rounds: int, experts: int, epsilon: float, form: Form, seed: int, chart: Path | None
) -> None:
    """Play the learners defined in FILE, a Python file, beside the built-in ones."""
    from game import make_learner
    from webapp.lab.settings import LINE_UP
    from webapp.lab.sources import POINTS

    chart = chart or file.with_suffix(".svg")
    if chart.resolve() == file.resolve():
        raise Refusal("The chart would overwrite your file. Give another --chart.")
    built_in = [make_learner(kind.name, epsilon) for kind in LINE_UP]
    with blamed_on(file):
        own = learners_in(file)
    entrants, rows = [*own, *built_in], []
    with click.progressbar(entrants, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        for learner in bar:
            with blamed_on(file):
                rows += play(
                    [learner], rounds=rounds, experts=experts, form=form, seed=seed, points=POINTS
                )
            if len(rows) <= len(own) and not any(match.result for match in rows[-1]):
                raise Refusal(rows[-1][0].reason)
    echo(f"Final regret after {rounds:,} rounds with {experts} experts (lower is better)\n")
    echo("\n".join(table(rows, len(own))))
    try:
        chart.write_text(chart_of(entrants, rows, len(own), rounds), encoding="utf-8")
    except OSError as error:
        raise click.FileError(str(chart), error.strerror) from None
    echo(f"\nThe chart is in {chart}")


def learners_in(file: Path) -> list[Learner]:
    sys.path.insert(0, str(file.resolve().parent))  # as Python does for a script
    kinds = dict.fromkeys(
        kind
        for kind in runpy.run_path(str(file), run_name=MODULE).values()
        if inspect.isclass(kind) and issubclass(kind, Chooser | Voter) and kind.__module__ == MODULE
    )
    parents = {parent for kind in kinds for parent in kind.__bases__}
    wanted = [kind for kind in kinds if not (kind in parents and inspect.isabstract(kind))]
    if not wanted:
        raise Refusal(f"{file} defines no subclass of game.Chooser or game.Voter.")
    return list(map(made, wanted))


def made(kind: type[Learner]) -> Learner:
    if inspect.isabstract(kind):
        raise Refusal(f"{kind.title} needs a method {' and '.join(kind.__abstractmethods__)}.")
    try:
        inspect.signature(kind).bind()
    except TypeError as error:
        raise Refusal(f"Give each setting of {kind.title} a default: it is {error}.") from None
    return kind()


@contextmanager
def blamed_on(file: Path) -> Iterator[None]:
    """Show an error with the student's own lines, and none of ours."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if frame.filename == str(file)]
        lines = [*traceback.format_list(theirs), *traceback.format_exception_only(error)]
        raise click.ClickException(f"{file} went wrong.\n{''.join(lines).rstrip()}") from None


def table(rows: list[list[Match]], own: int) -> Iterator[str]:
    from webapp.lab.views.tournament import reasons_in

    cells = [["", *(match.adversary for match in rows[0])]]
    for index, row in enumerate(rows):
        regrets = (f"{match.result.regret:z,.1f}" if match.result else "-" for match in row)
        cells.append([f"{'*' if index < own else ' '} {row[0].learner}", *regrets])
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *figures in cells:
        yield "  ".join([name.ljust(first), *map(str.rjust, figures, widths)])
    yield "\nA * marks your learners. A dash marks a match that could not be played."
    for row in rows[:own]:
        yield from (f"- {match.adversary}: {match.reason}" for match in row if match.reason)
    yield from (f"- {reason}" for reason in reasons_in(rows[own:]))


def chart_of(entrants: list[Learner], rows: list[list[Match]], own: int, rounds: int) -> str:
    """Regret against time, in one chart for each adversary."""
    from webapp.drawing import charts
    from webapp.lab import figures

    panels = []
    for column, script in enumerate(ADVERSARIES.values()):
        lines: list[charts.Line] = []
        for index, (learner, row) in enumerate(zip(entrants, rows, strict=True)):
            yours, result = index < own, row[column].result
            if result and (yours or learner.name in BESIDE):
                colours = OWN_COLOURS if yours else (figures.COLOURS[learner.name],)
                curve = figures.from_zero(result.checkpoints, result.regret_curve)
                line = charts.Line(
                    figures.short(learner.title), colours[index % len(colours)], curve
                )
                lines.insert(0, line)
        title = f"Regret against {script.title}"
        axes = figures.rounds_axis(rounds), figures.fitting(lines, title)
        panels.append(figures.line_figure(title, "", lines, axes).wide)
    return figures.as_file(panels, across=2)
