"""A class's name finds one class."""

import ast
from collections import Counter

from tests.support import CHECKOUT


def test_no_class_name_is_defined_twice():
    names = Counter(
        node.name
        for folder in ("game", "webapp")
        for file in (CHECKOUT / folder).rglob("*.py")
        if "migrations" not in file.parts
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []
