"""Draws a formula of game.notation, in symbols or in a game's numbers, for the eye and the ear."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from markupsafe import Markup

from game.notation import CLOSERS, Formula, Term, parse, rewritten, term_of, value_of
from game.quantities import MEANINGS
from webapp.drawing.prose import typeset
from webapp.drawing.words import listed

SPOKEN = {
    "≤": "is at most",
    "≥": "is at least",
    "=": "equals",
    "≈": "is about",
    "<": "is less than",
    ">": "is more than",
    "ε": "epsilon",
    "η": "eta",
}
# How a textbook writes the symbols that are typed as words.
TEXTBOOK = {
    "F": "F_t",
    "W_old": "W_t",
    "W_new": "W_{t+1}",
    "W_wrong": r"\sum_i w_t(i) \, c_t(i)",
    "wired": "r",
    "phases": "k",
    "roots": r"\sum_j \sqrt{L_j}",
    "OPT_sum": r"\sum_j \text{OPT}_j",
    "R_sum": r"\sum_j R_j",
    "R_phase": "R_k",
    "lower": r"\min_q \overline{p}^\top A q",
    "upper": r"\max_p p^\top A \overline{q}",
    "maximin": r"\max_p \min_q p^\top A q",
    "minimax": r"\min_q \max_p p^\top A q",
    "product": r"\prod_t 2 \sqrt{\text{error}_t (1 - \text{error}_t)}",
}
# The MathML and the words of each kind of term, around those of its parts.
LAYOUTS = {
    "+": ("{}<mo>+</mo>{}", "{} plus {}"),
    "−": ("{}<mo>−</mo>{}", "{} minus {}"),
    "·": ("{}<mo>·</mo>{}", "{} times {}"),
    "beside": ('{}<mspace width="0.12em"/>{}', "{} times {}"),
    "/": ("<mfrac>{}{}</mfrac>", "{} over {}"),
    "slash": ('{}<mo lspace="0" rspace="0">/</mo>{}', "{} over {}"),
    "^": ("<msup>{}{}</msup>", "{} to the power {}"),
    "minus": ("<mo>−</mo>{}", "minus {}"),
    "(": ("<mo>(</mo>{}<mo>)</mo>", "({})"),
    "bare": ("{}", "({})"),
    "⌊": ("<mo>⌊</mo>{}<mo>⌋</mo>", "the floor of {}"),
    "⌈": ("<mo>⌈</mo>{}<mo>⌉</mo>", "the ceiling of {}"),
    "√": ("<msqrt>{}</msqrt>", "the square root of {}"),
    "ln": ('<mi>ln</mi><mspace width="0.2em"/>{}', "the natural log of {}"),
    "log₂": ('<msub><mi>log</mi><mn>2</mn></msub><mspace width="0.2em"/>{}', "log base 2 of {}"),
    "gap": ('<mtext class="gap">?</mtext>', "blank"),
}
Values = Mapping[str, float]


def latex_of(symbol: str) -> str:
    r"""A symbol as it is shown.

    >>> print(*map(latex_of, ("n", "OPT", "M_run", "W_new")))
    n \text{OPT} M_\text{run} W_{t+1}
    """
    return TEXTBOOK.get(symbol) or re.sub("[a-zA-Z]{2,}", r"\\text{\g<0>}", symbol)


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
    is_same = figure(value_of(term_of(calculation), {}) or 0) == figure(value)
    return f"{calculation} {'=' if is_same else '≈'} {figure(value)}"


def numeral(value: float) -> Term:
    """A number as it is shown, with a power of ten in place of an e."""
    digits, _, exponent = figure(value).partition("e")
    power = f"·10^{int(exponent.replace('−', '-'))}" if exponent else ""
    return term_of(digits + power)


def with_numbers(term: Term, values: Values, gap: bool = False) -> Term:
    """The term with numbers for the symbols in `values`. With `gap`, its blank is empty."""

    def changed(part: Term) -> Term | None:
        if part.kind == "[":
            return Term("gap") if gap else rewritten(part.parts[0], changed)
        if part.kind == "beside" and values:
            return rewritten(part._replace(kind="·"), changed)
        if part.kind == "symbol" and part.text in values:
            number = numeral(values[part.text])
            return Term("(", (number,)) if number.parts and part is not term else number
        return None

    return rewritten(term, changed)


def is_ratio(term: Term) -> bool:
    return term.kind == "/" and all(part.kind == "number" for part in term.parts)


def laid_level(term: Term) -> Term | None:
    if term.kind == "^":  # it lays out its own exponent
        return term
    return term._replace(kind="slash") if term.kind == "/" else None


def bare(term: Term) -> Term:
    """A term without its brackets, for where the layout does their work, as in an exponent."""
    while term.kind == "(":
        term = term.parts[0]
    return Term("bare", (term,)) if term.parts else term


def parts_drawn(term: Term) -> Iterable[Term]:
    """Lay out a term's parts. A fraction of two numbers, or in an exponent, lies level."""
    match term:
        case Term("(", (inner,)) if is_ratio(inner):
            return [inner._replace(kind="slash")]
        case Term("ln" | "log₂", (Term("(", (Term("/") as inner,)),)) if not is_ratio(inner):
            return [bare(inner)]
        case Term("^", (base, power)):
            return [base, bare(rewritten(power, laid_level))]
        case Term("/" | "√" | "⌊" | "⌈"):
            return [bare(part) for part in term.parts]
    return term.parts


@lru_cache(maxsize=4096)
def drawn(term: Term) -> tuple[str, str]:
    """A term's MathML and its words. They are all our own vocabulary, so nothing needs escaping."""
    if term.kind == "number":
        return f"<mn>{term.text}</mn>", term.text
    if term.kind == "symbol":
        mathml = re.sub("</?math[^>]*>", "", typeset(latex_of(term.text)))
        return mathml, SPOKEN.get(term.text, term.text.replace("_", " "))
    (mathml, words), parts = LAYOUTS[term.kind], list(map(drawn, parts_drawn(term)))
    inner = mathml.format(*(each for each, _ in parts))
    if "<mfrac>" not in inner:  # Chromium leaves room around a bracket that might stretch
        inner = re.sub("<mo>(?=[()⌊⌋⌈⌉])", '<mo stretchy="false">', inner)
    return f"<mrow>{inner}</mrow>", words.format(*(each for _, each in parts))


def drawn_formula(formula: Formula) -> Markup:
    """A whole formula, in a piece for each side, so that a narrow screen can break the line."""
    inner, spoken = "", ""
    for relation, side in zip(("", *formula.relations), formula.sides, strict=True):
        mathml, words = drawn(side)
        if relation:
            mathml = f'<mo form="infix">{Markup.escape(relation)}</mo>{mathml}'
            words = f" {SPOKEN[relation]} {words}"
        inner += f'<math displaystyle="true">{mathml}</math>'
        spoken += words
    return Markup(f'<span class="formula" role="img" aria-label="{spoken}">{inner}</span>')


def in_numbers(text: str, values: Values, gap: bool = False) -> Markup:
    sides, relations = parse(text)
    return drawn_formula(Formula(tuple(with_numbers(e, values, gap) for e in sides), relations))


@lru_cache(maxsize=1024)
def in_symbols(text: str, gap: bool = False) -> Markup:
    return in_numbers(text, {}, gap)


def worked_out(text: str, values: Values) -> Markup | None:
    """The formula with each side as one number. None if they are so already."""
    sides, relations = parse(text)
    if not any(side.parts for side in sides):
        return None
    return drawn_formula(
        Formula(tuple(numeral(value_of(e, values) or 0) for e in sides), relations)
    )


def in_words(text: str | Formula, values: Values) -> str:
    """Each side as one number, for a sentence.

    >>> in_words("W_new ≤ W_old/2", {"W_old": 4, "W_new": 3})
    '3 ≤ 2'
    """
    formula = parse(text) if isinstance(text, str) else text
    first, *rest = (figure(value_of(side, values) or 0) for side in formula.sides)
    return first + "".join(f" {r} {each}" for r, each in zip(formula.relations, rest, strict=True))


def values_in(formula: Formula, values: Values) -> str:
    """The value of each symbol in the formula, for a sentence with LaTeX.

    >>> values_in(parse("W_new ≤ W_old/2"), {"W_old": 4, "W_new": 3})
    '$W_t$ = 4 and $W_{t+1}$ = 3'
    """
    used = [name for name in MEANINGS if name in formula.symbols]
    return listed([f"${latex_of(name)}$ = {figure(values[name])}" for name in used])


def as_text(term: Term) -> str:
    """A term in plain text.

    >>> as_text(with_numbers(parse("1 - eps F + ln n").sides[0], {"ε": 0.5, "F": 1, "n": 3}))
    '1 − 0.5·1 + ln 3'
    """
    parts = list(map(as_text, term.parts))
    if term.kind in CLOSERS:
        return f"{term.kind}{parts[0]}{CLOSERS[term.kind]}"
    if len(parts) == 1:
        return {"minus": "−", "√": "√"}.get(term.kind, f"{term.kind} ") + parts[0]
    sign = {"+": " + ", "−": " − ", "beside": "·"}.get(term.kind, term.kind)
    return sign.join(parts) or term.text
