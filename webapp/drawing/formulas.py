"""Typesetting. Only ever pass our own formulas: the converter escapes nothing."""

import math
from functools import lru_cache

from markupsafe import Markup

from webapp.drawing.numbers import amount, from_log


@lru_cache(maxsize=4096)
def typeset(latex: str) -> Markup:
    from latex2mathml.converter import convert  # slow to import, and most pages have no formula

    return Markup(convert(latex, display="block"))


def figure(value: float) -> str:
    """A total as LaTeX. A comma would be set as punctuation, so there are none."""
    return amount(value).replace(",", "")


def weight(log: float) -> str:
    r"""A positive number as LaTeX, given its natural log.

    >>> weight(math.log(0.25)), weight(2000 * math.log(0.5))
    ('0.25', '8.7 \\times 10^{-603}')
    """
    digits, _, exponent = from_log(log).partition("e−")
    return rf"{digits} \times 10^{{-{exponent}}}" if exponent else digits


def ratio(value: float) -> str:
    return weight(math.log(value)) if value > 0 else "0"
