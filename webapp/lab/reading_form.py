"""The form in which a table's sender corrects how it was read.

An option that the reader only proposed is sent as an empty value, so it stays a proposal, and
follows along when another choice changes what the table is.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pydantic import BaseModel
from werkzeug.datastructures import MultiDict

from game import Refusal
from webapp.drawing.words import clipped
from webapp.lab.reader.reading import Choices, Reading
from webapp.web.parsing import parsed

PIVOTED_ROLES = {"expert": "Expert", "outcome": "Outcome", "ignored": "Left out"}
ROLES = PIVOTED_ROLES | {"label": "Label", "names": "Expert names"}
LONG_ROLES = ROLES | {"expert": "Their values"}
CHOICES = {
    "missing": (
        "Empty cells",
        {"rounds": "Leave out those rounds", "experts": "Leave out those experts"},
    ),
    "cells": (
        "The cells are",
        {
            "costs": "Costs: lower is better",
            "gains": "Gains: higher is better",
            "prices": "Prices: a rise is a gain",
            "calls": "Calls of the outcome",
            "forecasts": "Forecasts of the outcome",
        },
    ),
    "order": ("Order of play", {"file": "As in the file", "dates": "Oldest date first"}),
    "totals": ("Rows that look like totals", {"skip": "Leave them out", "play": "Play them"}),
    "decimal": ("Decimal mark", {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}),
}
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac_roman": "Old Mac",
    "cp850": "DOS, Western",
    "cp866": "DOS, Cyrillic",
    "latin_1": "Latin-1",
    "iso8859_2": "Latin-2",
    "koi8_r": "KOI8-R",
}


class Select(NamedTuple):
    field: str
    label: str
    options: dict[str, str]
    shown: str  # empty if reading stopped before this
    chosen: bool
    open: bool  # reading stopped at this

    @property
    def prominent(self) -> bool:
        """Whether to show it above the others. A code page is, being only a guess."""
        return self.field == "encoding"


class Sent(BaseModel):
    choices: Choices


def selects_of(reading: Reading) -> Iterator[Select]:
    """The choices that matter to this file."""
    header = int(reading.settled.get("header") or 1)
    rows = {str(row): f"Row {row}" for row in range(max(1, header - 20), header + 10)}
    every = CHOICES | {
        "encoding": ("Names should read like", code_pages(reading)),
        "sheet": ("Sheet", {name: name for name in reading.sheets}),
        "header": ("The header is", rows),
    }
    for field, (label, options) in every.items():
        chosen = getattr(reading.choices, field)
        if chosen or field in reading.settled or field == "cells":
            shown = str(chosen or reading.settled.get(field, ""))
            yield Select(
                field, label, options, shown, bool(chosen), not shown and field in reading.settled
            )


def code_pages(reading: Reading) -> dict[str, str]:
    """Each code page with a sample of the file in it, so that the right one can be recognised."""
    current = reading.settled.get("encoding", "utf_8")
    texts = [each.name for each in reading.columns]
    texts += [cell for each in reading.columns for cell in each.cells]
    sample = next((text for text in texts if not text.removesuffix("…").isascii()), "")
    found = {}
    for code_page, title in CODE_PAGES.items():
        with suppress(UnicodeError):
            read = sample.removesuffix("…").encode(current).decode(code_page, "replace")
            found[code_page] = f"{clipped(read, 24)} ({title})" if read else title
    return found or CODE_PAGES


def layout_of(choices: Choices) -> str:
    """The header and the sheet, as text. Roles go by position, so they end when this changes."""
    return f"{choices.header} {choices.sheet}"


def choices_in(form: "MultiDict[str, str]") -> Choices:
    given = {field: value for field, value in form.items() if value}
    fields = {field: given.get(field) for field in (*CHOICES, "encoding", "sheet", "header")}
    if fields["encoding"] not in (None, *CODE_PAGES):
        raise Refusal("Choose one of the code pages in the list.")
    roles = {field[5:]: role for field, role in given.items() if field.startswith("role:")}
    if form.get("layout") != f"{fields['header']} {fields['sheet']}":
        roles = {}
    return parsed(Sent, {"choices": fields | {"roles": roles}}).choices
