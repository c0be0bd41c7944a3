"""Finds the columns that only look like experts: intervals, errors and totals."""

from collections import Counter

import numpy as np

from game.vocabulary import Vector
from webapp.lab.reader import names
from webapp.lab.reader.reading import Ambiguity, Column, Reading, named
from webapp.spreadsheets.cells import any_number

MOST_COMPARED = 100  # columns. Among more, an interval or an error is known only by its name.


def leave_out_derived(reading: Reading) -> None:
    experts, outcomes = reading.experts, reading.outcomes
    stems = {column.said for column in reading.columns}
    for column in experts:
        said, stem = column.said, names.INTERVAL_OF.sub("", column.said)
        if (stem != said and stem in stems) or (outcomes and names.INTERVAL.fullmatch(said)):
            column.leave_out("as ends of intervals")
        elif outcomes and names.ERROR.search(said):
            sample = numbers_of([column, *outcomes])  # "Residual LSTM" stays close to the outcome
            if not sample.size or 3 * abs(np.diff(sample)).sum() >= abs(sample[:, 0]).sum():
                column.leave_out("as errors")
        elif said == "volume" and "close" in stems:
            column.leave_out("as the volume of trade")
        elif said in ("total", "totals", "sum") and len(experts) > 2:
            sample = numbers_of([column, *experts], variety=0)
            if np.allclose(3 * sample[:, 0], sample.sum(axis=1), rtol=1e-3):
                column.leave_out("as the total of the other columns")
    if outcomes and 1 < len(experts) <= MOST_COMPARED:
        leave_out_errors(reading)
        leave_out_intervals(reading)


def leave_out_intervals(reading: Reading) -> None:
    """Leave out two columns that bracket a third in every row, if their names tie them to it.

    They do if both hold its name, or if other intervals are named alike. Otherwise they may be a
    pessimist and an optimist, so the person is asked. Quantiles that never cross need no third.
    """
    experts = reading.experts
    if len(sample := numbers_of(experts + reading.outcomes, least=6, most=200)) < 3:
        return
    gaps = sample[:, None, :] - sample[:, :, None]
    share_below = (gaps >= 0).mean(axis=0)
    below = ((share_below == 1) & ((gaps > 0).mean(axis=0) > 0.5))[:-1, :-1]
    brackets = np.argwhere(below[:, :, None] & below)[:5000].tolist()  # lower, middle and upper
    said = [frozenset(column.said.split()) for column in experts]
    forms = {}  # what is left of the three names without the words that they share
    for trio in map(tuple, brackets):
        if stem := frozenset.intersection(*(said[each] for each in trio)):
            forms[trio] = tuple(said[each] - stem for each in trio)
    uses = Counter(forms.values())
    sure = [
        trio for trio, form in forms.items() if uses[form] > 1 or (len(sample) > 3 and not form[1])
    ]
    ends = {end for trio in sure for end in trio[::2]} - {trio[1] for trio in sure}
    for ordered in np.argwhere(below):
        if all(names.QUANTILE.fullmatch(experts[end].name) for end in ordered):
            ends.update(ordered)
    for end in ends:
        experts[end].leave_out("as ends of intervals")
    if reading.experts != experts:
        leave_out_intervals(reading)
    elif len(experts) ** 3 < 6 ** (len(sample) - 1):  # in fewer rows, chance would order some three
        for lower, middle, upper in brackets:
            pair = [experts[lower], experts[upper]]
            covered = share_below[lower, -1] + share_below[-1, upper] - 1  # of the outcomes
            moves = np.ptp(sample[:, [lower, upper]], axis=0).all()
            if moves and 3 * covered > 1 and not any(each.chosen for each in pair):
                cause = f"{named([experts[middle]])} always lies between {named(pair)}."
                raise Ambiguity(f"{cause} Are those experts, or the ends of an interval?", pair)


def leave_out_errors(reading: Reading) -> None:
    """Leave out columns that equal another's signed, absolute, squared or relative error."""
    experts = reading.experts
    if len(sample := numbers_of(experts + reading.outcomes)) < 3:
        return
    sizes, truths = abs(sample[:, :-1]), sample[:, -1:]
    errors = abs(sample[:, :-1] - truths)
    with np.errstate(all="ignore"):
        kinds = np.array([errors, errors**2, errors / abs(truths), 100 * errors / abs(truths)])
        gaps = abs(kinds[..., None] - sizes[:, None, :]).max(axis=1)  # kind × source × candidate
    places = np.array([max(len(f"{x:.10g}".partition(".")[2]) for x in each) for each in sizes.T])
    rounding = np.minimum(0.51 * 10.0**-places + 1e-6 * sizes.max(axis=0), 0.1 * sizes.max(axis=0))
    # If e = y − f then f = y − e too. The forecast is the one that is nearer to the outcome.
    further = errors.sum(axis=0)[:, None] < errors.sum(axis=0)
    for index in np.flatnonzero(((gaps < rounding) & further).any(axis=(0, 1))):
        experts[index].leave_out("as errors")


def numbers_of(columns: list[Column], least: int = 3, most: int = 12, variety: int = 4) -> Vector:
    """The first few rows of these columns that have no gap. The last two may be totals.

    There are none if they hold too few different values, since calls would match by chance.
    """
    sample = np.array([list(map(any_number, each.cells[:most])) for each in columns], float).T
    sample = sample[: max(least, len(sample) - 2)]
    whole: Vector = sample[np.isfinite(sample).all(axis=1)]
    return whole if len(np.unique(whole)) >= variety else whole[:0]
