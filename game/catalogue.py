"""Finds the class in each of a list of files, so that adding one takes one line."""

from collections.abc import Iterable
from importlib import import_module
from typing import TypeVar

Kind = TypeVar("Kind", bound=type)


def classes_in(package: str, files: Iterable[str], base: Kind) -> dict[str, Kind]:
    """The first subclass of `base` that each of these files defines, by the file's name."""

    def class_in(file: str) -> Kind:
        module = import_module(f"{package}.{file}")
        found: Kind = next(
            each
            for each in vars(module).values()
            if base in getattr(each, "__mro__", ()) and each.__module__ == module.__name__
        )
        return found

    return {file: class_in(file) for file in files}
