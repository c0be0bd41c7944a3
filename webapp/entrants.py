"""A student's Python file, run on the machine of whoever gave the command."""

import inspect
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from game import Chooser, Learner, Refusal, Voter

MODULE = "your_learner"  # not __main__, so that the file's own trials do not run
Made = TypeVar("Made")


class NoEntrant(Refusal):
    """The file ran, but it defines nothing that can play."""


def classes_in(file: Path, *bases: type) -> list[Any]:
    sys.path.insert(0, str(file.parent))  # as Python does for a script
    kinds = dict.fromkeys(
        kind
        for kind in runpy.run_path(str(file), run_name=MODULE).values()
        if inspect.isclass(kind) and issubclass(kind, bases) and kind.__module__ == MODULE
    )
    parents = {parent for kind in kinds for parent in kind.__bases__}
    wanted = [kind for kind in kinds if not (kind in parents and inspect.isabstract(kind))]
    if not wanted:
        names = " or ".join(f"game.{base.__name__}" for base in bases)
        raise NoEntrant(f"{file} defines no subclass of {names}.")
    return wanted


def learners_in(file: Path) -> list[Learner]:
    return list(map(made, classes_in(file, Chooser, Voter)))


def entrant_in(file: Path, wanted: str | None, *bases: type) -> Any:
    """An object of the file's only class with such a base, or of the one that is wanted."""
    kinds = classes_in(file, *bases)
    found = [kind for kind in kinds if wanted in (None, kind.__name__)]
    if len(found) != 1:
        raise Refusal(f"Choose one with --class: {', '.join(kind.__name__ for kind in kinds)}.")
    return made(found[0])


def made(kind: type[Made]) -> Made:
    title = getattr(kind, "title", kind.__name__)
    if missing := getattr(kind, "__abstractmethods__", ()):
        raise Refusal(f"{title} needs a method {' and '.join(missing)}.")
    try:
        inspect.signature(kind).bind()
    except TypeError as error:
        raise Refusal(f"Give each setting of {title} a default: it is {error}.") from None
    return kind()


def own_lines(error: BaseException, file: Path) -> list[traceback.FrameSummary]:
    return [
        each for each in traceback.extract_tb(error.__traceback__) if each.filename == str(file)
    ]


@contextmanager
def running(file: Path) -> Iterator[None]:
    """Run a student's code in its own folder, and show an error with their lines and none of ours.

    The path must be absolute.
    """
    try:
        with chdir(file.parent):
            yield
    except Refusal:
        raise
    except (Exception, SystemExit) as error:
        lines = [
            *traceback.format_list(own_lines(error, file)),
            *traceback.format_exception_only(error),
        ]
        raise click.ClickException(f"{file} went wrong.\n{''.join(lines).rstrip()}") from None
