"""A tournament of students' files. Each has a process of its own, and each match a time limit."""

import ast
import multiprocessing
import os
import traceback
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from functools import cache
from pathlib import Path
from typing import Any

from pebble import ProcessExpired, ProcessPool

from game import Refusal, Result, duel
from game.adversaries import ADVERSARIES
from game.experiments import Match
from webapp.entrants import NoEntrant, learners_in, own_lines
from webapp.terminal import echo, progress_bar

# One of these marks an environment of venv, virtualenv, uv or conda, whatever it is called.
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate")
# Its files are in these. The rest is the student's, who may have run `python -m venv .`.
ENVIRONMENT_FOLDERS = {"bin", "scripts", "lib", "lib64", "library", "include", "share", "tools"}
PACKAGE_FOLDERS = {"site-packages", "dist-packages", "node_modules"}

loaded = cache(learners_in)  # in a worker, which only ever sees one file


def files_in(root: Path) -> Iterator[Path]:
    """The Python files in a folder and those below it, but not those of installed packages."""
    for place, folders, files in os.walk(root):
        is_environment = any(Path(place, mark).exists() for mark in ENVIRONMENT_MARKS)
        skipped = PACKAGE_FOLDERS | ENVIRONMENT_FOLDERS if is_environment else PACKAGE_FOLDERS
        folders[:] = [name for name in folders if not (is_hidden(name) or name.lower() in skipped)]
        for name in files:
            if name.lower().endswith(".py") and not is_hidden(name):
                yield Path(place, name)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__"))


def may_play(path: Path) -> bool:
    """Whether the file defines a subclass, or has a fault that only running it will report."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse(path.read_bytes()))
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return any(isinstance(node, ast.ClassDef) and node.bases for node in nodes)


def quieten() -> None:
    """Shut a worker's input and output: prints would bury the table, and nobody will type."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)


def guarded(file: Path, work: Callable[..., object], *arguments: object) -> object:
    """Do the work in the file's folder. Whatever goes wrong becomes a plain Refusal."""
    try:
        with chdir(file.parent):
            return work(file, *arguments)
    except Refusal as refusal:
        raise Refusal(str(refusal)) from None
    except BaseException as error:  # even sys.exit
        places = [error] if isinstance(error, SyntaxError) else own_lines(error, file)[-1:]
        where = "".join(f" on line {each.lineno}" for each in places)
        last = traceback.format_exception_only(error)[-1].strip()[:200]
        raise Refusal(f"It crashed{where}: {last}") from None


def titles_in(file: Path) -> list[str]:
    try:
        return [str(each.title) for each in loaded(file)]
    except NoEntrant:
        return []


def one_match(file: Path, index: int, adversary: str, game: dict[str, Any]) -> Result:
    return duel(loaded(file)[index], adversary, **game).result


def rows_of(file: Path, name: str, seconds: float, game: dict[str, Any]) -> list[list[Match]]:
    with ProcessPool(1, initializer=quieten, context=multiprocessing.get_context("spawn")) as pool:

        def answer(*work: object) -> tuple[Any, str | None]:
            try:
                return pool.schedule(guarded, [file, *work], timeout=seconds).result(), None
            except TimeoutError:
                return None, f"It passed the time limit of {seconds:g} s."
            except ProcessExpired:
                return None, "It ended its own process."
            except Refusal as refusal:
                return None, str(refusal)

        titles, fault = answer(titles_in)
        return [
            [
                Match(
                    f"{name}: {title}" if titles and titles[1:] else name,
                    script.title,
                    *((None, fault) if fault else answer(one_match, index, script.name, game)),
                )
                for script in ADVERSARIES.values()
            ]
            for index, title in enumerate([""] if fault else titles)
        ]


def rows_of_folder(folder: Path, seconds: float, game: dict[str, Any]) -> list[list[Match]]:
    """Play every file that may have a learner, and name those whose hand-in has none."""
    root = folder.resolve()
    names = {
        file: file.relative_to(root).with_suffix("").as_posix() for file in sorted(files_in(root))
    }

    def of_file(file: Path) -> list[list[Match]]:
        rows = rows_of(file, names[file], seconds, game) if may_play(file) else []
        bar.update(1)
        return rows

    with progress_bar(len(names)) as bar, ThreadPoolExecutor(os.cpu_count()) as threads:
        played = dict(zip(names, threads.map(of_file, names), strict=True))
    entered = {above for file in names if played[file] for above in (file, *file.parents)}
    if not entered:
        raise Refusal(f"No file in {folder} defines a subclass of game.Chooser or game.Voter.")
    if idle := [
        names[file] for file in names if root / file.relative_to(root).parts[0] not in entered
    ]:
        echo(f"These files define no learner: {', '.join(idle)}.\n")
    return [row for rows in played.values() for row in rows]
