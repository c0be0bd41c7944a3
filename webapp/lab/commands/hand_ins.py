"""The students' own Python files in a folder of hand-ins, found without running any."""

import ast
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from game import Refusal

# One of these marks an environment of venv, virtualenv, uv or conda, whatever it is called.
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate")
# Its files are in these. The rest is the student's, who may have run `python -m venv .`.
ENVIRONMENT_FOLDERS = {"bin", "scripts", "lib", "lib64", "library", "include", "share", "tools"}
PACKAGE_FOLDERS = {"site-packages", "dist-packages", "node_modules"}


class StudentFile(NamedTuple):
    path: Path  # absolute
    name: str  # its path in the folder, with no ending
    may_play: bool  # it defines a subclass, or has a fault that only running it will report
    is_imported: bool  # by a file beside or above it, so it need not have a learner


def hand_ins(folder: Path) -> list[StudentFile]:
    root = folder.resolve()
    parsed = {path: nodes_in(path) for path in sorted(files_in(root))}
    if not parsed:
        raise Refusal(f"{folder} holds no Python files.")
    imported: dict[Path, set[str]] = {}  # by folder
    for path, nodes in parsed.items():
        imported.setdefault(path.parent, set()).update(names_imported(nodes or []))
    return [
        StudentFile(
            path,
            path.relative_to(root).with_suffix("").as_posix(),
            nodes is None or any(isinstance(n, ast.ClassDef) and n.bases for n in nodes),
            any(path.stem in imported.get(above, ()) for above in path.parents),
        )
        for path, nodes in parsed.items()
    ]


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


def nodes_in(path: Path) -> list[ast.AST] | None:
    """The nodes of the file's syntax tree, or None if it cannot be read as Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.walk(ast.parse(path.read_bytes())))
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def names_imported(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.alias):
            yield from node.name.split(".")
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from node.module.split(".")
