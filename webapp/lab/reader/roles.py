"""Tells the outcome and the experts from the columns that are worked out from them."""

from collections import Counter

import numpy as np

from game import Refusal
from game.vocabulary import Vector
from webapp.lab.reader import names
from webapp.lab.reader.reading import Ambiguity, Choices, Column, Role, named
from webapp.spreadsheets.cells import any_number, plain, quoted

MOST_COMPARED = 100  # columns. Among more, an error is known only by its name.


def apply_choices(columns: list[Column], choices: Choices) -> list[str]:
    """Give columns their chosen roles, and return the chosen names that fit no column."""
    roles: dict[str, Role] = dict.fromkeys(choices.experts, "expert")
    long: tuple[Role, ...] = ("label", "names", "expert")
    roles |= dict(zip(choices.long or (), long, strict=False)) | choices.roles
    spelt = Counter(plain(column.name) for column in columns)
    known = {plain(each.name): each for each in columns if spelt[plain(each.name)] == 1}
    known |= {each.name: each for each in columns} | {each.key: each for each in columns}
    unknown = []
    for name, role in roles.items():
        if column := known.get(name) or known.get(plain(name)):
            column.role, column.reason, column.chosen = role, "you chose", True
        elif choices.typed:
            unknown.append(name)
    return unknown


def require_known(unknown: list[str], columns: list[Column]) -> None:
    if unknown:
        raise Refusal(f"No column is named {quoted(unknown[0])}. There are {named(columns)}.")


def propose_roles(columns: list[Column], choices: Choices, only_chosen: bool) -> None:
    """Find the outcome, and leave out the columns that only look like experts."""
    open_ = [column for column in columns if column.role == "expert" and not column.chosen]
    if not (choices.no_outcome or choices.cells in ("costs", "gains", "prices")):
        propose_outcome(columns, open_)
    outcomes = [column for column in columns if column.role == "outcome"]
    if len(outcomes) > 1:
        cause = f"{named(outcomes)} could each be the outcome. Which one is it?"
        raise Ambiguity(cause, "--outcome NAME, and --ignore NAME for one that is no expert")
    experts = [column for column in columns if column.role == "expert"]
    stems = {names.words(column.name) for column in columns}
    for column in experts:
        said = names.words(column.name)
        stem = names.INTERVAL_OF.sub("", said)
        if only_chosen:
            column.leave_out("you chose")
        elif (stem != said and stem in stems) or (outcomes and names.INTERVAL.fullmatch(said)):
            column.leave_out("interval")
        elif outcomes and names.ERROR.search(said) and not is_near(column, outcomes[0]):
            column.leave_out("error")
        elif said == "volume" and "close" in stems:
            column.leave_out("volume")
        elif said in ("total", "totals", "sum") and len(experts) > 2:
            sample = numbers_of(experts)
            if np.allclose(2 * numbers_of([column])[:, 0], sample.sum(axis=1), rtol=1e-3):
                column.leave_out("total")
    if outcomes and 1 < len(experts) <= MOST_COMPARED:
        leave_out_intervals(experts)
        if not experts[0].pivoted:
            leave_out_errors([each for each in experts if each.role == "expert"], outcomes[0])


def propose_outcome(columns: list[Column], open_: list[Column]) -> None:
    if any(column.role == "outcome" for column in columns):
        return
    truths = [column for column in open_ if names.is_truth(column.name)]
    if len(truths) > 1:  # beside y, y_ridge is a forecast
        surer = [each for each in truths if not names.Y_OF_RIVAL.fullmatch(names.words(each.name))]
        truths = surer or truths
    for column in () if truths else columns:  # or its forecasts would pass for costs
        is_plain = names.words(column.name) != "label" and len(set(column.cells)) <= 3
        if column.reason in ("text", "empty") and is_plain and names.is_truth(column.name):
            cause = f"The {column} is named as an outcome, but holds no numbers or calls."
            calls = "Write calls as 1/0, up/down or yes/no, or in the experts’ own two words."
            raise Ambiguity(f"{cause} {calls}", "--outcome NAME or --no-outcome")
    if [plain(each.name) for each in truths] == ["y"] and "x" in (plain(c.name) for c in open_):
        cause = f"Is {truths[0]} the outcome, or an expert as the column x is?"
        raise Ambiguity(cause, "--outcome NAME or --no-outcome")
    for column in truths:
        column.role = "outcome"


def is_near(column: Column, outcome: Column) -> bool:
    """Whether the column stays close to the outcome, as a forecast named "Residual LSTM" does."""
    sample = numbers_of([column, outcome])
    return len(np.unique(sample)) > 3 and 3 * abs(np.diff(sample)).sum() < abs(sample[:, 0]).sum()


def leave_out_intervals(experts: list[Column]) -> None:
    """Leave out pairs that are named as opposite ends, such as p10 and p90, and never cross."""
    known = {plain(column.name): column for column in experts}
    for name, lower in known.items():
        upper = known.get(names.upper_end_of(name) or "")
        if upper and (np.diff(numbers_of([lower, upper])) >= 0).all():
            lower.leave_out("interval")
            upper.leave_out("interval")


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


def numbers_of(columns: list[Column]) -> Vector:
    """The first few rows of these columns that have no gap. The last two may be totals."""
    rows = np.array([list(map(any_number, column.cells[:12])) for column in columns], float).T
    rows = rows[: max(3, len(rows) - 2)]
    whole: Vector = rows[np.isfinite(rows).all(axis=1)]
    return whole
