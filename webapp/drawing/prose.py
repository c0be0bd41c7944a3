"""Markdown with LaTeX between dollar signs. Whoever wrote it, it yields no script and no style."""

import html
import re
from collections.abc import Callable
from functools import cache, lru_cache
from xml.etree.ElementTree import Element, tostring

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from game import Refusal

# The converter also passes on addresses, classes and styles, from commands such as \href.
LAYOUT = {
    "accent",
    "accentunder",
    "columnalign",
    "columnspacing",
    "depth",
    "display",
    "displaystyle",
    "fence",
    "form",
    "height",
    "largeop",
    "linebreak",
    "linethickness",
    "lspace",
    "mathsize",
    "mathvariant",
    "maxsize",
    "minsize",
    "movablelimits",
    "notation",
    "rowspacing",
    "rspace",
    "scriptlevel",
    "stretchy",
    "symmetric",
    "voffset",
    "width",
}
FUNCTIONS = ("ln", "log", "exp", "sin", "cos")
WITH_LIMITS = ("max", "min", "sup", "inf", "lim")
OTHER_DELIMITERS = re.compile(
    r"(?<!\\)\\(?:\(\s*+((?:[^\\]|\\[^()])++)\\\)|\[((?:[^\\]|\\[^\[\]])++)\\\])"
)
# These copy their contents, so that each one inside another multiplies the work.
COPYING = re.compile(r"\\(def|newcommand|newenvironment|DeclareMathOperator|sideset)(?![a-zA-Z])")
# Indicators. Chromium ignores the attribute that asks for these styles.
ONES = {"bold": "\U0001d7cf", "double-struck": "\U0001d7d9"}
DEEPEST = 100  # elements inside one another
MOST_CELLS = 2000  # Markdown fills up the short rows of a table
# Between double quotes, TOML takes the start of \frac or \times for an invisible character.
SWALLOWED = re.compile(r"[\b\f]|\$[^$\n]*[\t\r][a-z]")


class BadLatex(Refusal):
    pass


@lru_cache(maxsize=4096)
def typeset(latex: str, inline: bool = False) -> Markup:
    from latex2mathml.converter import convert_to_element  # slow to import, and seldom needed

    if latex.count("{") - latex.count(r"\{") != latex.count("}") - latex.count(r"\}"):
        raise BadLatex(f"The braces in the formula “{latex[:60]}” do not match.")
    if command := COPYING.search(latex):
        raise BadLatex(f"The LaTeX command “{command[0]}” cannot be used here.")
    try:
        root = convert_to_element(
            latex.replace("{aligned}", "{align*}"), display="inline" if inline else "block"
        )
    except Exception:  # its many errors share no base class
        raise BadLatex(f"The formula “{latex[:60]}” is not complete LaTeX.") from None
    if is_deeper(root, DEEPEST):
        raise BadLatex(f"The formula “{latex[:60]}” has too many parts inside one another.")
    for element in root.iter():
        element.attrib = {name: each for name, each in element.items() if name in LAYOUT}
        # It writes signs as character references, in text that it would then leave unescaped.
        element.text = element.text and html.unescape(element.text)
        if element.tag == "mi" and len(text := element.text or "") > 1 and text[0] == "\\":
            raise BadLatex(f"The LaTeX command “{text[:40]}” is not known.")
        if element.tag == "mi" and element.text == "&":
            raise BadLatex("Lines can be aligned with & only in aligned, cases or a matrix.")
        if element.text == "1":
            element.text = ONES.get(element.get("mathvariant", ""), "1")
        if element.tag == "msub" and element[0].text in WITH_LIMITS and not inline:
            element.tag = "munder"
        # Without this space, ln n would read as lnn.
        if element.tag in ("mi", "mo") and element.text in (*FUNCTIONS, *WITH_LIMITS):
            element.tag, element.attrib = "mo", {"lspace": "0.1em", "rspace": "0.17em"}
        if element.tag == "mo" and element.text in ("/", ".", "\N{DOWN TACK}"):
            element.attrib = {"lspace": "0", "rspace": "0"}
    return Markup(tostring(root, encoding="unicode", short_empty_elements=False))


def is_deeper(element: Element, most: int) -> bool:
    return most == 0 or any(is_deeper(child, most - 1) for child in element)


def markdown(
    formula: Callable[[str, bool], str] = typeset, preset: str = "js-default"
) -> MarkdownIt:
    """A parser with formulas and no raw HTML. A price such as $5 is no formula."""
    parser = MarkdownIt(preset)
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,  # or each unclosed $$ would search all the rest
        double_inline=True,
    )
    for rule in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(
            rule,
            lambda _, tokens, at, *__: str(
                formula(tokens[at].content.strip(), tokens[at].type == "math_inline")
            ),
        )
    return parser


def typeset_or_shown(latex: str, inline: bool) -> Markup:
    try:
        return typeset(latex, inline)
    except BadLatex:
        return Markup("<code>{}</code>").format(latex)


@cache
def passage_parser(strict: bool) -> MarkdownIt:
    """A parser without links or headings, which would lead off the screen or rival its title."""
    parser = markdown(typeset if strict else typeset_or_shown)
    return parser.disable(["link", "image", "autolink", "reference", "heading", "lheading", "code"])


def with_dollars(text: str, strict: bool) -> str:
    if strict and SWALLOWED.search(text):
        raise BadLatex("Write each backslash twice, or put the text between 'single quotes'.")
    return OTHER_DELIMITERS.sub(
        lambda found: f"${found[1].rstrip()}$" if found[1] else f"$${found[2]}$$", text
    )


@lru_cache(maxsize=256)
def passage(text: str, strict: bool = False) -> Markup:
    r"""Render paragraphs and lists. A broken formula is refused only if `strict`.

    >>> passage("*One* <b> costs $5 or $6")
    Markup('<p><em>One</em> &lt;b&gt; costs $5 or $6</p>\n')
    """
    lines = text.split("\n")
    if strict and len(lines) * max(line.count("|") for line in lines) > MOST_CELLS:
        raise Refusal(f"A table may have up to {MOST_CELLS:,} cells.")
    return Markup(passage_parser(strict).render(with_dollars(text, strict)))


@lru_cache(maxsize=2048)
def sentence(text: str, strict: bool = False) -> Markup:
    return Markup(passage_parser(strict).renderInline(with_dollars(text, strict)))


FORMULA_PARSER = markdown(typeset_or_shown, "zero")


@lru_cache(maxsize=128)  # each draft of a long answer passes through
def with_formulas(text: str) -> Markup:
    """Render plain text in which only LaTeX is special.

    >>> with_formulas("2*3*4 <b>"), "<math" in with_formulas("$x$")
    (Markup('2*3*4 &lt;b&gt;'), True)
    """
    return Markup(FORMULA_PARSER.renderInline(text))
