"""Says what the cells are, and what each costs."""

from dataclasses import replace

import numpy as np

from game import Refusal
from game.vocabulary import Vector
from webapp.drawing.numbers import counted
from webapp.lab.reader import names
from webapp.lab.reader.moments import time_columns
from webapp.lab.reader.reading import BY_OUTCOME, Ambiguity, named
from webapp.lab.reader.rows import NumberRows
from webapp.spreadsheets.table_rounds import Table, TableForm

TELLING_ROWS = 50  # fewer may look like anything by chance
RULES = {
    "costs": "each cell is a cost, so lower is better",
    "gains": "each cell is a gain, and a round costs its negative",
    "prices": "each cell is a price, and a round costs −100·ln(price / the one before)",
    "calls": "a wrong call costs 1",
    "forecasts": "a round costs the absolute error",
}


def cells_of(rows: NumberRows) -> str:
    """Decide what the cells are."""
    reading, values, words = rows.reading, rows.values, rows.words
    asked, outcomes = reading.choices.cells, reading.outcomes
    if asked and (asked in ("calls", "forecasts")) != bool(outcomes):
        cause = f"have no outcome, but {named(outcomes)} is one" if outcomes else "need an outcome"
        raise Ambiguity(f"Tables of {asked} {cause}.", option="--outcome NAME or --cells KIND")
    if not outcomes:
        return asked or plain_cells(rows)
    sample, is_certain = values[:1000], outcomes[0].chosen or outcomes[0].said == "outcome"
    low, high = sample.min(axis=0), sample.max(axis=0)
    is_apart = ((low > high[-1]) | (high < low[-1]))[:-1].all()  # Target is also a shop
    if is_apart and not is_certain and len(sample) >= TELLING_ROWS and abs(sample).max() > 1:
        cause = f"The {outcomes[0]} is named as an outcome, but no other column comes near it."
        raise Ambiguity(f"{cause} Is it the outcome?", outcomes, BY_OUTCOME)
    if not words and asked != "forecasts" and values.min() == -1 and (abs(values) == 1).all():
        rows.values = values = values.clip(0)
        reading.notes.append("Calls are written 1/-1, for up and down.")
    count = np.count_nonzero(strays := (values != 0) & (values != 1))
    # One slip of the finger must not turn a table of calls into forecasts. A probability may.
    if asked == "calls" or (count and not asked and (words or count <= min(2, values.size / 12))):
        strays[:, :-1] &= bool(asked) | (abs(values[:, :-1] - 0.5) > 0.5)
        if strays.any():
            cause = f"{rows.place(strays)} holds {values[strays][0]:g}, which is no call."
            raise reading.question("cells", f"{cause} Are these forecasts?", "forecasts")
    return asked or ("forecasts" if count else "calls")


def plain_cells(rows: NumberRows) -> str:
    """What cells with no outcome are: costs, unless their names or movements raise a question."""
    reading = rows.reading
    unclear = [each for each in reading.having("expert") if not names.COST.search(each.said)]
    forecasts = [each for each in unclear if names.FORECAST.search(each.said)]
    quantities = [each for each in unclear if names.QUANTITY.fullmatch(each.said)]
    if len(quantities) == 1 < len(unclear):
        forecasts += quantities
    if forecasts and not reading.choices.no_outcome:
        cause = f"The name {named(forecasts[:1])} suggests forecasts. Which column is the outcome?"
        raise Ambiguity(cause, option=BY_OUTCOME)
    in_file = [each for each in unclear if not (each.pivoted or names.QUOTE.fullmatch(each.said))]
    if in_file and all(names.GAIN.search(each.said) for each in in_file):
        cause = f"The name {named(in_file[:1])} suggests that higher is better."
    elif in_file and time_columns([*rows.labels])[1] and (kind := market_series(rows.values)):
        cause = f"The columns move as {kind} do on a market, where higher is better."
    elif len(unclear) > 2 and all(names.PERIOD.fullmatch(each.said) for each in unclear):
        cause = "If the months on top are rounds, swap the file’s rows and columns."
    else:
        return "costs"
    raise reading.question("cells", f"{cause} What are the cells?", "costs, gains or prices")


def market_series(values: Vector) -> str | None:
    """Whether the columns move as a market's "returns" or "prices" do, or None.

    Returns are negative about half the time. A price stays where its last step left it.
    """
    if len(sample := values[:1000, :20]) < TELLING_ROWS:
        return None
    if (abs((sample < 0).mean(axis=0) - 0.5) < 0.25).all():
        return "returns"
    if sample.min() <= 0 or sample.max() <= 1:
        return None
    levels = np.log(sample)
    steps = np.diff(levels, axis=0)
    # Noise round a level takes each step half back, and a smooth curve repeats it.
    is_walk = abs((steps[1:] * steps[:-1]).sum(axis=0)) < 0.3 * (steps**2).sum(axis=0)
    is_walk &= (1.5 * steps.std(axis=0) < levels.std(axis=0)) & ((steps != 0).mean(axis=0) > 0.5)
    return "prices" if is_walk.mean() > 0.6 else None


def priced(rows: NumberRows, cells: str, noun: str) -> Table:
    """The table of what each cell costs. `noun` is what its summary calls the rounds."""
    values, parts = rows.values, [*rows.labels.values()]
    parts = [part for part in parts if part.count(part[0]) < len(part)] or parts[:1]
    labels = tuple(parts[0] if len(parts) == 1 else map(" ".join, zip(*parts, strict=True)))
    labels = labels or tuple(map(str, range(1, len(values) + 1)))
    experts = tuple(column.name for column in rows.reading.experts)
    who, of = counted(len(experts), "expert"), named(rows.played[-1:])
    table = Table(experts, labels, TableForm.COSTS, 0 - values if cells == "gains" else values)
    if cells == "prices":
        if (values <= 0).any():
            raise Refusal(f"{rows.place(values <= 0)} holds a price that is not above 0.")
        if len(values) < 2:
            raise Refusal("Prices need two rows or more, since the first row is no round.")
        table = replace(table, labels=labels[1:], costs=0 - 100 * np.diff(np.log(values), axis=0))
        change = values[-1] / values[0] - 1
        who += f", of which {experts[change.argmax()]} did best, with {change.max():+.1%}"
    elif rows.reading.outcomes:
        errors, truths = values[:, :-1] - values[:, -1:], values[:, -1]
        table = Table.of(experts, labels, TableForm(cells), errors, truths)
        who = (
            f"{who} calling {of}"
            if cells == "calls"
            else f"{counted(len(experts), 'forecast')} of {of}"
        )
    return replace(table, summary=f"{counted(table.rounds, noun)}; {who}; {RULES[cells]}.")
