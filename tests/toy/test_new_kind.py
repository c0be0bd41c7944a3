"""A kind of game is three files and one line, and nothing else asks which kind it has."""

import re
import shutil
import subprocess
import sys

from game.boards import BOARDS
from tests.support import CHECKOUT

PLACES = {
    "game.py": "game/boards/cups.py",
    "presenter.py": "webapp/boards/cups.py",
    "template.html": "templates/boards/cups.html",
}


def test_a_toy_kind_works_everywhere(tmp_path):
    for folder in ("game", "webapp", "templates", "static", "tests"):
        shutil.copytree(
            CHECKOUT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.zip")
        )
    shutil.copy(CHECKOUT / "pyproject.toml", tmp_path)
    for file, place in PLACES.items():
        shutil.copy(CHECKOUT / "tests/toy" / file, tmp_path / place)
    listing = tmp_path / "game/boards/__init__.py"
    listed = listing.read_text("utf-8").replace("FILES = (\n", 'FILES = (\n    "cups",\n')
    listing.write_text(listed, "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "tests/toy/played.py"]
    played = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "4 passed" in played.stdout, played.stdout


def test_no_code_tests_a_boards_name():
    name = f"""["']({"|".join(BOARDS)})["']"""
    asking = re.compile(
        rf"\.board(\.name)? *(==|!=|not in|in |:\n *case)|board\b[^\n]*(==|!=) *{name}"
    )
    files = [
        each for top in ("game", "webapp", "templates") for each in (CHECKOUT / top).rglob("*")
    ]
    source = [each for each in files if each.suffix in (".py", ".html")]
    assert len(source) > 300
    assert [each.name for each in source if asking.search(each.read_text("utf-8"))] == []
