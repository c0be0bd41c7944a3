"""Reads a TOML file that an instructor wrote: a few settings, and then a list of [[step]]s."""

import re
import tomllib
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from pydantic import BaseModel

from game.vocabulary import BadField, Refusal
from webapp.web.parsing import parsed
from webapp.web.toml_typos import first_typo, line_of, refusal_at

MOST_BYTES = 50_000
# tomllib's time and memory grow with the square of a name's parts. Texts are searched too, so that
# no name can pass for one, and that is why so many are allowed.
MOST_DOTS = 20
DOTTED_NAME = re.compile(
    rf"""(?:\.[ \t]*(?:[\w-]++|"(?:\\.|[^"\\\n])*"|'[^'\n]*')[ \t]*){{{MOST_DOTS + 1}}}"""
)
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
    """`shape` has a field `step`. `read_step` also gets the steps that came before."""
    if dotted := DOTTED_NAME.search(text):
        line = text.count("\n", 0, dotted.start()) + 1
        raise Refusal(f"Line {line}: A name may have up to {MOST_DOTS} dots.")
    steps: list[Step] = []
    number, fields = 0, Fields()
    try:
        top = tidied(tomllib.loads(text))
        require_known(top, shape.model_fields)
        outline = parsed(shape, top)
        for given in top["step"]:
            number, fields = number + 1, {}
            steps.append(read_step(fields := tidied(given), steps))
    except (ValueError, RecursionError) as error:
        cause = error if isinstance(error, Refusal) else Refusal("This is not a TOML file.")
        raise first_typo(text) or located(text, number, cause, fields.get("title")) from None
    return outline, steps


def located(text: str, step: int, refusal: Refusal, title: object = "") -> Refusal:
    """The refusal with its place in the file. Step 0 is what stands above the first."""
    name = refusal.name if isinstance(refusal, BadField) else ""
    return refusal_at(step, line_of(text, step, name), str(refusal), title)


def require_known(fields: Fields, known: Collection[str]) -> None:
    """This comes first, or a misspelt name would be reported as a missing one, with no line."""
    for name in fields:
        if name not in known:
            raise BadField(f"“{name[:40]}” is none of {', '.join(known)}.", name)


def tidied(fields: Fields) -> Fields:
    plain = {name.lower(): value for name, value in fields.items()}
    if len(plain) < len(fields):
        raise Refusal("Two names differ only in their capitals.")
    return plain
