"""Finds the columns that only look like experts: intervals, errors and totals."""

from collections import Counter

import numpy as np

from game.vocabulary import Vector
from webapp.lab.reader import names
from webapp.lab.reader.reading import Column, doubt, named
from webapp.spreadsheets.cells import any_number, plain

MOST_COMPARED = 100  # columns. Among more, an interval or an error is known only by its name.


def leave_out_derived(columns: list[Column]) -> None:
    outcome = next((column for column in columns if column.role == "outcome"), None)
    experts = experts_in(columns)
    stems = {names.words(column.name) for column in columns}
    for column in experts:
        said = names.words(column.name)
        stem = names.INTERVAL_OF.sub("", said)
        if (stem != said and stem in stems) or (outcome and names.INTERVAL.fullmatch(said)):
            column.leave_out("interval")
        elif outcome and names.ERROR.search(said) and not is_near(column, outcome):
            column.leave_out("error")
        elif said == "volume" and "close" in stems:
            column.leave_out("volume")
        elif said in ("total", "totals", "sum") and len(experts) > 2:
            sample = numbers_of([column, *experts])
            if np.allclose(3 * sample[:, 0], sample.sum(axis=1), rtol=1e-3):
                column.leave_out("total")
    if outcome and 1 < len(experts) <= MOST_COMPARED:
        leave_out_named_ends(experts)
        leave_out_errors(experts_in(columns), outcome)
        leave_out_intervals(experts_in(columns), outcome)


def experts_in(columns: list[Column]) -> list[Column]:
    return [column for column in columns if column.role == "expert"]


def is_near(column: Column, outcome: Column) -> bool:
    """Whether the column stays close to the outcome, as a forecast named "Residual LSTM" does."""
    sample = numbers_of([column, outcome])
    return len(np.unique(sample)) > 3 and 3 * abs(np.diff(sample)).sum() < abs(sample[:, 0]).sum()


def leave_out_named_ends(experts: list[Column]) -> None:
    """Leave out pairs that are named as opposite ends, such as p10 and p90, and never cross."""
    known = {plain(column.name): column for column in experts}
    for name, lower in known.items():
        upper = known.get(names.upper_end_of(name) or "")
        if upper and (np.diff(numbers_of([lower, upper])) >= 0).all():
            lower.leave_out("interval")
            upper.leave_out("interval")


def leave_out_intervals(experts: list[Column], outcome: Column) -> None:
    """Leave out two columns that bracket a third in every row, if their names tie them to it.

    They do if both hold its name, or if other intervals are named alike. Otherwise they may be a
    pessimist and an optimist, so the person is asked.
    """
    sample = numbers_of([*experts, outcome], least=6, most=200)
    if len(sample) < 3 or len(np.unique(sample)) <= 3:
        return
    cells, truths = sample[:, :-1], sample[:, -1:]
    gaps = cells[:, None, :] - cells[:, :, None]
    below = (gaps >= 0).all(axis=0) & ((gaps > 0).mean(axis=0) > 0.5)
    brackets = np.argwhere(below[:, :, None] & below)[:5000].tolist()  # lower, middle and upper
    said = [frozenset(names.words(column.name).split()) for column in experts]
    forms = {}  # what is left of the three names without the words that they share
    for trio in map(tuple, brackets):
        if stem := frozenset.intersection(*(said[each] for each in trio)):
            forms[trio] = tuple(said[each] - stem for each in trio)
    uses = Counter(forms.values())
    has_rows = len(sample) > 3
    sure = [trio for trio, form in forms.items() if uses[form] > 1 or (has_rows and not form[1])]
    ends = {end for trio in sure for end in trio[::2]} - {trio[1] for trio in sure}
    for end in ends:
        experts[end].leave_out("interval")
    if len(rest := experts_in(experts)) < len(experts):
        leave_out_intervals(rest, outcome)
    elif len(experts) ** 3 < 6 ** (len(sample) - 1):  # in fewer rows, chance would order some three
        for lower, middle, upper in brackets:
            pair = [experts[lower], experts[upper]]
            covers = (cells[:, lower] <= truths[:, 0]) & (truths[:, 0] <= cells[:, upper])
            moves = np.ptp(cells[:, [lower, upper]], axis=0).all()
            if moves and 3 * covers.mean() > 1 and not any(each.chosen for each in pair):
                cause = f"{named([experts[middle]])} always lies between {named(pair)}."
                cause += " Are those experts, or the ends of an interval?"
                raise doubt(pair, cause, "--role NAME expert or --ignore NAME, for each")


def leave_out_errors(experts: list[Column], outcome: Column) -> None:
    """Leave out columns that equal another's signed, absolute, squared or relative error."""
    sample = numbers_of([*experts, outcome])
    sizes, truths = abs(sample[:, :-1]), sample[:, -1:]
    errors = abs(sample[:, :-1] - truths)
    if len(sample) < 3 or len(np.unique(sample)) <= 3:  # calls would match by chance
        return
    with np.errstate(all="ignore"):
        kinds = np.array([errors, errors**2, errors / abs(truths), 100 * errors / abs(truths)])
        gaps = abs(kinds[..., None] - sizes[:, None, :]).max(axis=1)  # kind × source × candidate
    places = np.array([max(len(f"{x:.10g}".partition(".")[2]) for x in each) for each in sizes.T])
    rounding = np.minimum(0.51 * 10.0**-places + 1e-6 * sizes.max(axis=0), 0.1 * sizes.max(axis=0))
    # If e = y − f then f = y − e too. The forecast is the one that is nearer to the outcome.
    further = errors.sum(axis=0)[:, None] < errors.sum(axis=0)
    for index in np.flatnonzero(((gaps < rounding) & further).any(axis=(0, 1))):
        experts[index].leave_out("error")


def numbers_of(columns: list[Column], least: int = 3, most: int = 12) -> Vector:
    """The first few rows of these columns that have no gap. The last two may be totals."""
    sample = np.array([list(map(any_number, each.cells[:most])) for each in columns], float).T
    sample = sample[: max(least, len(sample) - 2)]
    whole: Vector = sample[np.isfinite(sample).all(axis=1)]
    return whole
