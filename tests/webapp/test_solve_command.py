import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.game import exact
from webapp.commands import main
from webapp.commands.searches import refute, solve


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
        ("weighted-majority --experts 3 --budget 1 --epsilon 2/3", 3),
        ("weighted-majority --experts 4 --budget 2 --threshold 2/3", 11),
        ("weighted-majority --experts 4 --budget 1 --prior 8,4,2,1", 9),
        ("weighted-majority --experts 4 --budget 2 --floor 0.25 --updates mistakes", 7),
        ("weighted-majority --experts 3 --budget 1 --updates misses --rounds 500", 500),
        ("randomized-weighted-majority --experts 2 --rounds 20 --eta ln(4)", 3.4),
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
        ("halving --experts 4 --floor 0.25", "Only weighted-majority"),
        ("halving --experts 4 --epsilon 0.1 --eta 0.1", "not both"),
        ("halving --experts 4 --eta 0", "η"),
        ("weighted-majority --experts 3 --budget 1 --prior 2,1", "prior"),
        ("weighted-majority --experts 2 --budget 1 --prior 2,x", "--prior"),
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
    assert all(option.opts[0] in manual for option in (*solve.params, *refute.params[1:]))


def test_a_learner_with_no_guarantee_reports_null():
    report = json.loads(output_of("follow-the-leader --experts 3 --rounds 10 --json"))
    assert report["guarantee"] is None


def test_a_broken_rule_has_no_par():
    line = "weighted-majority --experts 3 --budget 0 --updates misses"
    report = json.loads(output_of(f"{line} --json"))
    assert (report["par"], report["unbounded"]) == (None, True)
    assert "advice 011, label 0" in output_of(line)


def refuted(claim, *options):
    result = CliRunner().invoke(main, ["refute", claim, "--learner", *options])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in options else result.stdout


def test_refute_prints_a_counterexample_or_how_far_it_looked():
    report = refuted("M <= log2(n)*(OPT + 1)", "iterated-majority", "--json")
    rounds = list(zip(report["advice"], report["labels"], strict=True))
    calls = exact.halving(rounds, restart=True)
    assert report["refuted"]
    assert [1 - call for call in calls] == report["labels"] == [1, 1, 1]
    assert refuted("M <= 1", "halving").count("Round") == 2
    assert "no proof" in refuted("M <= log2(n)", "halving")
    assert refuted("M <= log2(n)", "halving", "--json")["refuted"] is False


def test_refute_takes_a_learner_from_a_file(tmp_path):
    file = tmp_path / "stubborn.py"
    file.write_text(
        "import game\nprint('hello')\n"
        "class Up(game.Voter):\n"
        "    def predict(self, memory, advice): return 1\n"
        "    def learn(self, memory, feedback): return memory\n"
    )
    assert refuted("M <= 3*OPT + 2", str(file), "--json")["labels"] == [0, 0, 0]
