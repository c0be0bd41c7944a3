"""Puts the rounds in order, the oldest first."""

from itertools import pairwise

import numpy as np

from webapp.lab.reader.moments import has_no_year, moment, readings_of, round_noun, time_columns
from webapp.lab.reader.rows import NumberRows
from webapp.spreadsheets.grid import FIRST_ROWS

SPREAD = 20  # rows that are looked at after the first ones, unless all are to be sorted
MOST_YEARLESS = 20_000  # rows


def put_in_order(rows: NumberRows) -> str:
    """Sort the rows by their dates if they need it, and return what to call one."""
    reading = rows.reading
    asked, count = reading.choices.order, len(rows.values)
    reading.settled["order"] = asked or "file"
    columns, dated = time_columns(list(rows.labels))
    labels = [rows.labels[column] for column in columns]
    # Without years, rows that are far apart cannot be compared.
    is_yearless = labels and has_no_year(moment(labels[0][0])) and count < MOST_YEARLESS
    step = 1 if asked == "dates" or is_yearless else count // SPREAD + 1
    chosen = sorted({*range(min(count, FIRST_ROWS)), *range(0, count, step), count - 1})
    ways = readings_of([[cells[row] for row in chosen] for cells in labels])
    orders = [sorted(range(len(way)), key=way.__getitem__) for way in ways]
    is_clear = bool(ways) and orders[0] == orders[-1]
    if asked == "dates" and not is_clear:
        raise reading.question("order", "No label is a date that reads in only one way.", "file")
    if not ways:
        if dated:
            reading.notes.append("The dates could not be read, so the file’s order is played.")
        return "round"
    rises = sum(before < after for before, after in pairwise(ways[0]))
    falls = sum(before > after for before, after in pairwise(ways[0]))
    if asked == "dates":
        rows.take(np.array(orders[0]))
        reading.notes.append("The rounds are played in the order of their dates, oldest first.")
    elif asked:
        reading.notes.append("The rounds are played in the order of the file.")
    elif is_clear and not rises and falls > (0 if dated else 1):  # week 1 may follow week 52
        rows.take(np.arange(count)[::-1])
        reading.settled["order"] = "dates"
        reading.notes.append("The file has the newest round first, and is played oldest first.")
    elif dated and (falls or not is_clear):
        # Dates that come again belong to several series or folds, which follow one another.
        if falls > rises or len(set(zip(*labels, strict=True))) == count:
            cause = f"The dates in {columns[0]} do not run in one clear order."
            cause += " In which order are they played?"
            raise reading.question("order", cause, "dates", "file")
        reading.notes.append("The dates start again, and are played in the order of the file.")
    noun, *others = {round_noun(way[:FIRST_ROWS], columns[-1]) for way in ways}
    return "round" if others else noun  # 1/3, 2/3 and 3/3 may be days or months
