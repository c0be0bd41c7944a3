"""What the text of one cell means."""

import re
import unicodedata
from functools import lru_cache

# The first word of each pair is 1.
PAIRS = ["up/down", "yes/no", "y/n", "true/false", "wahr/falsch", "vrai/faux", "verdadero/falso"]
PAIRS += ["+/-"]
CALLS = {word: 1.0 - place for pair in PAIRS for place, word in enumerate(pair.split("/"))}
MARKS = {"point": ".", "comma": ","}
CURRENCY = re.compile(
    r"(?<! ) *(?:(?:[a-z]{1,2} ?)?\$|円|元|(?<![a-z])(?:kr|zł|kč|ft|rs|r|lei|usd|eur|gbp|chf|jpy"
    r"|cny|inr|[cz]a[dr]|aud|nzd|sek|nok|dkk|pln|czk|brl|mxn|krw)(?![a-z])\.?) *"
)
ACCOUNTANTS_NEGATIVE = re.compile(r"\((.+)\)|(.*\d)-")
MISSING = re.compile(r"|#?n[/.]?[ade]\.?|tb[ad]|[+-]?nan|<na>|null|none|missing|\?+|-+|\.+")
TIME = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d))?")
PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
NUMBER = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+|[1-9]\d?({re.escape(group)}\d\d)+"
        rf"[{group}]\d{{3}})([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}


def plain(cell: str) -> str:
    """The cell in lower case, with ordinary digits, spaces and dashes, and $ for any currency."""
    if not cell.isascii():
        cell = "".join("$" if unicodedata.category(each) == "Sc" else each for each in cell)
        cell = re.sub("[−–—]", "-", unicodedata.normalize("NFKC", cell))
    return cell.strip().casefold()


def number(cell: str, decimal: str) -> float | None:
    """The number that the cell spells with this decimal mark, if it spells one.

    >>> number("1.234,5", ","), number("1.234,5", "."), number("₹ (1,200)", "."), number("5%", ".")
    (1234.5, None, -1200.0, 0.05)
    """
    text, signs = CURRENCY.subn("", plain(cell), count=1)
    if signs and text == "-":  # zero, in a spreadsheet's accounting format
        return 0.0
    if accountants := ACCOUNTANTS_NEGATIVE.fullmatch(text):
        text = "-" + (accountants[1] or accountants[2]).strip()
    digits = text.removesuffix("%").rstrip()
    if not NUMBER[decimal].fullmatch(digits):
        return None
    value = float(re.sub(rf"[^\de+\-{decimal}]", "", digits).replace(",", "."))
    return value / 100 if text.endswith("%") else value


@lru_cache(maxsize=20_000)
def any_number(cell: str) -> float | None:
    """The cell's number with either decimal mark, for use before the file's is known."""
    value = float(cell) if PLAIN_NUMBER.fullmatch(cell) else number(cell, ".")
    return number(cell, ",") if value is None else value


def is_call(cell: str) -> bool:
    return plain(cell) in CALLS or any_number(cell) in (0, 1, -1)


def is_value(cell: str) -> bool:
    return any_number(cell) is not None or plain(cell) in CALLS


def is_missing(cell: str) -> bool:
    return bool(MISSING.fullmatch(plain(cell)))


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def quoted(cell: str) -> str:
    """A cell's text, made short and printable for a one-line message."""
    shown = "".join(letter if letter.isprintable() else " " for letter in cell[:60])
    return f'"{shown}..."' if len(cell) > 60 else f'"{shown}"'
