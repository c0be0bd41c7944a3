"""Draws a formula of game.notation, in symbols or in a game's numbers, for the eye and the ear."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from markupsafe import Markup

from game.notation import CLOSERS, Formula, Term, parse, value_of
from game.quantities import MEANINGS
from webapp.drawing.words import listed

SPOKEN = {
    "≤": "is at most",
    "≥": "is at least",
    "=": "equals",
    "≈": "is about",
    "<": "is less than",
    ">": "is more than",
    "ε": "epsilon",
    "+": "plus",
    "−": "minus",
    "·": "times",
    "beside": "times",
    "ln": "the natural log of",
    "log₂": "log base 2 of",
}
ROUNDED = {"⌊": "the floor of", "⌈": "the ceiling of"}
ATOMS = ("number", "symbol")


class Drawn(NamedTuple):
    """A term for the eye and the ear. It is all our own vocabulary, so nothing needs escaping."""

    mathml: str
    words: str


def figure(value: float) -> str:
    """A number to four digits, with the rounding of floats taken out first.

    >>> figure(2 / 3), figure(-12345.6), figure(0.5**20), figure(0.99995 - 1e-14)
    ('0.6667', '−12346', '9.537e−07', '1')
    """
    value = float(f"{value:.11g}") * (1 + 1e-13)
    return format(value, "z.0f" if 1e4 <= abs(value) < 1e15 else "z.4g").replace("-", "−")


def equation(calculation: str, value: float) -> str:
    """A calculation and its result, with ≈ where the rounded numbers would give another one.

    >>> equation("2/3", 2 / 3), equation("0.3333 + 0.3333", 2 / 3)
    ('2/3 = 0.6667', '0.3333 + 0.3333 ≈ 0.6667')
    """
    is_same = figure(value_of(parse(calculation).sides[0], {}) or 0) == figure(value)
    return f"{calculation} {'=' if is_same else '≈'} {figure(value)}"


def bracketed(inner: Drawn, opener: str = "(", closer: str = ")") -> str:
    return f"<mrow><mo>{opener}</mo>{inner.mathml}<mo>{closer}</mo></mrow>"


def number(value: float, alone: bool = False) -> Drawn:
    digits, _, exponent = figure(value).partition("e")
    drawn = Drawn(f"<mn>{digits}</mn>", digits.replace("−", "minus "))
    if exponent:
        power = str(int(exponent.replace("−", "-"))).replace("-", "−")
        mathml = f"{drawn.mathml}<mo>×</mo><msup><mn>10</mn><mn>{power}</mn></msup>"
        drawn = Drawn(f"<mrow>{mathml}</mrow>", f"{drawn.words} times 10 to the {power}")
    if not alone and (exponent or value < 0):
        return drawn._replace(mathml=bracketed(drawn))
    return drawn


class Pen:
    """Draws terms, with numbers for the symbols in `values`. With `gap`, the blank is empty."""

    def __init__(self, values: Mapping[str, float], gap: bool = False) -> None:
        self.values, self.gap = values, gap
        # Some layouts look at a part twice, which would double the work at each level of nesting.
        self.drawn = cache(self.drawn_afresh)

    def bare(self, term: Term) -> Drawn:
        """A term without its brackets, for where the layout does their work, as in an exponent."""
        term = self.unwrapped(term)
        if term.kind == "symbol" and term.text in self.values:
            return number(self.values[term.text], alone=True)
        drawn = self.drawn(term)
        return drawn if term.kind in (*ATOMS, "[") else drawn._replace(words=f"({drawn.words})")

    def on_one_line(self, fraction: Term) -> str:
        top, bottom = map(self.drawn, fraction.parts)
        return f'{top.mathml}<mo lspace="0" rspace="0">/</mo>{bottom.mathml}'

    def unwrapped(self, term: Term) -> Term:
        while term.kind == "(" or (term.kind == "[" and not self.gap):
            term = term.parts[0]
        return term

    def drawn_afresh(self, term: Term) -> Drawn:
        kind = term.kind
        if kind == "number":
            return Drawn(f"<mn>{term.text}</mn>", term.text)
        if kind == "symbol":
            return number(self.values[term.text]) if term.text in self.values else symbol(term.text)
        if kind == "[" and self.gap:
            return Drawn('<mtext class="gap">?</mtext>', "blank")
        parts = list(map(self.bare if kind in "/√⌊⌈" else self.drawn, term.parts))
        first, last = parts[0], parts[-1]
        match kind:
            case "[":
                return first
            case "(" if is_ratio(term.parts[0]):  # not every device has brackets that stretch
                level = Drawn(self.on_one_line(term.parts[0]), "")
                return Drawn(bracketed(level), f"({first.words})")
            case "(":
                return Drawn(bracketed(first), f"({first.words})")
            case "⌊" | "⌈":
                mathml = bracketed(first, kind, CLOSERS[kind])
                return Drawn(mathml, f"{ROUNDED[kind]} {first.words}")
            case "√":
                under = self.unwrapped(term.parts[0])
                if under.kind == "/":  # not every device has a root sign that stretches
                    first = first._replace(mathml=self.on_one_line(under))
                return Drawn(f"<msqrt>{first.mathml}</msqrt>", f"the square root of {first.words}")
            case "/":
                mathml = f"<mfrac>{first.mathml}{last.mathml}</mfrac>"
                return Drawn(mathml, f"{first.words} over {last.words}")
            case "^":
                last = self.bare(term.parts[1])
                mathml = f"<msup>{first.mathml}{last.mathml}</msup>"
                return Drawn(mathml, f"{first.words} to the power {last.words}")
            case "minus":
                return Drawn(f"<mrow><mo>−</mo>{first.mathml}</mrow>", f"minus {first.words}")
            case "ln" | "log₂":
                inner = term.parts[0].parts[0] if term.parts[0].kind == "(" else None
                if inner and inner.kind == "/" and not is_ratio(inner):
                    first = self.bare(inner)
                name = "<mi>ln</mi>" if kind == "ln" else "<msub><mi>log</mi><mn>2</mn></msub>"
                mathml = f'<mrow>{name}<mspace width="0.2em"/>{first.mathml}</mrow>'
                return Drawn(mathml, f"{SPOKEN[kind]} {first.words}")
        sign = f"<mo>{kind.replace('beside', '·')}</mo>"
        if kind == "beside" and not self.values:
            sign = '<mspace width="0.12em"/>'
        words = f"{first.words} {SPOKEN[kind]} {last.words}"
        return Drawn(f"<mrow>{first.mathml}{sign}{last.mathml}</mrow>", words)


def is_ratio(term: Term) -> bool:
    return term.kind == "/" and all(part.kind == "number" for part in term.parts)


def symbol(name: str) -> Drawn:
    letter, _, below = name.partition("_")
    mathml = f"<mi>{letter}</mi>"
    if below:
        mathml = f"<msub>{mathml}<mtext>{below}</mtext></msub>"
    return Drawn(mathml, SPOKEN.get(name, name.replace("_", " ")))


def joined(sides: list[Drawn], relations: tuple[str, ...]) -> Markup:
    """A whole formula, in a piece for each side, so that a narrow screen can break the line."""
    pieces, words = [sides[0].mathml], [sides[0].words]
    for relation, side in zip(relations, sides[1:], strict=True):
        pieces.append(f'<mo form="infix">{Markup.escape(relation)}</mo>{side.mathml}')
        words += [SPOKEN[relation], side.words]
    inner = "".join(f'<math displaystyle="true">{each}</math>' for each in pieces)
    return Markup(f'<span class="formula" role="img" aria-label="{" ".join(words)}">{inner}</span>')


def drawn_formula(formula: Formula, values: Mapping[str, float], gap: bool = False) -> Markup:
    pen = Pen(values, gap)
    sides = [(pen.bare if each.kind in ATOMS else pen.drawn)(each) for each in formula.sides]
    return joined(sides, formula.relations)


def in_numbers(text: str, values: Mapping[str, float], gap: bool = False) -> Markup:
    return drawn_formula(parse(text), values, gap)


@lru_cache(maxsize=1024)
def in_symbols(text: str, gap: bool = False) -> Markup:
    return in_numbers(text, {}, gap)


def worked_out(text: str, values: Mapping[str, float]) -> Markup | None:
    """The formula with each side as one number. None if they are so already."""
    formula: Formula = parse(text)
    if all(side.kind in ATOMS for side in formula.sides):
        return None
    sides = [number(value_of(side, values) or 0, alone=True) for side in formula.sides]
    return joined(sides, formula.relations)


def in_words(text: str | Formula, values: Mapping[str, float]) -> str:
    """Each side as one number, for a sentence.

    >>> in_words("W_new ≤ W_old/2", {"W_old": 4, "W_new": 3})
    '3 ≤ 2'
    """
    formula = parse(text) if isinstance(text, str) else text
    first, *rest = (figure(value_of(side, values) or 0) for side in formula.sides)
    return first + "".join(f" {r} {each}" for r, each in zip(formula.relations, rest, strict=True))


def values_in(formula: Formula, values: Mapping[str, float]) -> str:
    """The value of each symbol in the formula, in plain text.

    >>> values_in(parse("W_new ≤ W_old/2"), {"W_old": 4, "W_new": 3})
    'W old = 4 and W new = 3'
    """
    used = [name for name in MEANINGS if name in formula.symbols]
    return listed([f"{name.replace('_', ' ')} = {figure(values[name])}" for name in used])


def written_with(term: Term, values: Mapping[str, float]) -> str:
    """A calculation in plain text.

    >>> written_with(parse("1 - eps F + T ln n").sides[0], {"ε": 0.5, "F": 1, "T": 9, "n": 3})
    '1 − 0.5·1 + 9·ln 3'
    """
    if term.kind in ATOMS:
        text = figure(values[term.text]) if term.text in values else term.text
        return f"({text})" if "−" in text else text
    parts = [written_with(part, values) for part in term.parts]
    if term.kind in CLOSERS:
        return f"{term.kind}{parts[0]}{CLOSERS[term.kind]}"
    if len(parts) == 1:
        return {"minus": "−", "√": "√"}.get(term.kind, f"{term.kind} ") + parts[0]
    return {"+": " + ", "−": " − ", "beside": "·"}.get(term.kind, term.kind).join(parts)
