import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from webapp.commands import main
from webapp.commands.solve import solve


def output_of(line):
    result = CliRunner().invoke(solve, ["--learner", *line.split()], catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


@pytest.mark.parametrize(
    ("line", "par"),
    [
        ("elimination --experts 7", 7),
        ("elimination --experts 7 --rounds 3", 3),
        ("halving --experts 1024 --budget 0", 10),
        ("iterated-majority --experts 4 --budget 2", 8),
        ("weighted-majority --experts 8 --budget 2", 10),
        ("weighted-majority --experts 8 --budget 2 --rounds 6", 6),
        ("weighted-majority --experts 1 --budget 2", 2),
        ("optimal --experts 8 --budget 2", 8),
        ("optimal --experts 2 --rounds 10", 1.230469),
        ("optimal --experts 1 --rounds 3", 0),
        ("randomized-weighted-majority --experts 2 --rounds 20 --epsilon 0.75", 3.4),
        ("randomized-weighted-majority --experts 1 --rounds 20", 0),
        ("follow-the-leader --experts 2 --rounds 10", 5),
    ],
)
def test_par_as_json(line, par):
    assert json.loads(output_of(f"{line} --json"))["par"] == pytest.approx(par, abs=1e-6)


def test_par_in_words():
    assert output_of("halving --experts 2") == "Par: 1 mistake\n"
    assert "regret of 1.761971" in output_of("optimal --experts 2 --rounds 20")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("exp3 --experts 2 --rounds 5", "no par"),
        ("optimal --experts 2", "either --budget"),
        ("optimal --experts 2 --budget 1 --rounds 5", "either --budget"),
        ("halving --experts 4 --budget 1", "perfect expert"),
        ("weighted-majority --experts 4 --rounds 9", "--budget"),
        ("follow-the-leader --experts 4 --budget 1", "--rounds"),
        ("halving --experts 0", "--experts"),
        ("optimal --experts 2 --budget -1", "--budget"),
        ("optimal --experts 2 --rounds 0", "--rounds"),
        ("weighted-majority --experts 2 --budget 1 --epsilon nan", "--epsilon"),
        (f"weighted-majority --experts {10**30} --budget 1", "guarantee"),
        (f"optimal --experts 2 --rounds {10**9}", "guarantee"),
    ],
)
def test_a_refusal_is_one_line_that_names_the_cause(line, cause):
    result = CliRunner().invoke(main, ["solve", "--learner", *line.split()])
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr


def test_every_option_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "solver.md").read_text(encoding="utf-8")
    assert all(option.opts[0] in manual for option in solve.params)


def test_a_learner_with_no_guarantee_reports_null():
    report = json.loads(output_of("follow-the-leader --experts 3 --rounds 10 --json"))
    assert report["guarantee"] is None
