"""Says what the cells are, and what each costs."""

from dataclasses import replace
from itertools import compress

import numpy as np

from game import Refusal
from game.vocabulary import Vector
from webapp.lab.reader import names
from webapp.lab.reader.moments import time_columns
from webapp.lab.reader.reading import Ambiguity, Cells, Column, Reading, doubt, named
from webapp.lab.reader.rows import NumberRows
from webapp.spreadsheets.cells import plain, quoted
from webapp.storage.table_rounds import Table, TableForm

TELLING_ROWS = 50  # fewer may look like anything by chance
RULES = {
    "costs": "each cell is a cost, so lower is better",
    "gains": "each cell is a gain, and a round costs its negative",
    "prices": "each cell is a price, and a round costs −100·ln(price / the one before)",
    "calls": "a wrong call costs 1",
    "forecasts": "a round costs the absolute error",
}


def cells_of(rows: NumberRows, words: bool) -> Cells:
    """Decide what the cells are. `words` is whether some calls were written as words."""
    reading, values = rows.reading, rows.values
    asked, outcomes = reading.choices.cells, reading.having("outcome")
    if asked and (asked in ("calls", "forecasts")) != bool(outcomes):
        cause = f"have no outcome, but {named(outcomes)} is one" if outcomes else "need an outcome"
        raise Ambiguity(f"Tables of {asked} {cause}.", "--outcome NAME or --cells KIND")
    if not outcomes:
        return asked or plain_cells(rows, reading)
    require_likeness(rows, outcomes[0])
    if not words and asked != "forecasts" and values.min() == -1 and (abs(values) == 1).all():
        rows.values = values = values.clip(0)
        reading.notes.append("Calls are written 1/-1, for up and down.")
    strays = (values != 0) & (values != 1)
    count = np.count_nonzero(strays)
    # One slip of the finger must not turn a table of calls into forecasts. A probability may.
    if asked == "calls" or (count and not asked and (words or count <= min(2, values.size / 12))):
        suspects = strays & (bool(asked) | ~rows.is_expert | (values < 0) | (values > 1))
        if suspects.any():
            cause = f"{rows.place(suspects)} holds {values[suspects][0]:g}, which is no call."
            raise Ambiguity(f"{cause} Correct it, unless these are forecasts.", "--cells forecasts")
    return asked or ("forecasts" if count else "calls")


def require_likeness(rows: NumberRows, outcome: Column) -> None:
    """Ask about an outcome that no other column comes near, since Target is also a shop."""
    sample, is_certain = rows.values[:1000], outcome.chosen or plain(outcome.name) == "outcome"
    if not is_certain and len(sample) >= TELLING_ROWS and abs(sample).max() > 1:  # so not calls
        truths = sample[:, rows.played.index(outcome)]
        if ((sample.min(axis=0) <= truths.max()) & (sample.max(axis=0) >= truths.min())).sum() < 2:
            cause = f"The {outcome} is named as an outcome, but no other column comes near it."
            raise doubt([outcome], f"{cause} Is it the outcome?", "--outcome NAME or --no-outcome")


def plain_cells(rows: NumberRows, reading: Reading) -> Cells:
    """What cells with no outcome are: costs, unless their names or movements raise a question."""
    said = {each: names.words(each.name) for each in reading.having("expert")}
    said = {each: name for each, name in said.items() if not names.COST.search(name)}
    forecasts = [each for each, name in said.items() if names.FORECAST.search(name)]
    quantities = [each for each, name in said.items() if names.QUANTITY.fullmatch(name)]
    if not forecasts and len(quantities) == 1 and len(said) > 1:
        forecasts = quantities
    if forecasts and not reading.choices.no_outcome:
        cause = f"The name {named(forecasts[:1])} suggests forecasts, but no name says which"
        raise Ambiguity(
            f"{cause} column is the outcome. Which is it, unless these are costs?",
            "--outcome NAME or --no-outcome",
        )
    in_file = [c for c, name in said.items() if not (c.pivoted or names.QUOTE.fullmatch(name))]
    if in_file and all(names.GAIN.search(said[each]) for each in in_file):
        cause = f"The name {named(in_file[:1])} suggests that higher is better."
    elif in_file and time_columns(list(rows.labels))[1] and (kind := market_series(rows.values)):
        cause = f"The columns move as {kind} do on a market, where higher is better."
    elif len(said) > 2 and all(map(names.PERIOD.fullmatch, said.values())):
        cause = "The columns are named as months, but each must be an expert. If they are rounds, "
        cause += "swap the file’s rows and columns."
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


def priced(rows: NumberRows, cells: Cells, noun: str) -> Table:
    """The table of what each cell costs. `noun` is what its summary calls the rounds."""
    parts = [part for part in rows.labels.values() if part.count(part[0]) < len(part)]
    if not parts:  # no label varies, so take the first, or else number the rounds
        parts = [*rows.labels.values()][:1] or [[f"{n + 1}" for n in range(len(rows.values))]]
    labels = tuple(parts[0] if len(parts) == 1 else map(" ".join, zip(*parts, strict=True)))
    is_expert = rows.is_expert
    experts = tuple(column.name for column in compress(rows.played, is_expert))
    values = rows.values if is_expert.all() else rows.values[:, is_expert]
    table = Table(experts, labels, TableForm.COSTS, 0 - values if cells == "gains" else values)
    who = f"{len(experts):,} {'experts' if len(experts) > 1 else 'expert'}"
    if cells == "prices":
        if (values <= 0).any():
            raise Refusal(f"{rows.place(values <= 0)} holds a price that is not above 0.")
        if len(values) < 2:
            raise Refusal("Prices need two rows or more, since the first row is no round.")
        table = replace(table, labels=labels[1:], costs=0 - 100 * np.diff(np.log(values), axis=0))
        change = values[-1] / values[0] - 1
        who += f", of which {experts[change.argmax()]} did best, with {change.max():+.1%}"
    elif cells in ("calls", "forecasts"):
        position = int(is_expert.argmin())
        truths = rows.values[:, position]
        errors, of = values - truths[:, None], quoted(rows.played[position].name)
        table = replace(table, form=TableForm(cells), costs=abs(errors))
        if cells == "calls":
            table = replace(table, outcomes=truths.astype(np.int8))
            who = f"{who} calling {of}"
        else:
            table = replace(table, truths=truths, errors=errors)
            who = f"{who.replace('expert', 'forecast')} of {of}"
    rounds = f"{table.rounds:,} {noun if table.rounds > 1 else noun[:-1]}"
    return replace(table, summary=f"{rounds}; {who}; {RULES[cells]}.")
