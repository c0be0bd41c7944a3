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
from webapp.lab.commands.folder_tournament import play_files
from webapp.lab.commands.hand_ins import hand_ins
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
    game["points"] = figures.POINTS
    rounds, experts = game["rounds"], game["experts"]
    own = (
        rows_of_folder(file, seconds, game) if file.is_dir() else rows_of_file(file.resolve(), game)
    )
    with progress_bar(len(built_in) * len(ADVERSARIES)) as bar:
        others = tournament(built_in, **game, progress=lambda _: bar.update(1))
    echo(f"Final regret after {rounds:,} rounds with {experts} experts (lower is better)\n")
    echo("\n".join(table([*own, *others], len(own), with_means=file.is_dir())))
    drawn = chart_of(own[: len(OWN_COLOURS)] if file.is_dir() else own, others, rounds)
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


def rows_of_folder(folder: Path, seconds: float, game: dict[str, Any]) -> list[list[Match]]:
    """Play every file. The best come first, and those that missed more matches come later."""
    played = play_files(hand_ins(folder), seconds, game)
    if idle := [file.name for file, rows in played.items() if not (rows or file.is_imported)]:
        echo(f"These files define no learner: {', '.join(idle)}.\n")
    if not (rows := [row for each in played.values() for row in each]):
        raise Refusal(f"No file in {folder} defines a subclass of game.Chooser or game.Voter.")
    return sorted(rows, key=lambda row: (-len(regrets_in(row)), sum(regrets_in(row))))


def regrets_in(row: list[Match]) -> list[float]:
    return [match.result.regret for match in row if match.result]


def table(rows: list[list[Match]], own: int, with_means: bool) -> Iterator[str]:
    """The lines to print. The first `own` rows are the student's."""
    cells = [["", *(match.adversary for match in rows[0]), "Mean"]]
    for index, row in enumerate(rows):
        regrets = (f"{match.result.regret:z,.1f}" if match.result else "-" for match in row)
        mean = f"{fmean(regrets_in(row)):z,.1f}" if all(match.result for match in row) else "-"
        cells.append([f"{'*' if index < own else ' '} {row[0].learner}", *regrets, mean])
    if not with_means:
        cells = [line[:-1] for line in cells]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *numbers in cells:
        yield "  ".join([name.ljust(first), *map(str.rjust, numbers, widths)])
    yield "\nA * marks your learners. A dash marks a match that could not be played."
    for row in rows[:own]:
        for reason in dict.fromkeys(match.reason for match in row if match.reason):
            against = [match.adversary for match in row if match.reason == reason]
            where = "Every match" if len(against) == len(row) else ", ".join(against)
            who = f"{row[0].learner}. " if with_means else ""
            yield f"- {who}{where}: {reason}"
    yield from (f"- {reason}" for reason in reasons_in(rows[own:]))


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
