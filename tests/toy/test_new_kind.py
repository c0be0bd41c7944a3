"""A kind of game is three files and one line, and no code asks a board or a learner its name."""

import re
import shutil
import subprocess
import sys

import pytest

from game.boards import BOARDS
from game.learners import LEARNERS
from game.search.optimal import ONLY_ON_BOARDS
from tests.support import CHECKOUT

LISTING = re.compile(r"^```\w+\n(\{?# (\S+)[^\n]*\n.*?)^```", re.M | re.S)
LEARNER = f"""["'](?:{"|".join(LEARNERS | ONLY_ON_BOARDS)})["']"""
BOARD = f"""["'](?:{"|".join(BOARDS)})["']"""
COMPARED = r"(?:==|!=|not in\b|in\b|:\n *case)"


def test_the_games_on_the_manuals_page_work_everywhere(tmp_path):
    for folder in ("game", "webapp", "templates", "static", "tests"):
        shutil.copytree(
            CHECKOUT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.zip")
        )
    shutil.copy(CHECKOUT / "pyproject.toml", tmp_path)
    for code, place in LISTING.findall((CHECKOUT / "docs/new-game.md").read_text("utf-8")):
        (tmp_path / place).write_text(code, "utf-8")
    listing = tmp_path / "game/boards/__init__.py"
    listed = listing.read_text("utf-8").replace("FILES = (", 'FILES = ("umbrella", "hands",')
    listing.write_text(listed, "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "tests/toy/played.py"]
    played = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert played.returncode == 0, played.stdout


@pytest.mark.parametrize(
    ("asking", "examples"),
    [
        (
            rf"\.board(\.name)? *{COMPARED}|board\b[^\n]*(==|!=) *{BOARD}",
            ['setup.board in ("wall", "cuts")', 'board == "wall"'],
        ),
        (
            rf"(setup\.learner|(learner|algorithm)\.name) *{COMPARED}(?! *[\w.]*\.learner\b)"
            rf"|(==|!=|\bin) *\(?({LEARNER}|R?WM\b|FTL\b)"
            r"|(?<!LEARNER)[A-Z}](\.get\(|\[)[\w.]*\.learner\b",
            [
                "setup.learner in PROVABLE",
                'name == "halving"',
                'name in ("winnow", "halving")',
                "WORDS.get(setup.learner)",
                "WORDS[setup.learner]",
            ],
        ),
    ],
    ids=["board", "learner"],
)
def test_no_code_tests_a_name(asking, examples):
    assert all(re.search(asking, each) for each in examples)
    files = [
        each for top in ("game", "webapp", "templates") for each in (CHECKOUT / top).rglob("*")
    ]
    source = [each for each in files if each.suffix in (".py", ".html")]
    source = [each for each in source if "migrations" not in each.parts]
    assert len(source) > 300
    found = [(each.name, re.search(asking, each.read_text("utf-8"))) for each in source]
    assert [(name, match[0]) for name, match in found if match] == []
