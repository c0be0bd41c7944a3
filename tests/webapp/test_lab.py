import html
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import game
from game.experiments import scripted_table
from tests.lab import numbers, settled
from tests.support import Visitor, eventually, words
from webapp import jobs
from webapp.drawing.charts import Line
from webapp.lab import figures, reporting
from webapp.lab.experiment import Experiment
from webapp.lab.presets import WHAT_IF
from webapp.lab.settings import VIEWS, LabSettings
from webapp.lab.views import answer
from webapp.lab.views.luck import bar_middles

RWM = "randomized-weighted-majority"
LONG = LabSettings(source="jammer", rounds=100_000, experts=4, learner=("exp3", "adahedge"))


def report(**settings):
    return answer(LabSettings(**settings), database="", seconds=600)


def test_the_opening_page_shows_what_simulate_gives(visitor):
    result = game.simulate(
        game.RandomizedWeightedMajority(0.1), scripted_table("two-phase", 1000)[0]
    )
    assert f"lowest, at {result.regret:.2f}." in words(settled(visitor, "").text)
    last = numbers(visitor, "")[-1]
    assert float(last[f"{RWM}: regret"]) == pytest.approx(result.regret)
    assert float(last[f"{RWM}: guarantee on regret"]) == pytest.approx(result.bound - 250)
    assert "RWM" in ElementTree.fromstring(visitor.get("/lab/1.svg").data).itertext()
    assert visitor.get("/lab/2.svg").status_code == 404


def test_every_preset_draws_and_its_address_is_its_own(visitor):
    for _, says, settings in WHAT_IF:
        page = html.unescape(settled(visitor, settings.address).text)
        assert 'class="chart"' in page
        assert f'data-address="/lab?{settings.address}"' in page
        assert says in page
    assert says not in settled(visitor, settings.address.replace("0.03", "0.9")).text


def test_the_answers_to_the_presets_are_true(visitor):
    mind, changes, bold, unlucky, _, stocks = (
        answer(preset.settings, database="", seconds=600) for preset in WHAT_IF
    )
    drawing_dice, without = mind.sections[0].scores
    assert (drawing_dice.regret < 5, without.cost) == (True, 200)
    winner = changes.sections[0].scores[0]
    assert (winner.learner, winner.regret < 0) == ("Fixed Share", True)
    assert "is 0.1, with 13.41" in bold.sections[0].sentence
    assert "11 of these runs" in unlucky.sections[0].notes[1]
    rows = numbers(visitor, WHAT_IF[4].settings.address)
    shares = [max(float(row[name]) for name in row if "odds on" in name) for row in rows]
    assert max(shares[:60]) < 0.5 < 0.95 < shares[-1]
    best, *learners = stocks.sections[0].scores
    assert (best.learner, round(best.cost / 4981, 2)) == ("Always up (the best)", 0.47)
    assert all(score.cost < 1.03 * best.cost for score in learners)


def test_real_data_is_credited(visitor):
    assert "Bureau of Transportation" in settled(visitor, "source=flights").text


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(("source", "rounds"), [("insider", 1), ("jammer", 6), ("steady", 30)])
def test_every_learner_has_a_result_or_a_reason(view, source, rounds):
    everyone = tuple(game.learners.LEARNERS)
    found = report(view=view, source=source, rounds=rounds, learner=everyone, seeds=3)
    if view == "tournament":
        cells = [cell for row in found.sections[0].league.values() for cell in row]
        assert all((cell.regret is None) == bool(cell.note) for cell in cells)
    else:
        played = [score for score in found.sections[0].scores if score.guarantee] or found.sections
        assert len(played) + len(found.excuses) == len(everyone)
    for figure in found.sections:
        assert not re.search(r"\b(nan|inf)\b", figure.wide + figure.sentence)


def test_the_alternating_attack_has_its_known_costs():
    learners = (RWM, "weighted-majority", "halving")
    found = report(source="alternating", rounds=20, epsilon=0.5, learner=learners)
    assert [score.cost for score in found.sections[0].scores] == pytest.approx([10, 35 / 3, 20])
    (excuse,) = found.excuses
    assert "Halving" in excuse and "never wrong" in excuse


def test_a_loose_guarantee_does_not_flatten_the_chart():
    lines = [Line("", "ink", [(0, 0), (9, 2)]), Line("", "ink", [(0, 90), (9, 99)], dashed=True)]
    assert figures.fitting(lines, "").high <= 3
    (figure,) = report(source="alternating", rounds=20, epsilon=0.01, learner=(RWM,)).sections
    assert figure.notes[0].endswith("the whole guarantee of Randomized Weighted Majority.")


def test_the_sweep_says_when_the_formula_fails():
    found = report(view="sweep", source="insider", experts=2, rounds=4)
    assert "undefined when OPT is 0" in found.sections[0].notes[1]


def test_fixed_share_meets_the_best_switching_sequence():
    found = report(source="shifting", rounds=100, learner=("fixed-share",), switches=2)
    best = game.best_switching(scripted_table("shifting", 100, form="market")[0], 2)
    assert f"at most 2 switches costs {best.cost:g}." in found.sections[1].sentence


def test_luck_is_what_each_seed_draws():
    found = report(view="luck", source="alternating", rounds=50, learner=(RWM,), seed=7, seeds=3)
    learner, (costs, _) = game.RandomizedWeightedMajority(0.1), scripted_table("alternating", 50)
    for seed, regret, _ in found.sections[0].rows[1:]:
        assert regret == game.simulate(learner, costs, seed=seed, draw=True).drawn_cost - 25


@pytest.mark.parametrize("scale", [1, 1e-6, 1e15])
def test_the_bars_of_luck_hold_every_run_in_any_units(scale):
    middles = bar_middles(np.array([-12.5, 0.5, 16]) * scale)
    assert middles / scale == pytest.approx(range(-12, 17, 2))


def test_a_sweep_says_when_epsilon_makes_no_difference():
    found = report(view="sweep", source="jammer", rounds=10, learner=("weighted-majority",))
    said = found.sections[0].sentence
    assert "no difference" in said and "regret of 5." in said


def test_a_finished_game_by_its_link(visitor):
    address = visitor.start("optimist-pessimist", rounds=2)
    for number in (1, 2):
        page = visitor.move(address, number, label=number % 2).text
    link = re.search(r"/replays/[\w-]+", page)[0]
    query = f"source=game&replay=http://localhost{link}/against&learner=weighted-majority"
    last = numbers(visitor, query)[-1]
    assert (last["as played: regret"], last["weighted-majority: regret"]) == ("1", "1")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("epsilon=1", "epsilon"),
        ("epsilon=nan", "epsilon"),
        ("rounds=many", "rounds"),
        ("view=%3Cb%3E", "view"),
        ("learner=", "at least one learner"),
        ("learner=oracle", "no learner called"),
        ("source=nowhere", "no source called"),
        ("source=table:none", "no table at this link"),
        ("source=game:none", "no finished game"),
        ("source=game&replay=", "replay link"),
        ("rounds=1000000&experts=11", "at most 10,000,000"),
        ("view=tournament&rounds=10001", "at most 10,000"),
        ("source=jammer&rounds=100001", "at most 100,000"),
        ("view=luck&source=adaptive&experts=501&seeds=1000", "at most 500,000"),
    ],
)
def test_a_bad_set_up_is_explained_beside_the_form(visitor, query, expected):
    response = visitor.get(f"/lab?{query}")
    assert response.status_code == 422
    assert expected in re.search(r'class="complaint" data-say>([^<]*)', response.text)[1]
    assert 'id="setup"' in response.text


def long_jobs():
    return [job for job in jobs._jobs if job.queue == reporting.LONG and not job.done()]


def test_long_work_shows_progress_survives_a_reload_and_is_cancelled(app, visitor):
    assert visitor.get(f"/lab?{LONG.address}").status_code == 202
    (job,) = long_jobs()
    eventually(lambda: "AdaHedge ·" in visitor.get(f"/lab?{LONG.address}").text)
    other_tab = LONG.model_copy(update={"seed": 1}).address
    assert visitor.get(f"/lab?{other_tab}&again=1").status_code == 202
    Visitor(app).post(f"/lab/cancel?{LONG.address}")
    assert long_jobs() == [job], "only its own browser's Cancel stops it"
    stopped = visitor.post(f"/lab/cancel?{LONG.address}").location
    assert (visitor.get(stopped).status_code, job.cancelled()) == (200, True)
    reloaded = html.unescape(re.search('data-address="([^"]*)', visitor.get(stopped).text)[1])
    assert (visitor.get(reloaded).status_code, long_jobs()) == (200, [])
    assert len(numbers(visitor, "rounds=1000&experts=400")) == 1000


def test_a_download_needs_no_page_before_it(visitor):
    """Another server process may have drawn the page."""
    chart = visitor.get("/lab/1.svg?rounds=1000&experts=401")
    assert (chart.status_code, chart.mimetype) == (200, "image/svg+xml")


def test_a_tournament_has_numbers_but_no_chart(visitor):
    query = "view=tournament&rounds=5"
    assert 'href="?view=regret&amp;source=jammer&amp;learner=exp3' in settled(visitor, query).text
    assert {row["learner"] for row in numbers(visitor, query)} == set(game.learners.LEARNERS)
    assert visitor.get(f"/lab/1.svg?{query}").status_code == 404


def test_work_that_would_pass_the_deadline_is_refused(visitor, monkeypatch):
    monkeypatch.setattr(reporting, "DEADLINE", 0)
    response = settled(visitor, LONG.model_copy(update={"seed": 2}).address)
    assert (response.status_code, reporting.TOO_MUCH in response.text) == (422, True)


def test_hopeless_work_is_given_up_early(monkeypatch):
    monkeypatch.setattr("webapp.lab.experiment.time", clock := type("Clock", (), {}))
    clock.monotonic = lambda: 0
    lab = Experiment(LabSettings(rounds=1000), 120, ("A", "B"))
    with pytest.raises(TimeoutError), lab.turn(lab.learners[0]):
        clock.monotonic = lambda: 4
        lab.progress(100)
        reached = True
        lab.progress(1)
    assert reached
