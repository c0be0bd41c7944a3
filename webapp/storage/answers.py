"""What a student said in an exercise. These are stored as JSON, so a new field needs a default."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Slip:
    """A kind of mistake, in words that are the same for everyone who makes it."""

    what: str
    line: str = ""  # of a proof, in words
    formula: str = ""
    gapped: bool = False  # the mistake was in the formula's blank
    false: bool = False  # the line is


@dataclass(frozen=True)
class Answer:
    """An answer with its verdict. One that is neither right nor a slip is only unfinished."""

    given: tuple[str, ...]
    words: str
    right: bool = False
    slip: Slip | None = None
    line: int | None = None  # the one of a proof that the words are about
    shown: bool = False  # the student asked for the solution
    question: int = 0
    point: tuple[float, float] | None = None  # an ε that was tried, and its regret
    share: float = 1  # of the credit, if it is right: a true but weak proof earns part
    slack: float | None = None  # of a bound that the imp could not break. Lower is tighter

    @property
    def settles(self) -> bool:
        return self.right or self.shown
