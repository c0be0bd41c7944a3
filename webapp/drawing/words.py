"""Small pieces of sentences and labels."""

import re
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix


def clipped(name: str, length: int) -> str:
    """Someone's text, short enough to label a line and free of what XML forbids."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    return name if len(name) <= length else f"{name[: length - 1]}…"


def shortened(names: Sequence[str], length: int) -> dict[str, str]:
    """Each name, clipped. Those that would then look alike show where they differ.

    >>> list(shortened(["Bus", "The long way, north", "The long way, south"], 12).values())
    ['Bus', 'The…north', 'The…south']
    """
    short = {name: clipped(name, length) for name in names}
    for start, count in Counter(short.values()).items():
        if count > 1:
            alike = [name for name in short if short[name] == start]
            shared = commonprefix(alike)  # noqa: RUF071 - these are no paths
            cut = len(re.sub(r"[^\W_]{0,5}$", "", shared))  # back to the start of a short word
            head = shared[: length // 4].rstrip()
            short |= {name: clipped(f"{head}…{name[cut:]}", length) for name in alike}
    uses = Counter(short.values())
    return {
        name: f"{clipped(each, length - 3)} #{number}" if uses[each] > 1 else each
        for number, (name, each) in enumerate(short.items(), 1)
    }


def listed(names: Sequence[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def capitalised(words: str) -> str:
    """The words with a capital first, and with any names among them left as they are."""
    return words[:1].upper() + words[1:]
