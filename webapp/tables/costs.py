"""Says what the cells are, and what each costs."""

from dataclasses import replace
from itertools import compress

import numpy as np

from game import Refusal
from webapp.tables import names
from webapp.tables.reading import Cells, Question, Reading, named, quoted
from webapp.tables.rows import Rows
from webapp.tables.table import Form, Table

RULES = {
    "costs": "each cell is a cost, so lower is better",
    "gains": "each cell is a gain, and a round costs its negative",
    "prices": "each cell is a price, and a round costs −100·ln(price / the one before)",
    "calls": "a wrong call costs 1",
    "forecasts": "a round costs the absolute error",
}


def cells_of(rows: Rows, reading: Reading, words: bool) -> Cells:
    """`words` is whether some calls were written as words."""
    asked, outcomes, values = reading.choices.cells, reading.having("outcome"), rows.values
    if asked and (asked in ("calls", "forecasts")) != bool(outcomes):
        cause = f"have no outcome, but {named(outcomes)} is one" if outcomes else "need an outcome"
        raise Question(f"Tables of {asked} {cause}.", "--outcome NAME or --cells KIND")
    if not outcomes:
        return asked or plain_cells(reading)
    if not words and asked != "forecasts" and values.min() == -1 and (abs(values) == 1).all():
        rows.values = values = values.clip(0)
        reading.notes.append("Calls are written 1/-1, for up and down.")
    strays = (values != 0) & (values != 1)
    count = np.count_nonzero(strays)
    # One slip of the finger must not turn a table of calls into forecasts. A probability may.
    if asked == "calls" or (count and not asked and (words or count <= min(2, values.size / 12))):
        is_truth = np.array([column.role == "outcome" for column in rows.played])
        suspects = strays & (bool(asked) | is_truth | (values < 0) | (values > 1))
        if suspects.any():
            cause = f"{rows.place(suspects)} holds {values[suspects][0]:g}, which is no call."
            raise Question(f"{cause} Correct it, unless these are forecasts.", "--cells forecasts")
    return asked or ("forecasts" if count else "calls")


def plain_cells(reading: Reading) -> Cells:
    """They are costs, unless their names say otherwise."""
    said = {each: names.words(each.name) for each in reading.having("expert")}
    said = {each: name for each, name in said.items() if not names.ERROR.search(name)}
    forecasts = [each for each, name in said.items() if names.FORECAST.search(name)]
    if forecasts and not reading.choices.no_outcome:
        cause = f"The name {named(forecasts[:1])} suggests forecasts, but no name says which"
        raise Question(
            f"{cause} column is the outcome. Which is it, unless these are costs?",
            "--outcome NAME or --no-outcome",
        )
    in_file = [name for each, name in said.items() if not each.pivoted]
    if in_file and all(map(names.GAIN.search, in_file)):
        reading.settled["cells"] = ""
        cause = f"The name {named(list(said)[:1])} suggests that higher is better."
        raise Question(f"{cause} What are the cells?", "--cells costs, gains or prices")
    return "costs"


def priced(rows: Rows, cells: Cells, noun: str) -> Table:
    parts = [part for part in rows.labels.values() if part.count(part[0]) < len(part)]
    parts = parts or [*rows.labels.values()][:1] or [list(map(str, range(1, len(rows.values) + 1)))]
    labels = tuple(parts[0] if len(parts) == 1 else map(" ".join, zip(*parts, strict=True)))
    is_expert = np.array([column.role == "expert" for column in rows.played])
    experts = tuple(column.name for column in compress(rows.played, is_expert))
    values = rows.values if is_expert.all() else rows.values[:, is_expert]
    table = Table(experts, labels, Form.COSTS, 0 - values if cells == "gains" else values)
    who = f"{len(experts):,} expert{'s' * (len(experts) > 1)}"
    if cells == "prices":
        if (values <= 0).any():
            raise Refusal(f"{rows.place(values <= 0)} holds a price that is not above 0.")
        if len(values) < 2:
            raise Refusal("Prices need two rows or more, since the first row is no round.")
        table = replace(table, labels=labels[1:], costs=0 - 100 * np.diff(np.log(values), axis=0))
    elif cells in ("calls", "forecasts"):
        truths = rows.values[:, position := int(is_expert.argmin())]
        errors, of = values - truths[:, None], quoted(rows.played[position].name)
        table = replace(table, form=Form(cells), costs=abs(errors))
        if cells == "calls":
            table, who = replace(table, outcomes=truths.astype(np.int8)), f"{who} calling {of}"
        else:
            table = replace(table, truths=truths, errors=errors)
            who = f"{who.replace('expert', 'forecast')} of {of}"
    rounds = f"{table.rounds:,} {noun if table.rounds > 1 else noun[:-1]}"
    return replace(table, summary=f"{rounds}; {who}; {RULES[cells]}.")
