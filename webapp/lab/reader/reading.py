"""What has been understood of a file, and the questions that it leaves open."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from game import Refusal
from webapp.lab.reader.choices import Choices, Role
from webapp.lab.reader.names import words
from webapp.spreadsheets.cells import quoted

TEXT, EMPTY, CHOSEN = "as text", "as empty throughout", "as you chose"
BY_ROLE = "--role NAME expert, --role NAME label or --ignore NAME"
BY_OUTCOME = "--outcome NAME or --no-outcome"


@dataclass(eq=False)
class Column:
    name: str
    key: str  # "column C", or for an expert of a long table its name
    cells: list[str]  # a sample that begins with the first rows
    index: int = 0  # in the file
    role: Role = "expert"
    reason: str = ""  # for leaving it out
    chosen: bool = False  # by the person
    pivoted: bool = False  # it is an expert of a long table, and no column of the file
    in_doubt: bool = False  # the person is asked for its role

    def __str__(self) -> str:
        if self.pivoted:
            return quoted(self.name)
        return f"{self.key} ({quoted(self.name)})" if self.name else self.key

    @property
    def said(self) -> str:
        return words(self.name)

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
        return Ambiguity(cause, option=" or ".join(f"--{choice} {answer}" for answer in answers))

    def having(self, role: Role) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    @property
    def experts(self) -> list[Column]:
        """Once a long table has been pivoted, its column of values is no longer among them."""
        return [each for each in self.having("expert") if each.pivoted == self.columns[-1].pivoted]

    @property
    def outcomes(self) -> list[Column]:
        return self.having("outcome")


class Ambiguity(Refusal):
    """The file has more than one reading. An option settles it, or a role for these columns."""

    def __init__(self, cause: str, columns: Iterable[Column] = (), option: str = BY_ROLE) -> None:
        super().__init__(f"{cause} Settle it with {option}.")
        self.cause = cause
        for column in columns:
            column.in_doubt = not column.chosen


def listed(names: list[str], word: str = "and") -> str:
    *first, last = [*names[:5], f"{len(names) - 5:,} more"] if len(names) > 6 else names
    return f"{', '.join(first)} {word} {last}" if first else last


def named(columns: list[Column]) -> str:
    return listed([quoted(column.name) if column.name else column.key for column in columns])
