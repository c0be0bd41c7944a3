"""Draws once what many screens share, and leaves holes for what they do not."""

import re
from collections.abc import Callable

from markupsafe import Markup, escape

HOLE = re.compile(r"<hole (\d)>")  # no text can pass for one, since it would have been escaped


def stencil(draw: Callable[..., Markup], holes: int) -> Callable[..., Markup]:
    """A quicker `draw`, for one that only prints its arguments and never looks at them.

    >>> stencil(Markup("<b>{1}</b>{0}{1}").format, 2)("<", Markup("<br>"))
    Markup('<b><br></b>&lt;<br>')
    """
    pieces = HOLE.split(str(draw(*(Markup(f"<hole {number}>") for number in range(holes)))))
    order = list(map(int, pieces[1::2]))

    def fill(*contents: str) -> Markup:
        filled = pieces.copy()
        filled[1::2] = [
            each if isinstance(each, Markup) else escape(each)
            for each in map(contents.__getitem__, order)
        ]
        return Markup("".join(filled))

    return fill
