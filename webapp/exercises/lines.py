"""Questions about the lines of a proof: put them in order, find the false one, refute it."""

import random
from graphlib import TopologicalSorter
from itertools import takewhile
from typing import Literal

from pydantic import BaseModel, Field

from game import Refusal
from game.claims import verdict_on
from game.records import Position, Setup
from webapp.drawing.numbers import counted
from webapp.exercises.questions import Given, OnBoard, Question, positions_in
from webapp.storage.answers import Answer, Slip


class ProofLine(BaseModel):
    """One step of a proof, or a tempting false one."""

    name: str
    says: str
    claim: str = ""  # in game.notation. Square brackets mark what “Fill it” leaves blank
    when: str = ""
    needs: list[str] = []  # the names of the lines that must come before it
    because: str  # why it follows from them, or why it is false
    false: bool = False
    instead_of: str = ""  # the true line for which “Break it” may give this false one
    hint: str = ""  # how to play a counterexample
    figure: Literal["", "chord"] = ""  # shown with it in the story
    usual: dict[str, str] = {}  # wrong answers for the blank, each with its explanation

    def slip(self, what: str) -> Slip:
        return Slip(what, self.says, self.claim, false=self.false)


class OfLines(Question):
    """A question about some lines. An answer names them by their places in `lines`."""

    lines: list[ProofLine]

    def asked(self) -> dict[str, object]:
        return super().asked() | {"lines": [(each.says, each.claim) for each in self.lines]}


class Ordering(OfLines):
    public = "before", "aim"

    kind: Literal["ordering"] = "ordering"
    before: list[tuple[str, str]] = Field([])  # the lines of earlier stages that these need
    aim: str = ""  # the formula of this stage's last line

    def mark(self, given: Given) -> Answer:
        if not (order := positions_in(given, len(self.lines))):
            raise Refusal("Put at least one line in your proof first.")
        above: set[str] = set()
        for number, at in enumerate(order, 1):
            line = self.lines[at]
            if line.false:
                words = f"**Line {number} is false.** {line.because}"
                return Answer(given, words, slip=line.slip("Used a false line"), line=at)
            if missing := len(set(line.needs) - above):
                words = f"**Line {number} does not follow yet.** {line.because} "
                words += f"It needs {counted(missing, 'other line')} above it."
                return Answer(given, words, slip=line.slip("Used a line too early"), line=at)
            above.add(line.name)
        if left := sum(not line.false for line in self.lines) - len(order):
            words = f"Every line so far follows. You need {counted(left, 'more line')}."
            return Answer(given, words)
        return Answer(given, "Every line follows from the lines above it.", right=True)

    def hints(self, last: Answer) -> list[str]:
        sound = list(takewhile(lambda at: at != str(last.line), last.given))
        following = next(self.lines[int(at)] for at in self.key() if at not in sound)
        return [
            f"Look for this step next. {following.because}",
            f"Line {len(sound) + 1} of your proof should be: {following.says}",
        ]

    def key(self) -> Given:
        places = {line.name: str(at) for at, line in enumerate(self.lines)}
        needs = {line.name: line.needs for line in self.lines if not line.false}
        return tuple(places[name] for name in TopologicalSorter(needs).static_order())

    def guess(self, luck: random.Random) -> Given:
        order = self.key()
        stray = str(luck.randrange(len(self.lines)))
        return tuple(dict.fromkeys([*order[: luck.randrange(len(order))], stray, *order]))


class Spotting(OfLines):
    kind: Literal["spotting"] = "spotting"

    def mark(self, given: Given) -> Answer:
        if len(chosen := positions_in(given, len(self.lines))) != 1:
            raise Refusal("Choose the one line that is false.")
        at, line = chosen[0], self.lines[chosen[0]]
        if line.false:
            return Answer(given, self.solution, right=True, line=at)
        words = f"**Line {at + 1} is true.** {line.because}"
        return Answer(given, words, slip=line.slip("Called a true line false"), line=at)

    def hints(self, last: Answer) -> list[str]:
        at, half = int(self.key()[0]), len(self.lines) // 2
        where = f"Look at line {half} and above." if at < half else f"Look below line {half}."
        return [where, f"This is its flaw. {self.lines[at].because}"]

    def key(self) -> Given:
        return tuple(str(at) for at, line in enumerate(self.lines) if line.false)

    def guess(self, luck: random.Random) -> Given:
        return (str(luck.randrange(len(self.lines))),)


class Refuting(OnBoard):
    """Asks for a game that breaks a line."""

    kind: Literal["refuting"] = "refuting"
    line: ProofLine

    def asked(self) -> dict[str, object]:
        return super().asked() | {"says": self.line.says, "claim": self.line.claim}

    def is_won(self, setup: Setup, last: Position) -> bool:
        return bool(setup.claim and verdict_on(setup.claim, last.quantities or {}) is False)
