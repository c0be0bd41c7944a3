"""Nothing is imported that only happens to come with another package."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.support import CHECKOUT

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]


def name_in(requirement):
    return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_in(folder):
    for file in (CHECKOUT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (each.name.partition(".")[0] for each in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "extras"), [("game", []), ("webapp", ["postgres"]), ("tests", ["test", "benchmark"])]
)
def test_every_imported_package_is_declared(folder, extras):
    optional = [each for extra in extras for each in PROJECT["optional-dependencies"][extra]]
    declared = set(map(name_in, PROJECT["dependencies"] + optional))
    providers = packages_distributions()
    foreign = set(imported_in(folder)) - sys.stdlib_module_names - {"game", "webapp", "tests"}
    assert {
        name for name in foreign if declared.isdisjoint(map(name_in, providers.get(name, [name])))
    } == set()
