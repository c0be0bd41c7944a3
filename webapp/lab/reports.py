"""The lab's finished charts, sentences and numbers, as a worker hands them to the page."""

from collections.abc import Sequence
from typing import NamedTuple

Row = Sequence[str | float | None]


class FinalScore(NamedTuple):
    learner: str
    colour: str
    cost: float
    regret: float
    guarantee: str = ""  # none for the best expert, or a game as it was played


class LeagueCell(NamedTuple):
    regret: float | None
    reason: int | None = None  # why it was not played: a number among the section's notes, from 1
    address: str = ""  # at which the match can be watched
    lowest: bool = False
    heat: int = 0


class Section(NamedTuple):
    """One chart, or the tournament's table, with what is said of it."""

    title: str
    sentence: str
    wide: str = ""  # SVG, in which all text is already escaped
    narrow: str = ""
    notes: Sequence[str] = ()
    rows: Sequence[Row] = ()  # for CSV, under a header; none if that has a row for every round
    scores: Sequence[FinalScore] = ()
    findings: Sequence[str] = ()  # about a table
    accuracies: dict[str, list[float]] | None = None  # by forecast: total error, MAE and RMSE
    league: dict[str, list[LeagueCell]] | None = None  # by the learner's title


class LabReport(NamedTuple):
    sections: list[Section]
    excuses: list[str]  # why a learner is missing
