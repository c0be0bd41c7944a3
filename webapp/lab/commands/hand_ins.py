"""The students' own Python files in a folder of hand-ins, found without running any."""

import ast
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

# One of these marks an environment of venv, virtualenv, uv or conda, whatever it is called.
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate")
# Its files are in these. The rest is the student's, who may have run `python -m venv .`.
ENVIRONMENT_FOLDERS = {"bin", "scripts", "lib", "lib64", "library", "include", "share", "tools"}
PACKAGE_FOLDERS = {"site-packages", "dist-packages", "node_modules"}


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
