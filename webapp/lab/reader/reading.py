"""What a person has chosen about a file, and what has been understood of it."""

from dataclasses import dataclass, field
from typing import Literal

from game import Refusal
from webapp.spreadsheets.cells import quoted
from webapp.spreadsheets.row_choices import Span

Role = Literal["label", "outcome", "expert", "names", "ignored"]  # "names": a long table's experts
Cells = Literal["costs", "gains", "prices", "calls", "forecasts"]
REASONS = {
    "you chose": "as you chose",
    "hidden": "as hidden in the workbook",
    "empty": "as empty throughout",
    "text": "as text",
    "interval": "as ends of intervals",
    "error": "as errors worked out from other columns",
    "total": "as the total of the other columns",
    "volume": "as the volume of trade",
    "no calls": "as no calls",
    "spare": "as no part of the long table",
    "gaps": "for gaps",
}


@dataclass(frozen=True)
class Choices:
    """What a person chose over the proposals. A column is given by its name, or as "column C"."""

    roles: dict[str, Role] = field(default_factory=dict)
    experts: tuple[str, ...] = ()  # only these
    long: tuple[str, str, str] | None = None  # the round, the expert and the value
    no_outcome: bool = False
    cells: Cells | None = None
    order: Literal["file", "dates"] | None = None
    missing: Literal["rounds", "experts"] | None = None
    totals: Literal["skip", "play"] | None = None
    decimal: Literal["point", "comma"] | None = None
    header: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    rows: tuple[Span, ...] = ()  # struck out or restored
    typed: bool = False  # so a name that fits no column is a mistake

    @property
    def has_no_outcome(self) -> bool:
        return self.no_outcome or self.cells in ("costs", "gains", "prices")


@dataclass(eq=False)
class Column:
    name: str
    key: str  # "column C", or for an expert of a long table its name
    cells: list[str]  # a sample that begins with the first rows
    role: Role = "expert"
    reason: str = ""  # for leaving it out
    chosen: bool = False  # by the person
    pivoted: bool = False  # it is an expert of a long table, and no column of the file
    in_doubt: bool = False  # the person is asked for its role

    def __str__(self) -> str:
        if self.pivoted:
            return quoted(self.name)
        return f"{self.key} ({quoted(self.name)})" if self.name else self.key

    def leave_out(self, reason: str) -> None:
        if not self.chosen:
            self.role, self.reason = "ignored", reason


@dataclass
class Reading:
    """What is understood of a file. It grows by steps, so it can be shown after a refusal."""

    choices: Choices = field(default_factory=Choices)
    columns: list[Column] = field(default_factory=list)
    settled: dict[str, str] = field(default_factory=dict)  # the choices that matter to this file
    notes: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    complaint: str = ""  # why it got no further
    own_calls: tuple[str, ...] = ()  # the table's own two words for calls, such as ham and spam
    rows: dict[int, str] = field(default_factory=dict)  # worth showing, and why if left out
    count: int = 0  # of the rows below the header

    def question(self, choice: str, cause: str, *answers: str) -> "Ambiguity":
        """The refusal that asks for one of the choices."""
        self.settled[choice] = ""
        return Ambiguity(cause, " or ".join(f"--{choice} {answer}" for answer in answers))

    def having(self, *roles: Role) -> list[Column]:
        return [column for column in self.columns if column.role in roles]


class Ambiguity(Refusal):
    """The file has more than one reading, and an option settles which is meant."""

    def __init__(self, cause: str, option: str) -> None:
        super().__init__(cause, option)
        self.cause, self.option = cause, option

    def __str__(self) -> str:
        return f"{self.cause} Settle it with {self.option}."


def doubt(columns: list[Column], cause: str, option: str) -> Ambiguity:
    """The refusal that asks for the roles of these columns."""
    for column in columns:
        column.in_doubt = not column.chosen
    return Ambiguity(cause, option)


def listed(names: list[str], word: str = "and") -> str:
    *first, last = [*names[:5], f"{len(names) - 5:,} more"] if len(names) > 6 else names
    return f"{', '.join(first)} {word} {last}" if first else last


def named(columns: list[Column]) -> str:
    return listed([quoted(column.name) if column.name else column.key for column in columns])
