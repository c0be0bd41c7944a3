"""Formulas as people write them, such as W ≤ n·(3/4)^M or 1 - eps*F.

One formula is then checked on games, filled in with numbers, typeset and read aloud.
"""

import math
import operator
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from game.quantities import MEANINGS
from game.vocabulary import Refusal

LONGEST = 160  # characters, which also bounds how deeply a formula can nest
NOISE = 1e-9

OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "−": operator.sub,
    "·": operator.mul,
    "beside": operator.mul,  # as in 2n
    "/": operator.truediv,
    "^": math.pow,
    "minus": operator.neg,
    "(": float,
    "[": float,  # the part that a puzzle leaves blank
    "⌊": lambda value: math.floor(value + NOISE),
    "⌈": lambda value: math.ceil(value - NOISE),
    "√": math.sqrt,
    "ln": math.log,
    "log₂": math.log2,
}
RELATIONS = {"≤": (-1, 0), "≥": (0, 1), "=": (0,), "<": (-1,), ">": (1,)}  # signs of left − right
CLOSERS = {"(": ")", "[": "]", "⌊": "⌋", "⌈": "⌉"}
ROUNDINGS = {"floor": "⌊", "ceil": "⌈"}
FUNCTIONS = ("√", "ln", "log₂", "exp", *ROUNDINGS)

SPELLINGS = {
    **{name.lower(): name for name in (*MEANINGS, *FUNCTIONS, *"e+−·/^()[]⌊⌋⌈⌉≤≥=<>")},
    **{name.lower().replace("_", ""): name for name in MEANINGS if "_" in name},
    **dict.fromkeys(("eps", "epsilon"), "ε"),
    **dict.fromkeys(("log2", "log_2", "lg"), "log₂"),
    **dict.fromkeys("-–—\N{HYPHEN}", "−"),
    **dict.fromkeys((*"*×⋅\N{ASTERISK OPERATOR}", "of"), "·"),
    **dict.fromkeys(("**", "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}"), "^"),
    **dict.fromkeys("÷\N{FRACTION SLASH}", "/"),
    "alpha": "α",
    "eta": "η",
    "f_t": "F",
    "sqrt": "√",
    "ceiling": "ceil",
    "{": "(",
    "}": ")",
    "<=": "≤",
    ">=": "≥",
    "≈": "=",
}
TOKEN = re.compile(
    r"(?P<number>(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+−]?[0-9]+)?|[¼-¾⅐-⅞])(?: *%)?)|"
    + "|".join(map(re.escape, sorted(SPELLINGS, key=len, reverse=True)))
    + r"|(?P<times>x(?= *[\w(√⌊⌈.]))|(?P<other>[a-z]+|\S)"
)


class Term(NamedTuple):
    kind: str  # "number", "symbol", or a key of OPERATIONS
    parts: tuple["Term", ...] = ()
    text: str = ""


class Formula(NamedTuple):
    """One term, or several with a relation between each two."""

    sides: tuple[Term, ...]
    relations: tuple[str, ...]

    @property
    def terms(self) -> Iterator[Term]:
        for side in self.sides:
            yield from within(side)

    @property
    @lru_cache(maxsize=2048)  # noqa: B019 - `parse` keeps formulas too
    def symbols(self) -> frozenset[str]:
        return frozenset(each.text for each in self.terms if each.kind == "symbol") - {"e"}

    def holds(self, values: Mapping[str, float]) -> bool | None:
        """Whether the formula is true, or None if a symbol has no value or it divides by zero.

        >>> parse("1 - F <= 2").holds({"F": 0.5}), parse("1/M > 0").holds({"M": 0})
        (True, None)
        """
        sides = [value_of(side, values) for side in self.sides]
        known = [side for side in sides if side is not None]
        if len(known) < len(sides):
            return None
        signs = (sign_between(*pair) for pair in pairwise(known))
        return all(s in RELATIONS[each] for s, each in zip(signs, self.relations, strict=True))


def within(term: Term) -> Iterator[Term]:
    yield term
    for part in term.parts:
        yield from within(part)


def rewritten(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """The term with its parts replaced, wherever `change` gives a replacement."""
    return change(term) or term._replace(parts=tuple(rewritten(p, change) for p in term.parts))


def sign_between(left: float, right: float) -> int:
    if math.isclose(left, right, rel_tol=NOISE, abs_tol=NOISE**2):
        return 0
    return 1 if left > right else -1


def value_of(term: Term, values: Mapping[str, float]) -> float | None:
    """The term's value, or None if it has no finite one.

    >>> value_of(parse("2√(T ln n)").sides[0], {"T": 4, "n": math.e})
    4.0
    """
    try:
        value = function_of(term)(values)
    except (KeyError, ArithmeticError, ValueError):
        return None
    return value if math.isfinite(value) else None


@lru_cache(maxsize=4096)
def function_of(term: Term) -> Callable[[Mapping[str, float]], float]:
    """The term as a function of its symbols. A claim is tried at hundreds of values."""
    if term.kind == "number" or term.text == "e":
        number = math.e if term.text == "e" else number_in(term.text)
        return lambda values: number
    if term.kind == "symbol":
        return operator.itemgetter(term.text)
    operation = OPERATIONS[term.kind]
    first, last = function_of(term.parts[0]), function_of(term.parts[-1])
    if len(term.parts) == 1:
        return lambda values: float(operation(first(values)))
    noise = NOISE if term.kind in "+−" else 0

    def of(values: Mapping[str, float]) -> float:
        value = float(operation(left := first(values), last(values)))
        return 0.0 if abs(value) < noise * abs(left) else value  # or rounding would be left

    return of


def number_in(text: str) -> float:
    digits = text.rstrip("%").replace("−", "-")
    value = unicodedata.numeric(digits) if len(digits) == 1 else float(digits)
    return value / 100 if text.endswith("%") else value


@lru_cache(maxsize=2048)
def parse(text: str) -> Formula:
    return Parser(plain(text)).formula()


def term_of(text: str) -> Term:
    """A term by itself, or the last side of a formula."""
    return parse(text).sides[-1]


def plain(text: str) -> str:
    """The text with ordinary characters in place of wide, italic and raised ones.

    >>> plain("2.5×10⁻¹ + ½ log₂ n")
    '2.5×10^(−1) + ½ log2 n'
    """
    if len(text) > LONGEST:
        raise Refusal(f"A formula may have up to {LONGEST} characters.")
    pieces = []
    for style, run in groupby(text, lambda each: unicodedata.decomposition(each).split(" ")[0]):
        written = "".join(run)
        usual = written if style == "<fraction>" else unicodedata.normalize("NFKC", written)
        pieces.append(f"^({usual})" if style == "<super>" else usual)
    return "".join(pieces)


def tokens_in(text: str) -> Iterator[str]:
    lowered = text.lower()
    if re.search("log(?!_?2)", lowered):
        raise Refusal("Write ln for the natural logarithm, or log2 for the logarithm to base 2.")
    if word := re.search(r"\b(and|or|not|min|max|abs|sum)\b", lowered):
        raise Refusal(f"A formula here cannot use “{word[0]}”.")
    for found in TOKEN.finditer(lowered):
        if found["other"]:
            raise Refusal(f"“{found['other']}” has no meaning in a formula here.")
        if found["number"]:
            yield found["number"].replace(" ", "")
        else:
            yield "·" if found["times"] else SPELLINGS[found[0]]


class Parser:
    """Reads a formula's tokens. Each method reads one level of precedence, the loosest first."""

    def __init__(self, text: str) -> None:
        self.left = ["", *reversed(list(tokens_in(text)))]  # the next token is the last

    def taken(self, *wanted: str) -> str:
        return self.left.pop() if self.left[-1] in wanted else ""

    def formula(self) -> Formula:
        sides, relations = [self.sum()], []
        while relation := self.taken(*RELATIONS):
            relations.append(relation)
            sides.append(self.sum())
        if self.left[-1]:
            raise Refusal(f"This formula has a “{self.left[-1]}” that closes no bracket.")
        return Formula(tuple(sides), tuple(relations))

    def sum(self) -> Term:
        term = self.signed(self.product)
        while sign := self.taken("+", "−"):
            term = Term(sign, (term, self.signed(self.product)))
        return term

    def signed(self, read: Callable[[], Term]) -> Term:
        return Term("minus", (read(),)) if self.taken("+", "−") == "−" else read()

    def product(self) -> Term:
        term = self.power()
        while self.left[-1] not in ("", "+", "−", *RELATIONS, *CLOSERS.values()):
            sign = self.taken("·", "/")
            if not sign and self.left[-1] not in SPELLINGS.values():
                raise Refusal(f"Put a sign, such as · or +, before {self.left[-1]}.")
            term = Term(sign or "beside", (term, self.signed(self.power)))
        return term

    def power(self) -> Term:
        if name := self.taken(*FUNCTIONS):
            inner = self.atom() if self.left[-1] in CLOSERS else self.power()
            if name == "exp":
                return Term("^", (Term("symbol", text="e"), inner))
            base = Term(ROUNDINGS.get(name, name), (inner,))
        else:
            base = self.atom()
        return Term("^", (base, self.signed(self.power))) if self.taken("^") else base

    def atom(self) -> Term:
        if opener := self.taken(*CLOSERS):
            inner = self.sum()
            if not self.taken(CLOSERS[opener]):
                raise Refusal(f"This formula has a “{opener}” that is never closed.")
            return Term(opener, (inner,))
        token = self.left[-1]
        if token in MEANINGS or token == "e":
            return Term("symbol", text=self.left.pop())
        if not token or token in SPELLINGS.values():
            where = f"before “{token}”" if token else "at the end"
            raise Refusal(f"A number or a symbol is missing {where}.")
        return Term("number", text=self.left.pop())
