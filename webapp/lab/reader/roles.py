"""Gives columns the roles that were chosen, and finds the outcome."""

from collections import Counter
from typing import Any

from game import Refusal
from webapp.lab.reader import names
from webapp.lab.reader.derived import leave_out_derived
from webapp.lab.reader.reading import BY_OUTCOME, CHOSEN, EMPTY, TEXT, Ambiguity, Reading, named
from webapp.spreadsheets.cells import plain, quoted


def apply_choices(reading: Reading, is_complete: bool) -> None:
    """Give columns their chosen roles. Until a long table is pivoted, some may be missing."""
    choices, columns = reading.choices, reading.columns
    roles: dict[str, Any] = dict.fromkeys(choices.experts, "expert")
    roles |= dict(zip(choices.long or (), ("label", "names", "expert"), strict=False))
    spelt = Counter(plain(column.name) for column in columns)
    known = {plain(each.name): each for each in columns if spelt[plain(each.name)] == 1}
    known |= {each.name: each for each in columns} | {each.key: each for each in columns}
    for name, role in (roles | choices.roles).items():
        if column := known.get(name) or known.get(plain(name)):
            column.role, column.reason, column.chosen = role, CHOSEN, True
        elif choices.typed and is_complete:
            raise Refusal(f"No column is named {quoted(name)}. There are {named(columns)}.")


def propose_roles(reading: Reading) -> None:
    """Find the outcome, and leave out the columns that only look like experts."""
    if not (reading.choices.has_no_outcome or reading.outcomes):
        propose_outcome(reading)
    if len(outcomes := reading.outcomes) > 1:
        cause = f"{named(outcomes)} could each be the outcome. Which one is it?"
        raise Ambiguity(cause, outcomes, "--outcome NAME, and --ignore NAME for the others")
    if reading.choices.experts and any(each.chosen for each in reading.experts):
        for column in reading.experts:
            column.leave_out(CHOSEN)
    leave_out_derived(reading)


def propose_outcome(reading: Reading) -> None:
    open_ = [each for each in reading.experts if not each.chosen]
    truths = [each for each in open_ if names.is_truth(each.name)]
    truths = [each for each in truths if not names.Y_OF_RIVAL.fullmatch(each.said)] or truths
    for column in () if truths else reading.columns:  # or its forecasts would pass for costs
        is_plain = column.said != "label" and len(set(column.cells)) <= 3
        if column.reason in (TEXT, EMPTY) and is_plain and names.is_truth(column.name):
            cause = f"The {column} is named as an outcome, but holds no numbers or calls."
            cause += " Write calls as 1/0, up/down or yes/no, or in the experts’ own two words."
            raise Ambiguity(cause, [column], BY_OUTCOME)
    if [each.said for each in truths] == ["y"] and any(each.said == "x" for each in open_):
        raise Ambiguity(f"Is {truths[0]} the outcome, or an expert as x is?", truths, BY_OUTCOME)
    for column in truths:
        column.role = "outcome"


def check_names(reading: Reading) -> None:
    """Require an expert, and a name of its own for each column that is played."""
    if not reading.experts:
        cause = "No column holds an expert’s numbers or calls."
        raise Refusal(f"{cause} Give each a column, with commas, semicolons or tabs between them.")
    played = reading.experts + reading.outcomes
    uses = Counter(["", *(column.name for column in played)])
    for column in played:
        if uses[column.name] > 1:
            if not column.chosen:
                fault = "has the name of another column" if column.name else "has no name"
                option = f'--role "{column.key}" expert or --ignore "{column.key}"'
                raise Ambiguity(f"The {column} {fault}. Is it an expert?", [column], option)
            column.name = f"{column.name} ({column.key})" if column.name else column.key.title()
