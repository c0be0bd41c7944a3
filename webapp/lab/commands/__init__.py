"""The lab's two commands and their options. Each imports its work only when it runs."""

from pathlib import Path
from typing import Any, get_args

import click

from game.experiments import FORMS
from webapp.lab.reader.choices import QUESTIONS, Role
from webapp.terminal import epsilon_option, json_option

seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, help="The seed for every random choice."
)


def question_options(command: Any) -> Any:
    for name, (title, answers) in QUESTIONS.items():
        said = f"{title}. {'. '.join(answers.values())}."
        command = click.option(f"--{name}", type=click.Choice(answers), help=said)(command)
    return command


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option(
    "--learner",
    "name",
    required=True,
    metavar="NAME",
    help="The learner, such as weighted-majority.",
)
@epsilon_option
@seed_option
@json_option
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
    type=(str, click.Choice(get_args(Role))),
    metavar="NAME ROLE",
    multiple=True,
    help="Make a column a label, the outcome, an expert, a long table's names, or ignored.",
)
@question_options
@click.option(
    "--long",
    nargs=3,
    metavar="ROUND EXPERT VALUE",
    help="The three columns of a table that has a row for each round and expert.",
)
@click.option("--strike", metavar="ROWS", multiple=True, help="Leave out rows, such as 5,9-12.")
@click.option("--restore", metavar="ROWS", multiple=True, help="Play rows that look like totals.")
@click.option(
    "--header",
    type=click.IntRange(1, 10**7),
    metavar="ROW",
    help="The row that holds the column names.",
)
@click.option("--sheet", metavar="NAME", help="The workbook sheet to read.")
@click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1251.")
def run(**options: Any) -> None:
    """Play a learner through FILE, a CSV, TSV or xlsx table (- for standard input)."""
    from webapp.lab.commands.table_run import run_table

    run_table(**options)


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--rounds", type=click.IntRange(1, 100_000), default=1000)
@click.option("--experts", type=click.IntRange(2, 100), default=4)
@epsilon_option
@click.option("--form", type=click.Choice(FORMS), default="market")
@seed_option
@click.option(
    "--chart",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the chart.  [default: FILE with the ending .svg]",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, 3600),
    default=10,
    help="In a folder, the time that a learner has for each match.",
)
def tournament(**options: Any) -> None:
    """Play the learners in FILE, a Python file or a folder of them, beside the built-in ones."""
    from webapp.lab.commands.own_tournament import hold_tournament

    hold_tournament(**options)
