import re
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import game
from tests.support import CHECKOUT
from webapp.commands import Commands
from webapp.lab.commands import tournament

MANUAL = (CHECKOUT / "docs" / "python.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"`forgetful.py`:\s+```python\n(.*?)```", MANUAL, re.DOTALL)[1]
COMMAND = re.search(r"regret-arena (tournament .*)", MANUAL)[1].split()


@pytest.fixture
def enter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def enter(code, *options):
        (tmp_path / "forgetful.py").write_text(code)
        return CliRunner().invoke(Commands(commands=[tournament]), [*COMMAND, *options])

    return enter


def test_the_documented_example(enter, tmp_path):
    ran = enter(EXAMPLE)
    assert ran.exit_code == 0, ran.output
    exec(EXAMPLE, names := {})
    (matches,) = game.tournament([names["Forgetful"]()], rounds=200)
    printed = re.search(r"\* Forgetful(.*)", ran.stdout)[1].split()[:-1]
    assert printed == [f"{match.result.regret:.1f}" for match in matches]
    assert "Randomized Weighted Majority" in ran.stdout
    assert "Halving needs" in ran.stdout
    labels = list(ElementTree.parse(tmp_path / "forgetful.svg").getroot().itertext())
    assert labels.count("Forgetful") == len(matches)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (EXAMPLE.replace("memory.min()", "lowest"), r"(?s)line 6, in weights.*NameError"),
        (EXAMPLE.replace("Chooser):", "Chooser)"), r"(?s)line 4.*SyntaxError"),
        (EXAMPLE.replace("return 0.95", "0.95"), "In round 1, Forgetful.learn returned None"),
        (EXAMPLE.replace("Chooser", "Voter"), "needs a method predict"),
        (EXAMPLE + "    def __init__(self, rate): pass", "a default.*'rate'"),
        ("from game import AdaHedge", "defines no subclass"),
    ],
)
def test_a_mistake_is_explained(enter, code, expected):
    ran = enter(code)
    assert ran.exit_code == 1
    assert re.search(expected, ran.stderr), ran.stderr
    assert "stepping.py" not in ran.stderr


def test_the_chart_never_replaces_the_code(enter):
    assert "overwrite" in enter(EXAMPLE, "--chart", "forgetful.py").stderr


def test_in_a_folder_one_that_crashes_or_hangs_loses_only_its_own_matches(tmp_path):
    faults = {
        "good": "print('noise')",
        "week 3/hangs": "while feedback.costs.tolist() == [1, 0] and not memory.any(): pass",
        "crashes": "assert feedback.costs.any() or memory.any()",
        "exits": (
            "import os; feedback.costs.tolist() == [1, 0] and not memory.any() and os._exit(1)"
        ),
    }
    for name, line in faults.items():
        (file := tmp_path / f"{name}.py").parent.mkdir(exist_ok=True)
        file.write_text(
            EXAMPLE.replace("        return 0.95", f"        {line}\n        return 0.95")
        )
    (tmp_path / "broken.py").write_text("def")
    options = ["--rounds", "30", "--experts", "2", "--seconds", "1"]
    result = CliRunner().invoke(
        Commands(commands=[tournament]), ["tournament", str(tmp_path), *options]
    )
    rows = {
        line[2:].split("  ")[0]: line.split()
        for line in result.output.splitlines()
        if line[:1] == "*"
    }
    assert (
        result.exit_code == 0
        and [*rows][::4] == ["good", "broken"]
        and "noise" not in result.output
    )
    assert all(
        0 < row[-9:-1].count("-") < 8
        for name, row in rows.items()
        if name not in ("good", "broken")
    )
    for reason in (
        "time limit of 1 s",
        "It crashed on line 9",
        "ended its own process",
        "on line 1: SyntaxError",
    ):
        assert reason in result.output
    assert (tmp_path / "tournament.svg").exists()


def test_a_folder_plays_only_the_students_own_learners_each_beside_its_own_files(tmp_path):
    rated = "import game, tools\n" + EXAMPLE.replace("0.95", "tools.rate()")
    library = f"open({str(tmp_path / 'ran')!r}, 'w')\n{EXAMPLE}"
    files = {
        "ana/mine.py": rated,
        "ana/tools.py": "def rate(): return float(open('rate.txt').read())",
        "ana/rate.txt": "0.95",
        "ben/mine.py": rated,
        "ben/tools.py": "class Odd(Exception): pass\ndef rate(): return 0",
        "ben/plot.py": library.removesuffix(EXAMPLE),
        "dee/plot.py": library.removesuffix(EXAMPLE),
        "ben/pyvenv.cfg": "",
        "cy/mine.py": EXAMPLE,
        "cy/week3/pyvenv.cfg": "",
        "cy/snake/conda-meta/history": "",
    }
    hidden = ("ben/bin", "cy/week3/Lib/x", "cy/snake/lib", "cy/site-packages", "cy/.old")
    files |= {f"{at}/other.py": library for at in (*hidden, "cy/__pycache__", "__MACOSX/cy")}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    said = CliRunner().invoke(tournament, [str(tmp_path), "--rounds", "20"]).output
    rows = dict(re.findall(r"(?m)^\* (\S+) +(.*)", said))
    assert sorted(rows) == ["ana/mine", "ben/mine", "cy/mine"] and not (tmp_path / "ran").exists()
    assert rows["ana/mine"] == rows["cy/mine"] != rows["ben/mine"]
    assert "no learner: dee/plot." in said and "tools" not in said


def test_a_file_in_another_folder_opens_a_file_beside_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "work").mkdir()
    (tmp_path / "work/rate.txt").write_text("0.95")
    (tmp_path / "work/mine.py").write_text(
        EXAMPLE.replace("0.95", "float(open('rate.txt').read())")
    )
    ran = CliRunner().invoke(tournament, ["work/mine.py", "--rounds", "5"])
    assert ran.exit_code == 0 and (tmp_path / "work/mine.svg").exists(), ran.output
