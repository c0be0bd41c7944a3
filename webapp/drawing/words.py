"""Small pieces of sentences and labels."""

from collections.abc import Sequence


def clipped(name: str, length: int) -> str:
    """Someone's text, short enough to label a line and free of what XML forbids."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    return name if len(name) <= length else f"{name[: length - 1]}…"


def listed(names: Sequence[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def unbroken(formula: str) -> str:
    return formula.replace(" ", "\N{NO-BREAK SPACE}")
