"""Finds the line of a mistake in a TOML file of steps, and says what is wrong there.

tomllib keeps no positions, and stops where the text ceases to make sense, which for an unclosed
quote may be several steps later. So the text is cut into statements, and each is read alone.
"""

import re
import tomllib
from itertools import pairwise
from typing import NamedTuple

from game import Refusal

# Strings and comments are matched only so that nothing in them is taken for a statement.
TOKEN = re.compile(
    r"""^[ \t]*(?: (?P<heading>\[) | ["']?(?P<name>[\w-]+)["']?[ \t]*= )
    | "{3}(?:\\.|[^\\])*?(?:"{3,5}|\Z) | '{3}.*?(?:'{3,5}|\Z)
    | "(?:\\[^\n]|[^"\\\n])*"? | '[^'\n]*'? | \#[^\n]*""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
HEADING = re.compile(r"\s*\[\[\s*(step)\s*\]\]", re.IGNORECASE)
POSITION = re.compile(r"at line (\d+), column (\d+)")  # before Python 3.14, only in the message

UNCLOSED = 'The text has no closing quote. Text of several lines goes between """ and """.'
NOT_A_SETTING = 'A line must have the form name = value, such as kind = "bet", or start with #.'
BACKSLASH = "Write a backslash in text twice, as \\\\, or put the text in 'single quotes'."
# By how the error's message begins.
CAUSES = {
    "Illegal character '\\n'": UNCLOSED,
    "Found invalid character '\\n'": UNCLOSED,
    "Unterminated string": UNCLOSED,
    'Expected "\'"': UNCLOSED,
    "Unescaped": BACKSLASH,
    "Invalid hex": BACKSLASH,
    "Illegal character": "The line holds an invisible character. Type it again.",
    "Exceeds the limit": "That number is too long.",
    "maximum recursion": "Lists here are inside too many other lists.",
    "Invalid value": 'The value is missing, or is text without quotes. Write text as "text".',
    "Expected newline": "Something follows the value. Write a number as 0.5, with no comma or "
    'unit, and a quote inside text as \\".',
}


class Statement(NamedTuple):
    """A [[step]] or a setting, with all that follows it up to the next."""

    step: int  # from 1, or 0 above the first
    name: str  # in lower case, and empty for a [[step]]
    line: int
    text: str


def statements_of(text: str) -> list[Statement]:
    starts = [each for each in TOKEN.finditer(text) if each["heading"] or each["name"]]
    edges = [0, *(each.start() for each in starts), len(text)]
    found, step, line = [], 0, 1
    for start, (begins, ends) in zip([None, *starts], pairwise(edges), strict=True):
        step += bool(start and start["heading"])
        name = (start["name"] or "").lower() if start else ""
        found.append(Statement(step, name, line, text[begins:ends]))
        line += text.count("\n", begins, ends)
    return found


def refusal_at(step: int, line: int, cause: str, title: object = "") -> Refusal:
    where = f"Step {step}" if step else "At the top of the file"
    called = f" (“{str(title)[:60]}”)" if title else ""
    return Refusal(f"{where}{called}, line {line}: {cause}")


def line_of(text: str, step: int, name: str) -> int:
    """The line of a step's setting or, if it has no such setting, the line where it begins."""
    lines = {each.name: each.line for each in statements_of(text) if each.step == step}
    return lines.get(name, lines.get("", 1))


def first_typo(text: str) -> Refusal | None:
    """The first mistake that keeps the text from being a list of steps."""
    seen: set[tuple[int, str]] = set()
    spellings: set[str] = set()
    for statement in statements_of(text):
        step, name, line, words = statement
        if step and not name:
            heading = HEADING.match(words)
            spellings.add(heading[1] if heading else "")
            if not heading or len(spellings) > 1:
                return refusal_at(step, line, "Every step must begin with exactly [[step]].")
        if (step, name) in seen:
            hint = "If a new step begins here, put [[step]] above it."
            return refusal_at(step, line, f"“{name[:40]}” is given twice. {hint}")
        seen.add((step, name))
        try:
            tomllib.loads(words)
        except (ValueError, RecursionError) as error:
            below, cause = explained(statement, str(error))
            return refusal_at(step, line + below, cause)
    return None


def explained(statement: Statement, error: str) -> tuple[int, str]:
    """How many lines into the statement the mistake is, and its cause."""
    lines, at = statement.text.split("\n"), POSITION.search(error)
    below, column = (int(at[1]) - 1, int(at[2]) - 1) if at else (0, 0)
    mark, value = lines[below][column : column + 1], lines[0].partition("=")[2].strip()
    cause = next((CAUSES[each] for each in CAUSES if error.startswith(each)), NOT_A_SETTING)
    # A word processor or a web page puts these in, and an editor makes them hard to see.
    if mark == "\u00a0":
        return below, "A space here is a no-break space. Type it again."
    if mark in {*"“”„\u2018’"} or (cause == UNCLOSED and value.endswith(("”", "“"))):
        return below, 'Quotes must be straight, as in "text", and not curly.'
    if value[:3] in ('"""', "'''") and (not at or re.search(r"\n[ \t]*\w+ *=", statement.text)):
        return 0, f"The text that begins here has no closing {value[:3]}."
    if value.startswith("[") and error.startswith(("Unclosed array", "Invalid value")):
        return below, 'A list needs quotes, commas and both brackets, as in ["Yes", "No"].'
    return 0 if cause == UNCLOSED else below, cause
