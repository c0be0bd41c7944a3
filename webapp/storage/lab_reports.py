"""The lab's finished charts, sentences and numbers, as they are stored."""

from dataclasses import dataclass, field

Row = list[str | int | float | None]


@dataclass(frozen=True)
class Figure:
    title: str
    sentence: str
    wide: str  # SVG, in which all text is already escaped
    narrow: str
    rows: list[Row]  # for CSV, under a header; none if that has a row for every round
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Score:
    learner: str
    short: str  # as the chart labels it
    colour: str
    cost: float
    regret: float
    allowed: float | None = None  # the most regret that the guarantee allows
    on_average: bool = False


@dataclass(frozen=True)
class Accuracy:
    forecast: str
    total: float  # of the absolute errors
    mean: float
    root_mean_square: float


@dataclass(frozen=True)
class Cell:
    regret: float | None
    reason: int | None = None  # which of the report's excuses, from 1
    lowest: bool = False
    heat: int = 0


@dataclass(frozen=True)
class League:
    sentence: str
    adversaries: dict[str, str]  # names and titles
    learners: dict[str, str]
    cells: list[list[Cell]]
    rows: list[Row]


@dataclass
class Report:
    figures: list[Figure] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)  # about a table
    accuracies: list[Accuracy] = field(default_factory=list)
    league: League | None = None
    excuses: list[str] = field(default_factory=list)  # why a learner is missing
    failure: str | None = None
