"""`regret-arena tournament`: a student's own learners against every adversary, on their machine."""

import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import fmean
from typing import Any

import click

from game import Refusal, make_learner
from game.adversaries import ADVERSARIES
from game.experiments import FORMS, Form, Match
from game.experiments import tournament as play
from webapp.commands.entrants import learners_in, running
from webapp.commands.run import echo

BESIDE = ("randomized-weighted-majority", "adahedge", "fixed-share")  # in the chart
OWN_COLOURS = ("ink", "gold", "muted")


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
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
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, 3600),
    default=10,
    show_default=True,
    help="In a folder, the time that a learner has for each match.",
)
def tournament(
    file: Path,
    rounds: int,
    experts: int,
    epsilon: float,
    form: Form,
    seed: int,
    chart: Path | None,
    seconds: float,
) -> None:
    """Play the learners in FILE, a Python file or a folder of them, beside the built-in ones."""
    from webapp.lab.settings import LINE_UP
    from webapp.lab.sources import POINTS

    chart = chart or (file / "tournament.svg" if file.is_dir() else file.with_suffix(".svg"))
    if chart.resolve() == file.resolve():
        raise Refusal("The chart would overwrite your file. Give another --chart.")
    built_in = [make_learner(kind.name, epsilon) for kind in LINE_UP]
    game: dict[str, Any] = {
        "rounds": rounds,
        "experts": experts,
        "form": form,
        "seed": seed,
        "points": POINTS,
    }
    own = (
        rows_of_folder(file, seconds, game) if file.is_dir() else rows_of_file(file.resolve(), game)
    )
    with progress_bar(len(built_in)) as bar:
        others = {
            learner.name: play([learner], **game)[0]
            for learner, _ in zip(built_in, bar, strict=True)
        }
    echo(f"Final regret after {rounds:,} rounds with {experts} experts (lower is better)\n")
    echo("\n".join(table([*own, *others.values()], len(own), with_means=file.is_dir())))
    try:
        chart.write_text(
            chart_of(own[: len(OWN_COLOURS)] if file.is_dir() else own, others, rounds),
            encoding="utf-8",
        )
    except OSError as error:
        raise click.FileError(str(chart), error.strerror) from None
    echo(f"\nThe chart is in {chart}")


def progress_bar(length: int) -> Any:
    return click.progressbar(length=length, file=sys.stderr, hidden=not sys.stderr.isatty())


def rows_of_file(file: Path, game: dict[str, Any]) -> list[list[Match]]:
    """One's own file runs here, so that it can print and be debugged."""
    with running(file):
        rows = play(learners_in(file), **game)
    for row in rows:
        if not any(match.result for match in row):
            raise Refusal(row[0].reason)
    return rows


def rows_of_folder(folder: Path, seconds: float, game: dict[str, Any]) -> list[list[Match]]:
    """The best first. One that has lost games comes after all that have lost fewer."""
    from webapp.commands.folder_tournament import play_files
    from webapp.commands.hand_ins import hand_ins

    files = hand_ins(folder)
    with progress_bar(len(files)) as bar:
        played = play_files(files, seconds, game, lambda: bar.update(1))
    if idle := [file.name for file, rows in played.items() if not (rows or file.is_imported)]:
        echo(f"These files define no learner: {', '.join(idle)}.\n")
    if not (rows := [row for each in played.values() for row in each]):
        raise Refusal(f"No file in {folder} defines a subclass of game.Chooser or game.Voter.")
    return sorted(rows, key=lambda row: (-len(regrets_in(row)), sum(regrets_in(row))))


def regrets_in(row: list[Match]) -> list[float]:
    return [match.result.regret for match in row if match.result]


def table(rows: list[list[Match]], own: int, with_means: bool) -> Iterator[str]:
    from webapp.lab.views.tournament import reasons_in

    cells = [["", *(match.adversary for match in rows[0]), *["Mean"] * with_means]]
    for index, row in enumerate(rows):
        regrets = (f"{match.result.regret:z,.1f}" if match.result else "-" for match in row)
        mean = f"{fmean(regrets_in(row)):z,.1f}" if all(match.result for match in row) else "-"
        cells.append(
            [f"{'*' if index < own else ' '} {row[0].learner}", *regrets, *[mean] * with_means]
        )
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *figures in cells:
        yield "  ".join([name.ljust(first), *map(str.rjust, figures, widths)])
    yield "\nA * marks your learners. A dash marks a match that could not be played."
    for row in rows[:own]:
        for reason in dict.fromkeys(match.reason for match in row if match.reason):
            against = [match.adversary for match in row if match.reason == reason]
            where = "Every match" if len(against) == len(row) else ", ".join(against)
            yield f"- {f'{row[0].learner}. ' * with_means}{where}: {reason}"
    yield from (f"- {reason}" for reason in reasons_in(rows[own:]))


def chart_of(own: list[list[Match]], built_in: dict[str, list[Match]], rounds: int) -> str:
    """Regret against time, in one chart for each adversary."""
    from webapp.drawing import charts
    from webapp.lab import figures

    entrants = [*zip(own, cycle(OWN_COLOURS)), *((built_in[n], figures.COLOURS[n]) for n in BESIDE)]
    panels = []
    for column, script in enumerate(ADVERSARIES.values()):
        lines: list[charts.Line] = []
        for row, colour in entrants:
            if result := row[column].result:
                curve = figures.from_zero(result.checkpoints, result.regret_curve)
                lines.insert(0, charts.Line(figures.short(row[0].learner), colour, curve))
        title = f"Regret against {script.title}"
        axes = figures.rounds_axis(rounds), figures.fitting(lines, title)
        panels.append(figures.line_section(title, "", lines, axes).wide)
    return figures.as_file(panels, across=2)
