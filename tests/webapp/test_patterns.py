"""No regular expression takes more than twice the steps on twice the text.

`re` lets no other thread run while it works, so one slow match stops the whole server.
"""

import ast
import importlib
import random
import re
from contextlib import suppress

import pytest

from tests.steps import Backtracker, TooMuchWork, tree_of
from tests.support import CHECKOUT

METHODS = ("match", "fullmatch", "search", "sub", "subn", "split", "findall", "finditer")
# These cut or refuse a text at a few hundred characters first, so four times the steps will do.
SHORT_TEXTS = (
    "game.notation",
    "webapp.exercises",
    "webapp.lab.reader.names",
    "webapp.commands",
    "webapp.web.typed_numbers",
)


def uses_in(file):
    """Each pattern with the method that is called on it. One with no such call must match whole."""
    name = ".".join(file.relative_to(CHECKOUT).with_suffix("").parts).removesuffix(".__init__")
    scope, uses = vars(importlib.import_module(name)), {}
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        with suppress(NameError, AttributeError):  # it is no pattern, or one made on the spot
            if isinstance(node, ast.Call) and ast.unparse(node.func.value) == "re":
                pattern = re.compile(eval(ast.unparse(node.args[0]), scope), flags_of(node))
                if node.func.attr in METHODS:
                    uses[pattern, node.func.attr] = name
                elif node.func.attr == "compile":
                    uses[pattern, "fullmatch"] = name
            elif isinstance(node, ast.Attribute) and node.attr in METHODS:
                is_name = re.fullmatch(r"[\w.]+", owner := ast.unparse(node.value))
                if is_name and isinstance(pattern := eval(owner, scope), re.Pattern):
                    uses[pattern, node.attr] = name
    return [pytest.param(*use, name, id=name) for use in uses]


def flags_of(call):
    named = {each.attr for each in ast.walk(call) if isinstance(each, ast.Attribute)}
    return sum(re.RegexFlag[each] for each in named & re.RegexFlag.__members__.keys())


USES = [
    use
    for folder in ("game", "webapp")
    for file in sorted((CHECKOUT / folder).rglob("*.py"))
    if re.search(r"\bre\.[a-z]+\(|[A-Z]\.(sub|search|find)", file.read_text("utf-8"))
    for use in uses_in(file)
]


def letters_in(tree):
    if isinstance(tree, tuple) and len(tree) == 2 and str(tree[0]) in ("LITERAL", "NOT_LITERAL"):
        yield chr(tree[1])
    elif isinstance(tree, tuple):
        for part in tree:
            yield from letters_in(part)


def pumped_texts(pattern):
    """A start, a piece to repeat and an end, from the pattern's own signs and a few others."""
    luck, own = random.Random(0), "".join(letters_in(tree_of(pattern)))
    signs = sorted({each for each in own if not each.isalpha()} | set("a1 \n"))

    def piece():
        at = luck.randrange(len(own) + 1)
        return luck.choice([own[at : at + luck.randint(1, 3)], luck.choice(signs)])

    yield from ((start, sign, "\0") for sign in signs for start in ("", own[:2]))
    yield from ((piece(), piece() + piece(), piece()) for _ in range(30))


@pytest.mark.parametrize(("pattern", "method", "module"), USES)
def test_steps_grow_as_the_text_does(pattern, method, module):
    growth = 4.4 if module.startswith(SHORT_TEXTS) else 2.4
    for start, piece, end in pumped_texts(pattern):
        short = Backtracker(pattern, start + piece * 25 + end, 300_000)
        try:
            spans = short.run(method)
            Backtracker(pattern, start + piece * 50 + end, growth * short.steps + 50).run(method)
        except TooMuchWork:
            pytest.fail(f"{pattern.pattern} is slow on {start!r} + {piece!r} * n + {end!r}")
        real = getattr(pattern, method if "match" in method else "search")(short.text)
        assert spans[:1] == ([real.span()] if real else []), "the count must follow the real engine"
