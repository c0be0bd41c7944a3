"""`regret-arena run`: play a learner through a table."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from game import Learner, Result
    from webapp.spreadsheets import Table
    from webapp.spreadsheets.reading import Reading

LONG_TABLE = 100_000  # cells: a smaller one is done before a progress bar could be read
OTHER_READINGS = (
    "If one column shows what really happened, add --outcome NAME. If higher is better, add "
    "--cells gains or --cells prices."
)
FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
ROLES = click.Choice(["label", "outcome", "expert", "names", "ignored"])
CELLS = click.Choice(["costs", "gains", "prices", "calls", "forecasts"])


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--learner",
    "name",
    required=True,
    metavar="NAME",
    help="The learner, such as weighted-majority.",
)
@click.option(
    "--epsilon",
    default=0.5,
    show_default=True,
    help="The learning rate: the share of its weight that an expert loses for a cost of 1.",
)
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, help="The seed for Exp3's random choices."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option(
    "--csv", "export", type=click.Path(path_type=Path), help="Write every round to this new file."
)
@click.option("--outcome", metavar="NAME", help="The column that shows what really happened.")
@click.option("--no-outcome", is_flag=True, help="Treat no column as the outcome.")
@click.option(
    "--expert",
    "experts",
    metavar="NAME",
    multiple=True,
    help="Use only the named columns as experts. You can repeat this option.",
)
@click.option("--ignore", metavar="NAME", multiple=True, help="Leave this column out.")
@click.option(
    "--role",
    type=(str, ROLES),
    metavar="NAME ROLE",
    multiple=True,
    help="Make a column a label, the outcome, an expert, a long table's names, or ignored.",
)
@click.option("--cells", type=CELLS, help="What the cells are.")
@click.option(
    "--long",
    nargs=3,
    metavar="ROUND EXPERT VALUE",
    help="The three columns of a table that has a row for each round and expert.",
)
@click.option("--order", type=click.Choice(["file", "dates"]), help="The order of play.")
@click.option(
    "--missing",
    type=click.Choice(["rounds", "experts"]),
    help="What to leave out where cells are empty.",
)
@click.option(
    "--totals",
    type=click.Choice(["skip", "play"]),
    help="What to do with rows that look like totals.",
)
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark.")
@click.option(
    "--header",
    type=click.IntRange(1, 10**7),
    metavar="ROW",
    help="The row that holds the column names.",
)
@click.option("--sheet", metavar="NAME", help="The workbook sheet to read.")
@click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1251.")
def run(
    file: Path,
    name: str,
    epsilon: float,
    seed: int,
    as_json: bool,
    export: Path | None,
    **options: Any,
) -> None:
    """Play a learner through FILE, a CSV, TSV or xlsx table (- for standard input)."""
    from game import AdaHedge, make_learner
    from webapp.lab import findings
    from webapp.spreadsheets import read_table

    make_learner(name, epsilon)  # a mistyped option should not wait for a large file
    table = read_table(contents(file), reading := reading_for(**options))
    learner = make_learner(name, epsilon, rounds=table.rounds)
    result = played(table, learner, seed, every_round=bool(export))
    if export:
        write_export(export, table, learner, result)
    runs = [(learner, result)]
    found = [findings.who_won(table, runs, figure), findings.about_blend(table, runs, figure)]
    if scale := findings.about_scale(table, [learner], figure):
        cost = figure(played(table, AdaHedge(), seed).learner_cost)
        found.append(f"{scale} It expects to pay {cost}.")
    if reading.settled["cells"] == "costs" and not options["cells"]:
        found.append(OTHER_READINGS)
    if as_json:
        click.echo(
            json.dumps(
                report(table, reading, learner, result) | {"findings": [*filter(None, found)]}
            )
        )
    else:
        echo("\n".join([*summary(table, learner, result), "", *filter(None, found)]))


def reading_for(
    outcome: str | None, ignore: tuple[str, ...], role: tuple[tuple[str, Any], ...], **rest: Any
) -> "Reading":
    from webapp.spreadsheets.reading import Choices, Reading

    if outcome and rest["no_outcome"]:
        raise click.UsageError("Give --outcome or --no-outcome, and not both.")
    pairs: list[tuple[str, Any]] = [*role, *((name, "ignored") for name in ignore)]
    pairs += [(outcome, "outcome")] if outcome else []
    every = [*pairs, *((name, "expert") for name in rest["experts"])]
    if twice := [name for name, given in every if dict(every)[name] != given]:
        raise click.UsageError(f"The options give the column {twice[0]} two roles.")
    return Reading(Choices(dict(pairs), typed=True, **rest))


def played(table: "Table", learner: "Learner", seed: int, every_round: bool = False) -> "Result":
    from game import simulate

    hidden = table.costs.size < LONG_TABLE or not sys.stderr.isatty()
    with click.progressbar(length=table.rounds, file=sys.stderr, hidden=hidden) as bar:
        return simulate(
            learner,
            table.costs,
            outcomes=table.outcomes,
            errors=table.errors,
            seed=seed,
            points=table.rounds if every_round else 1,
            progress=lambda done: bar.update(done - bar.pos),
        )


def echo(text: str) -> None:
    """A redirected Windows console has a code page that may lack a letter of someone's name."""
    encoding = sys.stdout.encoding or "ascii"
    click.echo(
        text.replace("−", "-").replace("’", "'").encode(encoding, "replace").decode(encoding)
    )


def contents(file: Path) -> bytes:
    from webapp.spreadsheets import MAX_BYTES

    try:
        with click.open_file(file, "rb") as stream:
            data: bytes = stream.read(MAX_BYTES + 1)  # enough to tell that it is too large
    except OSError as error:
        raise click.FileError(str(file), error.strerror) from None
    return data


def write_export(path: Path, table: "Table", learner: "Learner", result: "Result") -> None:
    from webapp.lab.every_round import learner_columns, write_rounds

    try:  # never over a file that exists, which might be the table itself
        with path.open("x", encoding="utf-8", newline="") as file:
            write_rounds(file, table, learner_columns(learner, result, table.experts, table))
    except OSError as error:
        raise click.FileError(str(path), error.strerror) from None


def report(
    table: "Table", reading: "Reading", learner: "Learner", result: "Result"
) -> dict[str, object]:
    return {
        "learner": learner.name,
        "form": table.form,
        "cells": reading.settled["cells"],
        "rounds": table.rounds,
        "experts": table.experts,
        "outcome": next((column.name for column in reading.having("outcome")), None),
        "learner_cost": result.learner_cost,
        "best_expert": table.experts[result.best_expert],
        "best_cost": result.best_cost,
        "regret": result.regret,
        "bound": result.bound,
        "blend_cost": result.blend_cost,
        "notes": [table.summary, *table.notes],
    }


def summary(table: "Table", learner: "Learner", result: "Result") -> Iterator[str]:
    from webapp.lab.findings import shown_regret

    yield from (table.summary, *table.notes)
    yield f"\n{learner.title}, {table.rounds:,} rounds, {len(table.experts):,} experts"
    expected = " (expected)" if learner.randomized else ""
    yield f"  Learner's cost  {figure(result.learner_cost)}{expected}"
    yield f"  Best expert     {figure(result.best_cost)} ({table.experts[result.best_expert]})"
    yield f"  Regret          {figure(shown_regret(result, figure))}"
    if result.blend_cost is not None:
        yield f"  Blend's cost    {figure(result.blend_cost)}"
    if result.bound is not None:
        yield f"  Guarantee       cost at most {figure(result.bound)}"
    elif result.average_bound is not None:
        yield f"  Guarantee       cost at most {figure(result.average_bound)}, averaged over seeds"
    else:
        yield "  Guarantee       none"


def figure(value: float) -> str:
    return f"{value:z.4g}" if abs(value) < 1 else f"{value:,.3f}".rstrip("0").removesuffix(".")
