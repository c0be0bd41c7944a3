import csv
import json
import math
from pathlib import Path

import pytest
from click.testing import CliRunner

from webapp.commands import Commands
from webapp.lab.commands import run
from webapp.lab.reader.choices import Choices

CALLS = "outcome,Ann,Bo,Cy\nup,up,down,down\ndown,down,up,up\nup,down,up,up\n"
MINUTES = "day,Bus,東京\nMon,10,30\nTue,20,10\n"


@pytest.fixture
def play(tmp_path):
    def invoke(text, options, charset="utf-8"):
        file = tmp_path / "table.csv"
        if text is not None:
            file.write_text(text, encoding="utf-8")
        arguments = ["run", str(file), *options.split()]
        return CliRunner(charset=charset).invoke(Commands(commands=[run]), arguments)

    return invoke


def test_a_voter_on_calls(play):
    # Outvoted in round 1, then a tie that rightly calls down, then misled by Ann.
    report = json.loads(play(CALLS, "--learner weighted-majority --json").stdout)
    assert (report["rounds"], report["experts"]) == (3, ["Ann", "Bo", "Cy"])
    assert (report["best_expert"], report["best_cost"]) == ("Ann", 1)
    assert (report["learner_cost"], report["regret"]) == (2, 1)
    assert report["bound"] == pytest.approx(math.log(6) / math.log(4 / 3))


def test_costs_are_reported_in_the_files_units(play):
    result = play(MINUTES, "--learner randomized-weighted-majority --epsilon 0.75 --json")
    report = json.loads(result.stdout)
    assert report["learner_cost"] == pytest.approx(20 + 0.8 * 20 + 0.2 * 10)
    assert (report["best_expert"], report["best_cost"], result.stderr) == ("Bus", 30, "")


def test_the_summary_survives_a_windows_code_page(play):
    result = play(MINUTES.replace("30", "5"), "--learner follow-the-leader", charset="cp1252")
    assert "Best expert     15 (??)" in result.stdout
    assert "separated by commas" in result.stdout


def test_the_summary_gives_exp3_its_guarantee_on_average(play):
    bound = 30 + 20 * math.sqrt(2 * 2 * 2 * math.log(2))
    assert f"at most {bound:.3f}, averaged over seeds" in play(MINUTES, "--learner exp3").stdout


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (None, "--learner halving", "table.csv"),
        (CALLS, "--learner oracle", "oracle"),
        (CALLS, "--learner halving", "never wrong"),
        (CALLS, "--learner weighted-majority --epsilon 2", "less than 1"),
        (CALLS, "--learner weighted-majority --seed -1", "--seed"),
        (MINUTES, "--learner weighted-majority", "costs"),
        (MINUTES, "--learner adahedge --outcome Bus --no-outcome", "not both"),
        (MINUTES, "--learner adahedge --expert Bus --ignore Bus", "two roles"),
        (MINUTES, "--learner adahedge --ignore Buss", 'No column is named "Buss"'),
        (MINUTES + "Wed,,3\n", "--learner follow-the-leader", "Row 4, column B"),
    ],
)
def test_a_refusal_is_one_line(play, text, options, cause):
    result = play(text, options)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr


LONG = "t,who,guess,real,spare\n2,Bo,9,10,0\n2,Al,14,10,0\n1,Bo,2,5,0\n1,Al,6,5,0\n"


def test_options_overrule_the_proposal_and_every_round_is_written(play, tmp_path):
    options = "--learner randomized-weighted-majority --json --long t who guess --outcome real"
    report = json.loads(play(LONG, f"{options} --csv {tmp_path / 'out.csv'}").stdout)
    assert (report["experts"], report["outcome"], report["best_cost"]) == (["Bo", "Al"], "real", 4)
    on_bo = 2 / 3  # it was 3 less wrong in round 2, which comes first, on a scale of 3
    blends = [11.5, on_bo * 2 + (1 - on_bo) * 6]
    assert report["blend_cost"] == pytest.approx(1.5 + 5 - blends[1])
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert [float(row[f"{report['learner']}: blend"]) for row in rows] == pytest.approx(blends)
    assert "exists" in play(LONG, f"{options} --csv {tmp_path / 'table.csv'}").stderr


def test_rows_are_struck_out_and_restored(play):
    text = MINUTES + "Wed,15,40\nThu,5,5\nTotal,50,85\n"
    options = "--learner adahedge --json --strike 2-3 --strike 5 --restore 6"
    assert json.loads(play(text, options).stdout)["best_cost"] == 65


def test_the_options_offer_what_the_reader_takes():
    offered = {each.name for each in run.params}
    assert set(vars(Choices())) - offered == {"roles", "rows", "typed"}


def test_every_option_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "tables.md").read_text(encoding="utf-8")
    assert all(f"`{option.opts[0]}" in manual for option in run.params[1:])
