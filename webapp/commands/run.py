"""`regret-arena run`: play a learner through a table."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from game import Learner, Result
    from webapp.tables import Table

LONG_TABLE = 100_000  # cells: a smaller one is done before a progress bar could be read


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--learner", "name", required=True, metavar="NAME", help="Such as weighted-majority.")
@click.option("--epsilon", default=0.5, show_default=True, help="The learning rate.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Fixes Exp3's draws.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def run(file: Path, name: str, epsilon: float, seed: int, as_json: bool) -> None:
    """Play a learner through FILE, a CSV, TSV or xlsx table (- for standard input)."""
    from game import make_learner, simulate
    from webapp.tables import read_table

    make_learner(name, epsilon)  # a mistyped option should not wait for a large file
    table = read_table(contents(file))
    learner = make_learner(name, epsilon, rounds=table.rounds)
    hidden = table.costs.size < LONG_TABLE or not sys.stderr.isatty()
    with click.progressbar(length=table.rounds, file=sys.stderr, hidden=hidden) as bar:
        result = simulate(
            learner,
            table.costs,
            outcomes=table.outcomes,
            seed=seed,
            progress=lambda done: bar.update(done - bar.pos),
        )
    if as_json:
        click.echo(json.dumps(report(table, learner, result)))
    else:
        echo("\n".join(summary(table, learner, result)))


def echo(text: str) -> None:
    """A redirected Windows console has a code page that may lack a letter of someone's name."""
    encoding = sys.stdout.encoding or "ascii"
    click.echo(text.encode(encoding, "replace").decode(encoding))


def contents(file: Path) -> bytes:
    from webapp.tables import MAX_BYTES

    try:
        with click.open_file(file, "rb") as stream:
            data: bytes = stream.read(MAX_BYTES + 1)  # enough to tell that it is too large
    except OSError as error:
        raise click.FileError(str(file), error.strerror) from None
    return data


def report(table: "Table", learner: "Learner", result: "Result") -> dict[str, object]:
    return {
        "learner": learner.name,
        "form": table.form,
        "rounds": table.rounds,
        "experts": table.experts,
        "learner_cost": result.learner_cost,
        "best_expert": table.experts[result.best_expert],
        "best_cost": result.best_cost,
        "regret": result.regret,
        "bound": result.bound,
        "notes": table.notes,
    }


def summary(table: "Table", learner: "Learner", result: "Result") -> Iterator[str]:
    yield from table.notes
    yield f"\n{learner.title}, {table.rounds:,} rounds, {len(table.experts):,} experts"
    expected = " (expected)" if learner.randomized else ""
    yield f"  Learner's cost  {figure(result.learner_cost)}{expected}"
    yield f"  Best expert     {figure(result.best_cost)} ({table.experts[result.best_expert]})"
    yield f"  Regret          {figure(result.regret)}"
    if result.bound is not None:
        yield f"  Guarantee       cost at most {figure(result.bound)}"
    elif result.average_bound is not None:
        yield f"  Guarantee       cost at most {figure(result.average_bound)}, averaged over seeds"
    else:
        yield "  Guarantee       none"


def figure(value: float) -> str:
    return f"{value:.4g}" if abs(value) < 1 else f"{value:,.3f}".rstrip("0").removesuffix(".")
