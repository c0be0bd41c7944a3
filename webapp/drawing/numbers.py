"""How numbers are written on screen."""

import math
import time
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache

Writer = Callable[[float], str]
remembered = lru_cache(maxsize=4096)  # a hall's screens show the same few hundred numbers


def formatted(value: float, spec: str) -> str:
    """What `format` gives, with a true minus sign."""
    return format(value, spec).replace("-", "−")


@remembered
def digits_of(written: str) -> Decimal:
    return Decimal(written.replace(",", "").replace("−", "-"))


def rounded(value: float, places: int = 2) -> float:
    """Round a half away from zero, as at school, even one that float noise left just short.

    Two screens may add the same costs in different orders, and must still agree.

    >>> rounded(2.075), rounded(2.074999998), rounded(2.0749), rounded(-0.125), rounded(2.5, 0)
    (2.08, 2.08, 2.07, -0.13, 3.0)
    """
    # At two places this is the noise of 1,000 costs that are each kept to nine.
    noise = 5 * 10.0 ** (-5 - places)
    return round(float(value) + math.copysign(noise, value), places)


@remembered
def amount(value: float) -> str:
    """Write a cost: whole if it is whole, otherwise to two places.

    >>> amount(3.0), amount(35 / 3), amount(-0.5), amount(-0.001)
    ('3', '11.67', '−0.50', '0.00')
    """
    whole = abs(value - round(value)) < 1e-7  # each round of a sum is kept to nine places
    return formatted(rounded(value), "z,.0f" if whole else "z,.2f")


def as_shown(value: float, write: Writer = amount) -> float:
    """The number that a reader sees, and would type into a calculator.

    >>> as_shown(35 / 3), as_shown(-12345.6, rough)
    (11.67, -12346.0)
    """
    return float(digits_of(write(value)))


def shown_sum(terms: Sequence[float], write: Writer = amount) -> float:
    """The sum to write beside these terms: that of the terms as they are shown, so it adds up.

    >>> amount(5.696 - 3.484), amount(shown_sum([5.696, -3.484]))
    ('2.21', '2.22')

    A sum that is written more finely than its largest term keeps its own digits.

    >>> in_units(shown_sum([5.7004, -5.7], in_units))
    '0.0004'
    """
    shown = [as_shown(each, write) for each in terms]
    largest, error = max(shown, key=abs), as_shown(sum(terms), write) - sum(shown)
    is_finer = not math.isclose(as_shown(largest + error, write) - largest, error, rel_tol=1e-6)
    return sum(terms if is_finer else shown)


def is_difference_of(gap: str, first: str, second: str) -> bool:
    """Whether these numbers still subtract exactly, now that each has been rounded and written.

    >>> is_difference_of("−0.19", "0.97", "1.16"), is_difference_of("0.18", "1.16", "0.97")
    (True, False)
    """
    return digits_of(first) - digits_of(second) == digits_of(gap)


def rough(value: float) -> str:
    """A number of any size, short enough for a scoreboard.

    >>> rough(248003.4), rough(9999.7), rough(-0.000123456), rough(2.5e12)
    ('248,003', '10,000', '−0.0001235', '2.5e+12')
    """
    value *= 1 + 1e-12  # so that a half goes away from zero, as in `rounded`
    return formatted(value, "z,.0f" if 1e3 <= abs(value) < 1e9 else "z,.4g")


def in_units(value: float) -> str:
    """Write a cost as `amount` does, but allow for a table's tiny or vast units.

    >>> in_units(0.00042), in_units(254458.26), in_units(3e20), in_units(1e-15)
    ('0.00042', '254,458', '3e+20', '1e−15')
    """
    if 0 < abs(value) < 0.1 or abs(value) >= 1e12:
        return formatted(value, ".3g")
    return amount(rounded(value, 0) if abs(value) >= 100_000 else value)


def percent(share: float) -> str:
    """Write a share as a percentage. One that is merely close to none or all is not rounded to it.

    >>> percent(1 / 3), percent(0.001), percent(0.999), percent(1)
    ('33%', '<1%', '>99%', '100%')
    """
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{rounded(100 * share, 0):.0f}%"


@remembered
def from_log(log: float) -> str:
    """Write a weight, given its natural log because it may be too small for a float.

    >>> from_log(math.log(0.25)), from_log(2000 * math.log(0.5)), from_log(-math.inf)
    ('0.25', '8.7e−603', '0')
    """
    if log == -math.inf:
        return "0"
    if log > math.log(0.001):
        return f"{math.exp(log):.3g}"
    exponent, fraction = divmod(log / math.log(10), 1)
    digits, _, carry = f"{10**fraction:.1e}".partition("e")
    return f"{digits}e−{-int(exponent) - int(carry)}"


def moment(seconds: float) -> str:
    """Write a date and time in the server's zone."""
    return time.strftime("%d %b %Y, %H:%M %Z", time.localtime(seconds)).lstrip("0")


def counted(number: float, noun: str) -> str:
    """A number with its noun, in the singular or the plural.

    >>> counted(1, "mistake"), counted(2.5, "mistake"), counted(0, "switch")
    ('1 mistake', '2.50 mistakes', '0 switches')
    """
    plural = noun + ("es" if noun.endswith(("ch", "s")) else "s")
    return f"{amount(number)} {noun if amount(number) == '1' else plural}"
