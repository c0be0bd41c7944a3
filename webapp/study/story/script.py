"""The story's text is written as a script, in which `@imp` begins a speech by the imp.

The speakers are the symbols of static/art/cast.svg.
"""

import re


def prose(text: str) -> str:
    """The text on one line, with spaces that do not break inside its formulas."""
    line = " ".join(text.split())
    return re.sub(" [=≤≥−+] |log₂ n|ln n", lambda part: part[0].replace(" ", "\u00a0"), line)


def speeches(script: str) -> list[list[str]]:
    """Each speaker with their words.

    >>> speeches("@imp Ha! @robot-oops Oh no.")
    [['imp', 'Ha!'], ['robot-oops', 'Oh no.']]
    """
    return [prose(each).split(" ", 1) for each in script.split("@")[1:]]
