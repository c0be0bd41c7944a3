"""Reads a TOML file that an instructor wrote: a few settings, and then a list of [[step]]s."""

import re
import tomllib
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from pydantic import BaseModel

from game.vocabulary import BadField, Refusal
from webapp.web.parsing import parsed

MOST_BYTES = 50_000
# tomllib's time and memory grow with the square of a name's parts. Texts are searched too, so that
# no name can pass for one, and that is why so many are allowed.
MOST_DOTS = 20
DOTTED_NAME = re.compile(
    rf"""(?:\.[ \t]*(?:[\w-]++|"(?:\\.|[^"\\\n])*"|'[^'\n]*')[ \t]*){{{MOST_DOTS + 1}}}"""
)
LONG_TEXT = re.compile(r"""("{3}|'{3}).*?(\1|\Z)""", re.DOTALL)
STATEMENT = re.compile(r"""[ \t]*(?:(?P<heading>\[)|["']?(?P<name>[\w-]+)["']?[ \t]*=)""")
POSITION = re.compile(r"at line (\d+), column (\d+)")  # before Python 3.14, only in the message
# What went wrong, by tomllib's message. The character at which it stopped comes first.
CAUSES = {
    "[“”„\u2018’]": 'Quotes must be straight, as in "text", and not curly.',
    "\u00a0": "A space here is a no-break space. Type it again.",
    r""".?(Illegal character '\\n|Found invalid character '\\n|Unterminated|Expected "')""": (
        'A text has no closing quote. Text of several lines goes between """ and """.'
    ),
    ".?(Unescaped|Invalid hex)": (
        "Write a backslash in text twice, as \\\\, or put the text in 'single quotes'."
    ),
    ".?Illegal character": "The line holds an invisible character. Type it again.",
    ".?Unclosed array": 'A list here or above needs its commas and brackets, as in ["Yes", "No"].',
    ".?Invalid value": 'The value is missing, or is text without quotes. Write text as "text".',
    ".?Expected newline": (
        "Something follows the value. Write a number as 0.5, with no comma or unit, and a quote "
        'inside text as \\".'
    ),
    ".?Cannot overwrite": "This name is given twice. If a new step begins, put [[step]] above it.",
    ".?Cannot declare": "Every step must begin with exactly [[step]].",
    "": 'A line must have the form name = value, such as kind = "bet", or start with #.',
}
Fields = dict[str, Any]
Top = TypeVar("Top", bound=BaseModel)
Step = TypeVar("Step")


def text_of(file: bytes) -> str:
    if len(file) > MOST_BYTES:
        raise Refusal(f"The file may have up to {MOST_BYTES:,} bytes.")
    try:
        return file.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(
            "That is not a UTF-8 text file. Save it as UTF-8 and load it again."
        ) from None


def read_steps(
    text: str, shape: type[Top], read_step: Callable[[Fields, list[Step]], Step]
) -> tuple[Top, list[Step]]:
    """Read the settings and the steps, or refuse the file with the place of its first mistake.

    `shape` has a field `step`. `read_step` also gets the steps that came before.
    """
    document = document_in(text)
    steps: list[Step] = []
    number, fields = 0, Fields()
    try:
        top = tidied(document)
        require_known(top, shape.model_fields)
        outline = parsed(shape, top)
        for given in top["step"]:
            number += 1
            fields = {}  # so that a refusal by `tidied` does not take the last step's title
            fields = tidied(given)
            steps.append(read_step(fields, steps))
    except Refusal as refusal:
        raise located(text, number, refusal, fields.get("title")) from None
    return outline, steps


def document_in(text: str) -> Fields:
    if dotted := DOTTED_NAME.search(text):
        line = text.count("\n", 0, dotted.start()) + 1
        raise Refusal(f"Line {line}: A name may have up to {MOST_DOTS} dots.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines, at = text.split("\n"), POSITION.search(str(error))
        line, column = (int(at[1]), int(at[2])) if at else (len(lines), 0)
        said = lines[line - 1][column - 1 : column] + str(error)
        cause = next(words for pattern, words in CAUSES.items() if re.match(pattern, said))
        # tomllib reads on through an unclosed text, and stops steps later.
        if runs_on := next(
            (e for e in LONG_TEXT.finditer(text) if "\n[[step]]" in e[0] or not e[2]), None
        ):
            line = text.count("\n", 0, runs_on.start()) + 1
            cause = f"The text that begins here has no closing {runs_on[1]}."
        raise Refusal(f"{place_of(lines_in(text)[line - 1][0])}, line {line}: {cause}") from None
    except (ValueError, RecursionError):
        raise Refusal("A number in the file is too long, or a list is inside too many.") from None


def lines_in(text: str) -> list[tuple[int, str | None]]:
    """For each line, the number of its step and the name that it sets. A heading's is empty."""
    outside_texts = LONG_TEXT.sub(lambda found: "\n" * found[0].count("\n"), text)
    lines, step = list[tuple[int, str | None]](), 0
    for found in map(STATEMENT.match, outside_texts.split("\n")):
        if found and found["heading"]:
            step += 1
        lines.append((step, (found["name"] or "").lower() if found else None))
    return lines


def place_of(step: int) -> str:
    return f"Step {step}" if step else "At the top of the file"


def located(text: str, step: int, refusal: Refusal, title: object = "") -> Refusal:
    """The refusal with its place in the file. Step 0 is what stands above the first."""
    numbers = {line: number for number, line in enumerate(lines_in(text), 1)}
    name = refusal.name if isinstance(refusal, BadField) else ""
    number = numbers.get((step, name)) or numbers.get((step, ""), 1)
    called = f" (“{str(title)[:60]}”)" if title else ""
    return Refusal(f"{place_of(step)}{called}, line {number}: {refusal}")


def require_known(fields: Fields, known: Collection[str]) -> None:
    """Refuse an unknown name. Otherwise a misspelt one would be called missing, with no line."""
    for name in fields:
        if name not in known:
            raise BadField(f"“{name[:40]}” is none of {', '.join(known)}.", name)


def tidied(fields: Fields) -> Fields:
    plain = {name.lower(): value for name, value in fields.items()}
    if len(plain) < len(fields):
        raise Refusal("Two names differ only in their capitals.")
    return plain
