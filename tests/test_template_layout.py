"""Templates are laid out as the Python is: short lines, indented by their nesting."""

import re

import pytest
from jinja2 import Environment, nodes

from tests.support import CHECKOUT

LONGEST = 100
TEMPLATES = sorted((CHECKOUT / "templates").rglob("*.html"))
OPENS = re.compile(r"( *)\{%-? (if|for|macro|call|block|with)\b")
CLOSES = re.compile(r"( *)\{%-? end(if|for|macro|call|block|with)\b")


def faults_in(text):
    opened = []
    for number, line in enumerate(text.splitlines(), 1):
        if len(line) > LONGEST:
            yield f"line {number} has more than {LONGEST} characters"
        if "\t" in line or line != line.rstrip():
            yield f"line {number} has a tab, or space at its end"
        if found := OPENS.match(line):
            opened.append(found.groups())
        elif (found := CLOSES.match(line)) and found.groups() not in opened:
            yield f"line {number} is not indented as the line that opens its block"


@pytest.mark.parametrize("text", ["x" * 101, "<p> ", "{% if a %}\n  b\n  {% endif %}"])
def test_a_fault_is_found(text):
    assert list(faults_in(text))


def test_no_call_block_reads_kwargs_which_would_be_its_own():
    for path in TEMPLATES:
        for block in Environment().parse(path.read_text("utf-8")).find_all(nodes.CallBlock):
            names = {name.name for part in block.body for name in part.find_all(nodes.Name)}
            assert "kwargs" not in names, (path, block.lineno)


def test_every_template_is_tidy():
    found = {str(each): list(faults_in(each.read_text("utf-8"))) for each in TEMPLATES}
    assert found and {name: faults for name, faults in found.items() if faults} == {}
