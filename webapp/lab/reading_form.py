"""The form in which a table's sender corrects how it was read.

An option that the reader only proposed is sent as an empty value, so it stays a proposal, and
follows along when another choice changes what the table is.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from flask import request
from pydantic import BaseModel

from game import Refusal
from webapp.drawing.words import clipped
from webapp.lab.reader.choices import QUESTIONS, Choices
from webapp.lab.reader.reading import REASONS, Reading
from webapp.web.confirming import Corrections, Preview, PreviewColumn, corrections_sent
from webapp.web.parsing import parsed

ROLES = {"expert": "Expert", "outcome": "Outcome", "ignored": "Left out"}
FILE_ROLES = ROLES | {"label": "Label", "names": "Expert names"}
LONG_ROLES = FILE_ROLES | {"expert": "Their values"}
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
    shown: str | None  # empty if the reading stopped at this choice, and None if before it


class Sent(BaseModel):
    choices: Choices


def preview_of(reading: Reading) -> Preview:
    """The file's columns, followed by any experts that a long table names."""
    columns = []
    for each in reading.columns:
        role = "?" if each.in_doubt else each.role
        why = REASONS[each.reason] if role == "ignored" else ""
        columns.append(PreviewColumn(each.key, each.name, role, each.cells, why, not each.pivoted))
    corrections = Corrections.model_validate(reading.choices, from_attributes=True)
    header = int(reading.settled.get("header") or 0)
    return Preview(columns, reading.rows, reading.count, header, corrections)


def selects_of(reading: Reading) -> Iterator[Select]:
    """The choices that matter to this file."""
    every = QUESTIONS | {
        "encoding": ("Names should read like", code_pages(reading)),
        "sheet": ("Sheet", {name: name for name in reading.sheets}),
    }
    for field, (label, options) in every.items():
        shown = getattr(reading.choices, field) or reading.settled.get(field)
        if shown is not None or field == "cells":
            yield Select(field, label, options, shown)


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


def choices_sent() -> Choices:
    fields = {field: request.form.get(field) or None for field in (*QUESTIONS, "encoding", "sheet")}
    if fields["encoding"] not in (None, *CODE_PAGES):
        raise Refusal("Choose one of the code pages in the list.")
    is_same_sheet = request.form.get("sheet", "") == request.form.get("sheet_shown", "")
    corrections = corrections_sent(FILE_ROLES) if is_same_sheet else Corrections()
    return parsed(Sent, {"choices": fields | corrections.model_dump()}).choices
