"""`regret-arena tournament`: a student's own learners against every adversary, on their machine."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import fmean
from typing import Any

from game import AdaHedge, FixedShare, RandomizedWeightedMajority, Refusal, make_learner, tournament
from game.adversaries import ADVERSARIES
from game.experiments import Match
from webapp.entrants import learners_in, running
from webapp.lab import figures
from webapp.lab.commands.folder_tournament import rows_of_folder
from webapp.lab.settings import LINE_UP
from webapp.lab.views.tournament import reasons_in
from webapp.terminal import echo, explained, progress_bar

BESIDE = (RandomizedWeightedMajority, AdaHedge, FixedShare)  # in the chart
OWN_COLOURS = ("ink", "gold", "muted")


def hold_tournament(
    file: Path, epsilon: float, chart: Path | None, seconds: float, **game: Any
) -> None:
    """Print the table of regrets, and write the chart. `game` sets up each match."""
    chart = chart or (file / "tournament.svg" if file.is_dir() else file.with_suffix(".svg"))
    if chart.resolve() == file.resolve():
        raise Refusal("The chart would overwrite your file. Give another --chart.")
    built_in = [make_learner(kind.name, epsilon) for kind in LINE_UP]
    game["points"], is_class = figures.POINTS, file.is_dir()
    own = rows_of_folder(file, seconds, game) if is_class else rows_of_file(file.resolve(), game)
    own.sort(key=lambda row: (-len(regrets_in(row)), sum(regrets_in(row))))  # most matches first
    with progress_bar(len(built_in) * len(ADVERSARIES)) as bar:
        others = tournament(built_in, **game, progress=lambda _: bar.update(1))
    rounds, experts = game["rounds"], game["experts"]
    echo(f"Final regret after {rounds:,} rounds with {experts} experts (lower is better)\n")
    echo("\n".join(table(own, others)))
    drawn = chart_of(own[: len(OWN_COLOURS)] if is_class else own, others, rounds)
    with explained(chart):
        chart.write_text(drawn, encoding="utf-8")
    echo(f"\nThe chart is in {chart}")


def rows_of_file(file: Path, game: dict[str, Any]) -> list[list[Match]]:
    """Play one's own file in this process, so that it can print and be debugged."""
    with running(file):
        rows = tournament(learners_in(file), **game)
    for row in rows:
        if not any(match.result for match in row):
            raise Refusal(row[0].reason)
    return rows


def regrets_in(row: list[Match]) -> list[float]:
    return [match.result.regret for match in row if match.result]


def table(own: list[list[Match]], others: list[list[Match]]) -> Iterator[str]:
    cells = [["", *(match.adversary for match in own[0]), "Mean"]]
    for index, row in enumerate(own + others):
        regrets = (f"{match.result.regret:z,.1f}" if match.result else "-" for match in row)
        mean = f"{fmean(regrets_in(row)):z,.1f}" if all(match.result for match in row) else "-"
        cells.append([f"{'*' if index < len(own) else ' '} {row[0].learner}", *regrets, mean])
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *numbers in cells:
        yield "  ".join([name.ljust(first), *map(str.rjust, numbers, widths)])
    yield "\nA * marks your learners. A dash marks a match that could not be played."
    for row in own:
        for reason in dict.fromkeys(match.reason for match in row if match.reason):
            against = [match.adversary for match in row if match.reason == reason]
            where = "Every match" if len(against) == len(row) else ", ".join(against)
            yield f"- {row[0].learner}. {where}: {reason}"
    yield from (f"- {reason}" for reason in reasons_in(others))


def chart_of(own: list[list[Match]], built_in: list[list[Match]], rounds: int) -> str:
    """Regret against time, in one chart for each adversary."""
    entrants = list(zip(own, cycle(OWN_COLOURS)))
    entrants += [(built_in[LINE_UP.index(kind)], figures.COLOURS[kind.name]) for kind in BESIDE]
    panels = []
    for column, script in enumerate(ADVERSARIES.values()):
        lines = [
            figures.curve(row[0].learner, colour, result.checkpoints, result.regret_curve)
            for row, colour in reversed(entrants)
            if (result := row[column].result)
        ]
        title = f"Regret against {script.title}"
        axes = figures.rounds_axis(rounds), figures.fitting(lines, title)
        panels.append(figures.line_section(title, "", lines, axes).wide)
    return figures.as_file(panels, across=2)
