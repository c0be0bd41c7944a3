"""The form in which a table's sender corrects how it was read.

An option that the reader only proposed is sent as an empty value, so it stays a proposal, and
follows along when another choice changes what the table is.
"""

from itertools import filterfalse
from typing import Any

from flask import request

from game import Refusal
from webapp.drawing.words import clipped
from webapp.lab.reader.choices import QUESTIONS, Choices
from webapp.lab.reader.reading import Reading
from webapp.web.confirming import Corrections, Preview, PreviewColumn, corrections_sent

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


def preview_of(reading: Reading) -> Preview:
    """The file's columns, followed by any experts that a long table names."""
    columns = []
    for each in reading.columns:
        role = "?" if each.in_doubt else each.role
        why = each.reason if role == "ignored" else ""
        columns.append(PreviewColumn(each.key, each.name, role, each.cells, why, not each.pivoted))
    corrections = Corrections.model_validate(reading.choices, from_attributes=True)
    header = int(reading.settled.get("header") or 0)
    return Preview(columns, reading.rows, reading.count, header, corrections)


def selects_of(reading: Reading) -> dict[str, list[tuple[object, ...]]]:
    """The choices that matter to this file, as arguments of the macro `select`.

    An open question is urgent, and so is a code page, which is only a guess.
    """
    selects: dict[str, list[tuple[object, ...]]] = {"urgent": [], "other": []}
    every = QUESTIONS | {
        "encoding": ("Names should read like", code_pages(reading)),
        "sheet": ("Sheet", {name: name for name in reading.sheets}),
    }
    for field, (label, answers) in every.items():
        chosen, settled = getattr(reading.choices, field), reading.settled.get(field)
        if chosen or settled is not None or field == "cells":
            options = dict(answers)
            if not chosen:
                options = {"": options.pop(settled or "", "Choose…")} | options
            is_urgent = (settled == "" and not chosen) or field == "encoding"
            selects["urgent" if is_urgent else "other"].append(
                (label, field, options, chosen or "")
            )
    return selects


def code_pages(reading: Reading) -> dict[str, str]:
    """Each code page with a sample of the file in it, so that the right one can be recognised."""
    current = reading.settled.get("encoding", "utf_8")
    texts = (
        text.removesuffix("…") for each in reading.columns for text in (each.name, *each.cells)
    )
    sample = next(filterfalse(str.isascii, texts), "").encode(current, "replace")
    return {
        page: f"{clipped(sample.decode(page, 'replace'), 24)} ({title})".strip()
        for page, title in CODE_PAGES.items()
    }


def choices_sent() -> Choices:
    fields: dict[str, Any] = {"sheet": request.form.get("sheet") or None}
    for field, (label, answers) in (QUESTIONS | {"encoding": ("Encoding", CODE_PAGES)}).items():
        fields[field] = request.form.get(field) or None
        if fields[field] not in (None, *answers):
            raise Refusal(f"Choose “{label}” from its list.")
    is_same_sheet = request.form.get("sheet", "") == request.form.get("sheet_shown", "")
    corrections = corrections_sent(FILE_ROLES) if is_same_sheet else Corrections()
    return Choices(
        **fields, **corrections.model_dump(include={"roles", "header"}), rows=(*corrections.rows,)
    )
