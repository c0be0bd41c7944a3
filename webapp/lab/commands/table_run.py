"""`regret-arena run`: play a learner through a table."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from game import AdaHedge, Learner, Result, make_learner, simulate
from webapp.lab.every_round import learner_columns, write_rounds
from webapp.lab.findings import about_result, about_scale, shown_gap
from webapp.lab.reader.choices import Choices, Role
from webapp.lab.reader.reading import Reading
from webapp.lab.reader.steps import read_table
from webapp.spreadsheets.limits import MAX_BYTES
from webapp.spreadsheets.row_choices import spans_in
from webapp.spreadsheets.table_rounds import Table
from webapp.terminal import echo, explained, progress_bar

LONG_TABLE = 100_000  # cells: a smaller one is done before a progress bar could be read
OTHER_READINGS = (
    "If one column shows what really happened, add --outcome NAME. If higher is better, add "
    "--cells gains or --cells prices."
)


def run_table(
    file: Path,
    name: str,
    epsilon: float,
    seed: int,
    as_json: bool,
    export: Path | None,
    **choices: Any,
) -> None:
    make_learner(name, epsilon)  # a mistyped option should not wait for a large file
    reading = Reading(choices_in(**choices))
    with explained(file), click.open_file(file, "rb") as stream:
        table = read_table(stream.read(MAX_BYTES + 1), reading)  # enough to tell if it is too large
    learner = make_learner(name, epsilon, rounds=table.rounds)
    result = played(table, learner, seed, points=table.rounds if export else 1)
    if export:
        with explained(export):
            write_rounds(export, table, learner_columns(learner, result, table.experts, table))
    found = about_result(table, {learner: result})
    for reason in about_scale(table, [learner]):
        found.append(
            f"{reason} It expects to pay {figure(played(table, AdaHedge(), seed).learner_cost)}."
        )
    if reading.settled["cells"] == "costs" and not reading.choices.cells:
        found.append(OTHER_READINGS)
    if as_json:
        click.echo(json.dumps(report(table, reading, learner, result) | {"findings": found}))
    else:
        echo("\n".join([*summary(table, learner, result), "", *found]))


def choices_in(
    outcome: str | None, ignore: tuple[str, ...], role: tuple[tuple[str, Role], ...], **rest: Any
) -> Choices:
    """What the options say about how to read the file."""
    if outcome and rest["no_outcome"]:
        raise click.UsageError("Give --outcome or --no-outcome, and not both.")
    pairs: list[tuple[str, Any]] = [*role, *((name, "ignored") for name in ignore)]
    pairs += [(outcome, "outcome")] if outcome else []
    every = [*pairs, *((name, "expert") for name in rest["experts"])]
    if twice := [name for name, given in every if dict(every)[name] != given]:
        raise click.UsageError(f"The options give the column {twice[0]} two roles.")
    rows = spans_in(",".join(rest.pop("strike")), kept=False)
    rows += spans_in(",".join(rest.pop("restore")), kept=True)
    return Choices(dict(pairs), rows=tuple(rows), typed=True, **rest)


def played(table: Table, learner: Learner, seed: int, points: int = 1) -> Result:
    with progress_bar(table.rounds, hidden=table.costs.size < LONG_TABLE) as bar:
        return simulate(
            learner,
            table.costs,
            outcomes=table.outcomes,
            errors=table.errors,
            seed=seed,
            points=points,
            progress=lambda done: bar.update(done - bar.pos),
        )


def report(table: Table, reading: Reading, learner: Learner, result: Result) -> dict[str, object]:
    return {
        "learner": learner.name,
        "form": table.form,
        "cells": reading.settled["cells"],
        "rounds": table.rounds,
        "experts": table.experts,
        "outcome": next((column.name for column in reading.outcomes), None),
        "learner_cost": result.learner_cost,
        "best_expert": table.experts[result.best_expert],
        "best_cost": result.best_cost,
        "regret": result.regret,
        "bound": result.bound,
        "blend_cost": result.blend_cost,
        "notes": [table.summary, *table.notes],
    }


def summary(table: Table, learner: Learner, result: Result) -> Iterator[str]:
    yield from (table.summary, *table.notes)
    yield f"\n{learner.title}"
    expected = " (expected)" if learner.randomized else ""
    yield f"  Learner's cost  {figure(result.learner_cost)}{expected}"
    yield f"  Best expert     {figure(result.best_cost)} ({table.experts[result.best_expert]})"
    yield f"  Regret          {figure(shown_gap(result.learner_cost, result.best_cost, figure))}"
    if result.blend_cost is not None:
        yield f"  Blend's cost    {figure(result.blend_cost)}"
    if result.bound is not None:
        yield f"  Guarantee       cost at most {figure(result.bound)}"
    elif result.average_bound is not None:
        yield f"  Guarantee       cost at most {figure(result.average_bound)}, averaged over seeds"
    else:
        yield "  Guarantee       none"


def figure(value: float) -> str:
    """A total to three places, or to four digits if it is small."""
    return f"{value:z.4g}" if abs(value) < 1 else f"{value:,.3f}".rstrip("0").removesuffix(".")
