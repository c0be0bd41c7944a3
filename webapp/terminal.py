"""What the commands share: options, printing, progress bars and messages about files."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from game import Hedge
from game.notation import term_of, value_of

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def number(text: str) -> float:
    """A number as people write it, such as 0.25 or 2/3."""
    if (value := value_of(term_of(text), {})) is None:
        raise ValueError(f"{text} is not a number.")
    return value


def epsilon_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add --epsilon and --eta. The command is given ε, whichever of them was used."""

    def settled(context: click.Context, _: object, epsilon: float | None) -> float:
        eta = context.params.pop("eta")
        if eta is not None and epsilon is not None:
            raise click.UsageError("Give --epsilon or --eta, and not both.")
        if epsilon is not None and not 0 < epsilon < 1:
            raise click.BadParameter("ε must be greater than 0 and less than 1.")
        return epsilon or (0.5 if eta is None else Hedge(eta).epsilon)

    share = "The share of its weight that an expert loses for a cost of 1.  [default: 0.5]"
    rate = "The same learning rate as Hedge writes it: 1 - epsilon = exp(-eta)."
    command = click.option("--eta", type=number, is_eager=True, help=rate)(command)
    return click.option("--epsilon", type=number, callback=settled, help=share)(command)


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
