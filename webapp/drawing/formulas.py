"""Numbers as LaTeX."""

import math

from webapp.drawing.numbers import amount, from_log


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
