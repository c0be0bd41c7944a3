"""A tournament of students' files. Each has a process of its own, and each match a time limit."""

import multiprocessing
import os
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from game import Refusal, tournament
from game.adversaries import ADVERSARIES
from game.experiments import Match
from webapp.entrants import NoEntrant, learners_in, own_lines
from webapp.lab.commands.hand_ins import StudentFile
from webapp.terminal import progress_bar

Answer = TypeVar("Answer")
loaded = cache(learners_in)  # in a worker, which only ever sees one file


def quieten() -> None:
    """Shut a worker's input and output: prints would bury the table, and nobody will type."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)


def guarded(file: Path, work: Callable[..., Answer], *arguments: object) -> Answer | str:
    """Do the work in the file's folder. Returns its answer, or else why there is none."""
    try:
        with chdir(file.parent):
            return work(file, *arguments)
    except Refusal as refusal:
        return str(refusal)
    except BaseException as error:  # even sys.exit
        places = [error] if isinstance(error, SyntaxError) else own_lines(error, file)[-1:]
        where = "".join(f" on line {each.lineno}" for each in places)
        return f"It crashed{where}: {traceback.format_exception_only(error)[-1].strip()[:200]}"


def titles_in(file: Path) -> list[str]:
    try:
        return [str(each.title) for each in loaded(file)]
    except NoEntrant:
        return []


def one_match(file: Path, index: int, adversary: str, game: dict[str, Any]) -> Match:
    return tournament([loaded(file)[index]], [adversary], **game)[0][0]


def rows_of(file: Path, name: str, seconds: float, game: dict[str, Any]) -> list[list[Match]]:
    with ProcessPool(1, initializer=quieten, context=multiprocessing.get_context("spawn")) as pool:

        def answer(work: Callable[..., Answer], *arguments: object) -> Answer | str:
            try:
                found: Answer | str = pool.schedule(
                    guarded, [file, work, *arguments], timeout=seconds
                ).result()
            except TimeoutError:
                return f"It passed the time limit of {seconds:g} s."
            except ProcessExpired:
                return "It ended its own process."
            return found

        titles, rows = answer(titles_in), []
        if isinstance(titles, str):
            return [[Match(name, each.title, None, titles) for each in ADVERSARIES.values()]]
        for index, title in enumerate(titles):
            label = f"{name}: {title}" if len(titles) > 1 else name
            row = []
            for script in ADVERSARIES.values():
                match = answer(one_match, index, script.name, game)
                row.append(
                    Match(label, script.title, None, match)
                    if isinstance(match, str)
                    else match._replace(learner=label)
                )
            rows.append(row)
        return rows


def play_files(
    files: list[StudentFile], seconds: float, game: dict[str, Any]
) -> dict[StudentFile, list[list[Match]]]:
    def of_file(file: StudentFile) -> list[list[Match]]:
        rows = rows_of(file.path, file.name, seconds, game) if file.may_play else []
        bar.update(1)
        return rows

    with progress_bar(len(files)) as bar, ThreadPoolExecutor(os.cpu_count()) as threads:
        return dict(zip(files, threads.map(of_file, files), strict=True))
