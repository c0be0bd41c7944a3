"""Gives columns the roles that were chosen, and finds the outcome."""

from collections import Counter

from game import Refusal
from webapp.lab.reader import names
from webapp.lab.reader.derived import experts_in, leave_out_derived
from webapp.lab.reader.reading import Choices, Column, Role, doubt, named
from webapp.spreadsheets.cells import plain, quoted

IS_IT = "--outcome NAME or --no-outcome"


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
    if not (choices.has_no_outcome or any(column.role == "outcome" for column in columns)):
        propose_outcome(columns)
    if len(outcomes := [column for column in columns if column.role == "outcome"]) > 1:
        cause = f"{named(outcomes)} could each be the outcome. Which one is it?"
        raise doubt(outcomes, cause, "--outcome NAME, and --ignore NAME for one that is no expert")
    for column in experts_in(columns) if only_chosen else ():
        column.leave_out("you chose")
    leave_out_derived(columns)


def propose_outcome(columns: list[Column]) -> None:
    open_ = [column for column in experts_in(columns) if not column.chosen]
    truths = [column for column in open_ if names.is_truth(column.name)]
    if len(truths) > 1:  # beside y, y_ridge is a forecast
        surer = [each for each in truths if not names.Y_OF_RIVAL.fullmatch(names.words(each.name))]
        truths = surer or truths
    for column in () if truths else columns:  # or its forecasts would pass for costs
        is_plain = names.words(column.name) != "label" and len(set(column.cells)) <= 3
        if column.reason in ("text", "empty") and is_plain and names.is_truth(column.name):
            cause = f"The {column} is named as an outcome, but holds no numbers or calls."
            calls = "Write calls as 1/0, up/down or yes/no, or in the experts’ own two words."
            raise doubt([column], f"{cause} {calls}", IS_IT)
    if [plain(each.name) for each in truths] == ["y"] and "x" in (plain(c.name) for c in open_):
        raise doubt(truths, f"Is {truths[0]} the outcome, or an expert as the column x is?", IS_IT)
    for column in truths:
        column.role = "outcome"
