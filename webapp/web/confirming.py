"""The screen on which a person confirms how a file was read: `spreadsheets/preview.html`.

Its form holds what was shown, so only what the person changes counts as a correction. The rest
stays a proposal, and follows along when a correction changes what the file means.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from flask import request
from pydantic import BaseModel, Field

from webapp.spreadsheets.grid import column_key
from webapp.spreadsheets.lists import Spreadsheet
from webapp.spreadsheets.row_choices import MOST_SPANS, Span, rows_to_show, spans_in
from webapp.web.parsing import parsed


class Corrections(BaseModel):
    header: int | None = Field(default=None, ge=0, le=10**7)  # 0 says that there is none
    roles: dict[str, str] = {}  # by the column's key
    rows: list[Span] = Field(default=[], max_length=MOST_SPANS)
    every_row: bool = False  # is to be shown


class ShownForm(BaseModel):
    """The corrections so far, and how the form's controls stood when it was drawn."""

    corrections: Corrections = Corrections()
    header: int | None = None
    roles: dict[str, str] = {}
    ticks: dict[int, bool] = {}


class PreviewColumn(NamedTuple):
    key: str  # such as "column C"
    heading: str
    role: str
    cells: list[str]  # one for each row that is shown
    note: str = ""
    in_file: bool = True  # or else the caller shows it, as it does a long table's experts


@dataclass
class Preview:
    columns: list[PreviewColumn]
    rows: dict[int, str]  # those shown, by number, each with the reason if it is struck out
    count: int  # of all the rows below the header
    header: int
    corrections: Corrections

    @property
    def shown(self) -> str:
        return ShownForm(
            corrections=self.corrections,
            header=self.header,
            roles={column.key: column.role for column in self.columns},
            ticks={number: not reason for number, reason in self.rows.items()},
        ).model_dump_json()


def corrections_sent(roles: Collection[str]) -> Corrections:
    """The corrections in the request's form, where `roles` are those that a column may have."""
    form = request.form
    shown = parsed(ShownForm, form.get("shown", "{}").encode())
    if (header := form.get("header", shown.header, int)) != shown.header:
        return parsed(Corrections, {"header": header})  # the columns and rows are others now
    sent = {name[5:]: role for name, role in form.items() if name.startswith("role:")}
    chosen = shown.corrections.roles | dict(sent.items() - shown.roles.items())
    ticked = set(form.getlist("keep", int))
    turned = [(row, row, not was) for row, was in shown.ticks.items() if was != (row in ticked)]
    typed = spans_in(form.get("strike", ""), False) + spans_in(form.get("restore", ""), True)
    return parsed(
        Corrections,
        {
            "header": shown.corrections.header,
            "roles": {key: role for key, role in chosen.items() if role in roles},
            "rows": shown.corrections.rows + turned + typed,
            "every_row": "every_row" in form,
        },
    )


class ConfirmedList(NamedTuple):
    rows: dict[int, list[str]]  # those below the header that are not struck out
    preview: Preview


def confirmed(
    sheet: Spreadsheet, roles: Sequence[str], struck: Mapping[int, str], corrections: Corrections
) -> ConfirmedList:
    """A list as corrected, given a proposed role for each column and reasons to strike rows."""
    body = sheet.body
    numbers = np.array([*body], np.intp)
    every = rows_to_show(numbers, struck, corrections.rows, every=True)
    shown = rows_to_show(numbers, struck, corrections.rows, corrections.every_row)
    columns = []
    for index, (heading, role) in enumerate(zip(sheet.headings, roles, strict=True)):
        key, cells = column_key(index), [body[number][index] for number in shown]
        columns.append(PreviewColumn(key, heading, corrections.roles.get(key, role), cells))
    return ConfirmedList(
        {number: cells for number, cells in body.items() if not every[number]},
        Preview(columns, shown, len(body), sheet.header, corrections),
    )
