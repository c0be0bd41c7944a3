"""A question that is answered by typing: a drill's calculation, or the gap in a line of a proof."""

import math
import random
import re
from typing import Literal

from markupsafe import Markup
from pydantic import BaseModel, Field

from game import Refusal
from game.notation import Formula, Term, parse, plain, rewritten, term_of, value_of
from game.records import Claim
from webapp.drawing.notation import TEXTBOOK, as_text, drawn_formula, figure, in_words, values_in
from webapp.drawing.words import listed
from webapp.exercises import gaps
from webapp.exercises.puzzles import Puzzle
from webapp.exercises.questions import Given, Question
from webapp.exercises.rounding import is_near, is_rounded_too_far
from webapp.storage.answers import Answer, Slip
from webapp.web.typed_numbers import number_in

UNIT = re.compile(r"(min(ute)?s?|mistakes?|guesses|(tap|kick|goal|round)s?)$", re.IGNORECASE)
WITH_COMMA = re.compile(r"[\d.]*,[\d.,]*\d")
BOX = Term("symbol", text="□")
ROUND_BRACKETS = str.maketrans("[]", "()")  # square ones would mark a gap
TRUE_BUT_OTHER = "That line is true in every small game that we tried, but it is not this step."


class Usual(BaseModel):
    """An answer that students often give in place of the right one. A true one has no slip."""

    answers: list[str]
    slip: str
    why: str


class Typed(Question):
    """A question with a box for each label, which takes a calculation or a formula in `symbols`."""

    public = "labels", "symbols", "line", "before", "keys"

    kind: Literal["typed"] = "typed"
    labels: list[str] = Field(default=["Your answer"])
    answers: list[str]  # in game.notation
    slack: float = 0  # how far the rounding of the numbers that it is made from can move an answer
    per_cent: bool = False  # the answer counts hundredths, so 60% is 60
    usual: list[Usual] = Field(default=[])
    slip: str  # for any other wrong answer
    advice: str = ""
    outline: str = ""  # the solution, with a box in place of the answer
    symbols: list[str] = Field(default=[])
    signs: list[str] = Field(default=[])  # beyond those of arithmetic, that the proof uses
    line: str = ""  # of a proof, in words
    before: list[tuple[str, str]] = Field(default=[])  # the lines that it needs, with formulas
    claim: str = ""  # that line's formula, of which the blank is asked for
    values: dict[str, float] = Field(default={})  # of its symbols, as far as they are known
    puzzle: Puzzle | None = Field(default=None, exclude=True)  # which its Problem supplies

    @property
    def keys(self) -> list[str]:
        """The signs that can be tapped into a box, since a phone's keyboard hides most of them."""
        if self.symbols:
            shown = (TEXTBOOK.get(each, each).removesuffix("_t") for each in self.symbols)
            return [*dict.fromkeys(filter(str.isalpha, shown)), *"12+−×/()", *self.signs]
        return (
            [*"/−"] if len(self.labels) > 1 else [*dict.fromkeys((*"+−×/()√", "ln", *self.signs))]
        )

    @property
    def gap(self) -> tuple[Puzzle, Claim]:
        """The proof, and the claim of it that has this question's gap."""
        assert self.puzzle
        line = next(
            each for each in self.puzzle.proof if (each.says, each.claim) == (self.line, self.claim)
        )
        return self.puzzle, self.puzzle.claim_of(line)

    def asked(self) -> dict[str, object]:
        gapped = re.sub(r"\[.*\]", "[0]", self.claim)
        return super().asked() | {"claim": gapped, "values": {} if self.symbols else self.values}

    def mark(self, given: Given) -> Answer:
        if len(given) != len(self.labels) or not all(each.strip() for each in given):
            raise Refusal(f"Fill in {'every box' if len(self.labels) > 1 else 'the box'} first.")
        terms = [self.read(each) for each in given]
        if self.are_right(terms):
            return Answer(given, self.solution, right=True)
        usual = next((each for each in self.usual if self.are(terms, each.answers)), None)
        if not usual and self.need_more_digits(terms):
            return Answer(given, "That is close, but it is rounded too far. Give more digits.")
        if usual and not usual.slip:
            return Answer(given, usual.why)
        is_true, failure = self.tried_on_games(terms[0], usual)
        if is_true:
            return Answer(given, f"{TRUE_BUT_OTHER} {usual.why if usual else self.advice}")
        slip = Slip((usual or self).slip, self.line, self.claim, gapped=bool(self.claim))
        if usual:
            return Answer(given, usual.why, slip=slip)
        words = f"{failure or self.first_wrong_box(terms)} {self.advice}".strip()
        return Answer(given, words, slip=slip)

    def read(self, typed: str) -> Term:
        """What a box says, in the proof's symbols. Of a chain such as s = 1/4, the end counts."""
        formula = formula_typed(typed)
        if set(formula.relations) - {"="}:
            raise Refusal("Type only the answer, without an inequality.")
        term = formula.sides[-1]
        if term != term_of(self.answers[0]):
            term = gaps.renamed(term, self.puzzle.symbols if self.puzzle else ["ε"])
        used = Formula((term,), ()).symbols
        if self.symbols:
            if unknown := used - {*self.symbols, *self.values}:
                raise Refusal(f"Use only {', '.join(self.symbols)} here, and not {min(unknown)}.")
        elif used:
            raise Refusal("Type a number here. A calculation needs numbers in place of letters.")
        elif value_of(term, {}) is None:
            raise Refusal("That calculation has no value. It may divide by zero, or be too large.")
        if self.per_cent and "%" in plain(typed) and self.number(term) <= 1:
            return term_of(written(100 * self.number(term)))
        return term

    def as_read(self, given: Given) -> list[Markup]:
        """How each box was understood, unless all of them are plain numbers."""
        if all(re.fullmatch(r"[-−]?[0-9.]+", each.strip()) for each in given):
            return []
        return [drawn_formula(self.with_its_value(self.read(each))) for each in given]

    def with_its_value(self, term: Term) -> Formula:
        if self.symbols or term == (value := term_of(figure(self.number(term)))):
            return Formula((term,), ())
        is_exact = math.isclose(self.number(term), self.number(value))
        return Formula((term, value), ("=" if is_exact else "≈",))

    def number(self, term: Term) -> float:
        return value_of(term, self.values) or 0

    def are_right(self, terms: list[Term]) -> bool:
        """Whether every box is right. Inside a floor, so is the number already rounded down."""
        rounding = self.claim and not self.symbols and gaps.rounded_gap(self.gap[1])
        is_rounded = bool(rounding and self.number(rounding) == self.number(terms[0]))
        return is_rounded or self.are(terms, self.answers)

    def are(self, terms: list[Term], answers: list[str]) -> bool:
        pairs = zip(terms, map(term_of, answers), strict=True)
        if self.symbols:
            return all(gaps.is_same_line(*self.gap, *pair) for pair in pairs)
        return all(is_near(self.number(a), self.number(b), self.slack) for a, b in pairs)

    def need_more_digits(self, terms: list[Term]) -> bool:
        pairs = zip(map(self.number, terms), map(float, self.key()), strict=True)
        return not self.symbols and all(is_near(*e) or is_rounded_too_far(*e) for e in pairs)

    def tried_on_games(self, term: Term, usual: Usual | None) -> tuple[bool, str]:
        """Whether the line holds with this answer in its gap, and otherwise a game that breaks it.

        A number stands for the usual formula that gives it, or for itself in a constant's place.
        """
        if not self.claim or not (self.symbols or usual or not parse(self.answers[0]).symbols):
            return False, ""
        meant = term_of(usual.answers[0]) if usual and not self.symbols else term
        is_true, moment = gaps.verdict_with(*self.gap, meant)
        if moment is None or usual:
            return is_true, ""
        line = gaps.filled(self.gap[1], term)
        numbers, says = values_in(line, moment), in_words(line, moment)
        return False, f"In one game {numbers}, and your line would say {says}."

    def first_wrong_box(self, terms: list[Term]) -> str:
        rows = zip(self.labels, terms, self.answers, strict=True)
        wrong = [label for label, term, answer in rows if not self.are([term], [answer])]
        return f"Look again at {wrong[0]}." if len(self.labels) > 1 else ""

    def hints(self, last: Answer) -> list[str]:
        right = self.answers[0]
        if self.symbols:
            used = listed(sorted(parse(right).symbols) or ["no symbol"])
            shape = rewritten(term_of(right), lambda e: BOX if e.kind == "symbol" else None)
            return [f"The gap uses {used}.", f"Its shape is {as_text(shape)}."]
        boxes = zip(self.labels, map(self.read, last.given), self.key(), strict=True)
        misses = (
            f"{label} should be {'more' if float(key) > self.number(term) else 'less'}."
            for label, term, key in boxes
            if not self.are([term], [key])
        )
        return [" ".join(misses), self.outline or f"Work out {right}."]

    def key(self) -> Given:
        return self.as_typed(self.answers)

    def guess(self, luck: random.Random) -> Given:
        wrong = luck.choice(self.usual).answers if self.usual else ["7"] * len(self.labels)
        return self.as_typed(wrong)

    def as_typed(self, answers: list[str]) -> Given:
        if self.symbols:
            return tuple(answers)
        return tuple(written(self.number(term_of(each))) for each in answers)


def formula_typed(typed: str) -> Formula:
    """Read a box, which may have decimal commas, a unit and a full stop."""
    text = WITH_COMMA.sub(with_a_point, plain(typed)).strip().lstrip("≈~=").removesuffix(".")
    return parse(UNIT.sub("", text).translate(ROUND_BRACKETS))


def with_a_point(found: re.Match[str]) -> str:
    try:
        return written(number_in(found[0]))
    except Refusal as refusal:
        raise Refusal(f"Check “{found[0]}”: {refusal}") from None


def written(value: float) -> str:
    """A number in game.notation."""
    return f"{value:.12f}".rstrip("0").rstrip(".")
