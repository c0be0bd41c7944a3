"""What a person may choose about a file, on its page or by the options of `run`."""

from dataclasses import dataclass, field
from typing import Literal

from webapp.spreadsheets.row_choices import Span

Role = Literal["label", "outcome", "expert", "names", "ignored"]  # "names": a long table's experts
# Each of these fields of Choices has a title, and the words for each of its answers.
QUESTIONS = {
    "missing": (
        "Empty cells",
        {"rounds": "Leave out those rounds", "experts": "Leave out those experts"},
    ),
    "cells": (
        "What the cells are",
        {
            "costs": "Costs: lower is better",
            "gains": "Gains: higher is better",
            "prices": "Prices: a rise is a gain",
            "calls": "Calls of the outcome",
            "forecasts": "Forecasts of the outcome",
        },
    ),
    "order": ("Order of play", {"file": "As in the file", "dates": "Oldest date first"}),
    "totals": ("Rows that look like totals", {"skip": "Leave them out", "play": "Play them"}),
    "decimal": ("Decimal mark", {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}),
}


@dataclass(frozen=True)
class Choices:
    """What a person chose over the proposals. A column is given by its name, or as "column C"."""

    roles: dict[str, Role] = field(default_factory=dict)
    experts: tuple[str, ...] = ()  # only these
    long: tuple[str, str, str] | None = None  # the round, the expert and the value
    no_outcome: bool = False
    cells: str | None = None
    order: str | None = None
    missing: str | None = None
    totals: str | None = None
    decimal: str | None = None
    header: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    rows: tuple[Span, ...] = ()  # struck out or restored
    typed: bool = False  # so a name that fits no column is a mistake

    @property
    def has_no_outcome(self) -> bool:
        return self.no_outcome or self.cells in ("costs", "gains", "prices")
