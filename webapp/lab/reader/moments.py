"""Reads the labels of rounds as moments in time, and puts the oldest round first."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from statistics import median_low

import numpy as np
from dateutil.parser import parse

from webapp.lab.reader import names
from webapp.lab.reader.reading import Column
from webapp.lab.reader.rows import NumberRows
from webapp.spreadsheets.cells import any_number
from webapp.spreadsheets.grid import FIRST_ROWS

Moment = tuple[float, ...]  # the largest unit first
YEAR = re.compile(r"(^|\D)(1[89]|2[01])\d\d(\D|\d\d$|\d{4}$|$)")
DAY_AND_MONTH = re.compile(r"(\d\d?)([-./])(\d\d?)(?:[-./]|$)")
LARGEST_FIRST = re.compile(r"((FY ?)?\d{4}|\d\d?:)[-+./:\dTZQWMH 年月日년월일]*(?<!M)")
PART_OF_YEAR = re.compile(r"(?:[QHTW]|Week) ?(\d\d?)\W*(?:FY ?)?(\d{4})", re.IGNORECASE)
MONTH_AND_TWO = re.compile(rf"({names.MONTH})-(\d\d)", re.IGNORECASE)
IN_MONTH = re.compile(rf"{names.MONTH}|^\d\d?[-./]\d", re.IGNORECASE)
WEEKDAY = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)\D*", re.IGNORECASE)
NO_YEAR = 400  # a leap year, for dates that have none
SPREAD = 20  # rows that are looked at after the first ones, unless all are to be sorted
MOST_YEARLESS = 20_000  # rows
HOURS = {"hour": (1, 1), "day": (23, 25), "week": (167, 169), "month": (671, 745)}


def moment(cell: str, day_first: bool = True) -> Moment:
    """The time that a label gives, which is empty if it gives none."""
    if LARGEST_FIRST.fullmatch(cell):
        return tuple(map(int, re.findall(r"\d+", cell)))
    if part := PART_OF_YEAR.fullmatch(cell):
        return int(part[2]), int(part[1])
    start = re.split(r" - | \(", cell[:100])[0]
    if start.endswith(".") and DAY_AND_MONTH.fullmatch(start):
        start = start[:-1].replace(".", "/")
    if (value := any_number(start)) is not None:
        return (value,)
    with suppress(ValueError, ArithmeticError):
        if not WEEKDAY.fullmatch(cell):
            read = parse(start, default=datetime(NO_YEAR, 1, 1), dayfirst=day_first, ignoretz=True)
            return read.timetuple()[:6]
    return ()


def is_date(cell: str) -> bool:
    """Whether it has a year, or else names a month."""
    return bool(YEAR.search(cell) or (len(moment(cell)) > 3 and IN_MONTH.search(cell)))


def time_columns(labels: list[Column]) -> tuple[list[Column], bool]:
    """The labels that give a round's time, largest unit first, and whether they hold dates."""
    units = {names.unit_of(column.name): column for column in reversed(labels)}
    dates = [
        column
        for column in labels
        if all(map(is_date, column.cells[:2])) and column is not units.get("year")
        # Under another name, 2024 is no year.
        if names.unit_of(column.name)
        or not (column.name and column.cells[0].isdigit() and len(column.cells[0]) < 8)
    ]
    if dates:  # the round's own date moves with each row, while a cutoff stays behind
        main = max(dates, key=lambda each: (bool(names.unit_of(each.name)), len(set(each.cells))))
        finer = [units[unit] for unit in ("hour", "minute") if units.get(unit, main) is not main]
        return [main, *finer], True
    if "month" in units:
        units.pop("week", None)
    return [units[unit] for unit in names.CALENDAR if unit in units], False


def readings_of(columns: list[list[str]]) -> list[list[Moment]]:
    """Each way to read these rows as times. 03/04 has two, unless only one puts them in order."""
    if not columns:
        return []
    months = [MONTH_AND_TWO.fullmatch(cell) for cell in columns[0][:3]]
    if months and len({month[1] for month in months if month}) == len(months):  # so Jun-22 is 2022
        columns = [[MONTH_AND_TWO.sub(r"1 \1 \2", cell) for cell in columns[0]], *columns[1:]]
    starts = [*filter(None, map(DAY_AND_MONTH.match, columns[0]))]
    fits = {
        False: all(int(start[1]) <= 12 and start[2] != "." for start in starts),
        True: starts and all(int(start[3]) <= 12 for start in starts),
    }
    ways = []
    for day_first in filter(fits.get, fits):
        known = {cell: moment(cell, day_first) for cells in columns for cell in set(cells)}
        if all(known.values()):
            way = [sum(map(known.__getitem__, row), ()) for row in zip(*columns, strict=True)]
            ways.append(with_years(way) if all(map(has_no_year, way)) else way)
    return [*filter(is_sorted, ways)] or ways


def has_no_year(moment: Moment) -> bool:
    return len(moment) > 3 and moment[0] == NO_YEAR


def is_sorted(way: list[Moment]) -> bool:
    return sorted(way) in (way, way[::-1])


def with_years(way: list[Moment]) -> list[Moment]:
    """Dates that had no year, with the years that keep them closest together."""
    months = np.array([each[1] + each[2] / 31 for each in way])
    apart = np.unique(months)
    gaps = np.diff(apart, prepend=apart[-1] - 12)
    gaps[0] = 2 * gaps[0] + 1  # they stay in one calendar year, unless a gap is far longer
    within_a_year = months < apart[gaps.argmax()]
    step_by_step = ((np.unwrap(months, period=12) - months) / 12).round()
    first, second = (
        [(NO_YEAR + int(year), *each[1:]) for year, each in zip(years, way, strict=True)]
        for years in (within_a_year, step_by_step)
    )
    return second if is_sorted(second) and not is_sorted(first) else first


def round_noun(first: list[Moment], last_column: Column) -> str:
    """What to call a round, if the first ones have these moments."""
    if len(first) < 2 or len(set(first)) < len(first):
        return "round"
    with suppress(ValueError, TypeError, OverflowError):
        times = [datetime(*map(int, each[:5])) for each in sorted(first)]  # type: ignore[arg-type]
        hours = median_low((b - a).total_seconds() / 3600 for a, b in pairwise(times))
        return next((noun for noun, (low, high) in HOURS.items() if low <= hours <= high), "round")
    return last_column.said if last_column.said in names.CALENDAR else "round"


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
