"""Gives each expert a column, in a long table that has a row for each round and expert."""

from collections.abc import Hashable, Iterable
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from webapp.lab.reader import names
from webapp.lab.reader.limits import check_size
from webapp.lab.reader.moments import time_columns
from webapp.lab.reader.reading import Ambiguity, Column, Reading, named
from webapp.lab.reader.rows import NumberRows
from webapp.spreadsheets.cells import quoted
from webapp.spreadsheets.grid import FIRST_ROWS, Grid

OPTION = "--long ROUND EXPERT VALUE, or --ignore NAME"


def propose_long(reading: Reading, body: Grid) -> None:
    text = [each for each in reading.columns if each.reason == "text"]
    if not reading.having("names") and sum(each.chosen for each in reading.having("expert")) < 2:
        for column in naming_columns(reading, text, body):
            column.role = "names"
    if not reading.having("names"):
        return
    values = reading.having("expert")
    if len(found := reading.having("names")) > 1:
        raise Ambiguity(
            f"The table is long, and {named(found)} could each name its experts.", OPTION
        )
    surer = [each for each in values if each.chosen]
    surer = surer or [each for each in values if names.VALUE.search(names.words(each.name))]
    if len(value := surer or values) > 1:
        raise Ambiguity(
            f"The table is long, and {named(value)} could each hold its values.", OPTION
        )
    for column in {*values} - {*value}:
        column.leave_out("spare")
    for column in text:
        if column.role != "names" and is_filled(column):
            column.role = "label"
    if reading.choices.long:
        for column in reading.having("label"):
            column.leave_out("spare")


def naming_columns(reading: Reading, text: list[Column], body: Grid) -> list[Column]:
    """The columns that may name the experts: their names repeat, and so do the rounds."""
    values = reading.having("expert")
    has_value = any(names.VALUE.search(names.words(each.name)) for each in values)
    numbered = [each for each in values if names.EXPERT.fullmatch(names.words(each.name))]
    found = [
        each
        for each in text + (numbered if has_value else [])
        if 1 < len(set(each.cells)) < len(each.cells) and is_filled(each) and not each.chosen
    ]
    surer = [each for each in found if names.EXPERT.search(names.words(each.name))]
    if not (surer or (found and len(values) == 1)):
        return []
    labels = [each for each in reading.having("label") if each not in surer]
    moment = time_columns(labels)[0]
    for key in [moment] if moment else [[each] for each in labels if [each] != found]:
        rounds = set(zip(*(body.column(reading.columns.index(each)) for each in key), strict=True))
        if 1 < len(rounds) < len(body.lines) - 1:
            return surer[:1] or [each for each in found if each not in key]
    return []


def is_filled(column: Column) -> bool:
    return 3 * column.cells.count("") < len(column.cells)


def pivot(rows: NumberRows, reading: Reading) -> None:
    (by,), (value,) = reading.having("names"), reading.having("expert")
    tidied = {name: " ".join(normalize("NFC", name).split()) for name in set(rows.labels[by])}
    experts = list(map(tidied.__getitem__, rows.labels.pop(by)))
    column, firsts = groups(experts)
    # A label that is new in every row, or that follows from the expert, is not the round's.
    rows.labels = {
        key: cells
        for key, cells in rows.labels.items()
        if (len(set(cells)) < len(cells) or key.chosen)
        and len(set(zip(experts, cells, strict=True))) > len(firsts)
    } or rows.labels
    row, starts = groups(zip(*rows.labels.values(), [""] * len(experts), strict=True))
    check_size(len(starts), len(firsts))
    cell, seen = groups((row * len(firsts) + column).tolist())
    if len(seen) < len(cell):
        twice = int((seen[cell] != np.arange(len(cell))).argmax())
        both = f"Rows {rows.numbers[seen[cell[twice]]]} and {rows.numbers[twice]}"
        cause = f"{both} both give {quoted(experts[twice])} a value for one round."
        raise Ambiguity(f"{cause} Is there a label that tells them apart?", "--role NAME label")
    outcomes = reading.having("outcome")
    wide = np.full((len(starts), len(firsts) + len(outcomes)), np.nan)
    wide[row, column] = rows.values[:, rows.played.index(value)]
    for outcome in outcomes:
        truths = rows.values[:, rows.played.index(outcome)]
        np.fmax.at(wide[:, -1], row, truths)
        if (differs := truths < wide[row, -1]).any():
            cause = f"Row {rows.numbers[differs.argmax()]} has another outcome than the rest of its"
            raise Ambiguity(f"{cause} round. Does {by} really name the experts?", OPTION)
    rows.take(starts)
    sample = wide[:FIRST_ROWS].T.tolist()
    found = [(experts[first], cells) for first, cells in zip(firsts, sample, strict=False)]
    added = [
        Column(name, name, [f"{x:.12g}".replace("nan", "") for x in cells], pivoted=True)
        for name, cells in found
    ]
    rows.played, rows.values = added + outcomes, wide
    reading.columns += added
    reading.notes.append(
        f"The table is long: {by} names the experts, and {value} has their values."
    )


def groups(keys: Iterable[Hashable]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each key's group, numbered as they first appear, and each group's first position."""
    known: dict[Hashable, int] = {}
    numbers = np.array([known.setdefault(key, len(known)) for key in keys])
    return numbers, np.unique(numbers, return_index=True)[1]
