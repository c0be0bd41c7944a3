"""What the commands share: options, printing, progress bars and messages about files."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

epsilon_option = click.option(
    "--epsilon",
    default=0.5,
    show_default=True,
    metavar="E",
    help="The learning rate of a built-in learner: the share of its weight that an expert loses "
    "for a cost of 1.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def echo(text: str) -> None:
    """Print text, also to a redirected Windows console, whose code page may lack some letters."""
    encoding = sys.stdout.encoding or "ascii"
    plain = text.replace("−", "-").replace("’", "'")
    click.echo(plain.encode(encoding, "replace").decode(encoding))


def progress_bar(length: int, hidden: bool = False) -> Any:
    """A bar on standard error, shown only if a person is there to see it."""
    hidden = hidden or not sys.stderr.isatty()
    return click.progressbar(length=length, file=sys.stderr, hidden=hidden)


@contextmanager
def explained(file: Path) -> Iterator[None]:
    """Turn a failure to read or write this file into a message that names it."""
    try:
        yield
    except OSError as error:
        raise click.FileError(str(file), error.strerror) from None
