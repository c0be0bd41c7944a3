"""Numbers as people type them, with a decimal comma or point and any kind of minus.

A form sends these from text inputs, because a browser's number input drops a comma silently.
"""

import re
import unicodedata
from typing import Annotated

from pydantic import BeforeValidator, FiniteFloat

from game import Refusal

PLAIN_SIGNS = str.maketrans("−–\u2010’", "---'")
# The whole part has groups of three, all set off by one mark. Decimals follow another mark.
GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([,. '])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d*)?")
DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
LONGEST = 40  # characters


def number_in(typed: str, whole: bool = False) -> float:
    """Read a typed number. With `whole`, a mark before three digits can only group thousands.

    >>> number_in("11,67"), number_in("−0,125"), number_in("1.234,5"), number_in("1,000", True)
    (11.67, -0.125, 1234.5, 1000.0)
    """
    wanted = "a whole number, such as 12" if whole else "a number, such as 12 or 0.5"
    if len(typed := typed.strip()) > LONGEST:
        raise Refusal(f"it must be {wanted}.")
    text = unicodedata.normalize("NFKC", typed).translate(PLAIN_SIGNS)
    if grouped := GROUPED.fullmatch(text):
        digits, mark, decimals = grouped.groups("")
        ungrouped = digits.replace(mark, "") + decimals
        if whole or decimals or mark not in ".," or digits.count(mark) > 1:
            text = ungrouped
        elif mark == ",":  # a lone point is the decimal mark, as on every screen
            small = text.replace(",", ".").rstrip("0").rstrip(".")
            raise Refusal(f"“{text}” could mean {ungrouped} or {small}. Type the one you mean.")
    if not DECIMAL.fullmatch(text):
        raise Refusal(f"it must be {wanted}.")
    return float(text.replace(",", "."))


def reading(whole: bool) -> BeforeValidator:
    def read(given: object) -> object:
        return number_in(str(given), whole) if isinstance(given, str | bool) else given

    return BeforeValidator(read)


TypedNumber = Annotated[FiniteFloat, reading(whole=False)]
TypedWholeNumber = Annotated[int, reading(whole=True)]
