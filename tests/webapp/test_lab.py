import html
import re
import time
from xml.etree import ElementTree

import numpy as np
import pytest

import game
from game.experiments import scripted_table
from tests.lab import numbers, settled
from tests.support import Visitor, words
from webapp.drawing.charts import Line
from webapp.lab import figures, reporting
from webapp.lab.presets import WHAT_IF
from webapp.lab.progress import Meter, TooLong
from webapp.lab.settings import VIEWS, Settings
from webapp.lab.sources import Origin
from webapp.lab.views import answer
from webapp.lab.views.luck import bar_middles
from webapp.storage import Store, lab_jobs

RWM = "randomized-weighted-majority"
LONG = Settings(source="jammer", rounds=100_000, experts=4, learner=("exp3", "adahedge"))


def report(**settings):
    return answer(Settings(**settings), database="", seconds=600)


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
    drawing_dice, without = mind.scores
    assert (drawing_dice.regret < 5, without.cost) == (True, 200)
    assert (changes.scores[0].learner, changes.scores[0].regret < 0) == ("Fixed Share", True)
    assert "The best ε tried is 0.1, with 13.41" in bold.figures[0].sentence
    assert "Bad luck took 11 of these runs past it." in unlucky.figures[0].notes[1]
    rows = numbers(visitor, WHAT_IF[4].settings.address)
    shares = [max(float(row[name]) for name in row if "odds on" in name) for row in rows]
    assert max(shares[:60]) < 0.5 < 0.95 < shares[-1]
    best, *learners = stocks.scores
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
        assert all((c.regret is None) == bool(c.reason) for r in found.league.cells for c in r)
    else:
        played = [score for score in found.scores if score.short] or found.figures
        assert len(played) + len(found.excuses) == len(everyone)
    for figure in found.figures:
        assert not re.search(r"\b(nan|inf)\b", figure.wide + figure.sentence)


def test_the_alternating_attack_has_its_known_costs():
    learners = (RWM, "weighted-majority", "halving")
    found = report(source="alternating", rounds=20, epsilon=0.5, learner=learners)
    assert [score.cost for score in found.scores] == pytest.approx([10, 35 / 3, 20])
    assert found.excuses == ["Halving needs an expert who is never wrong, and here there is none."]


def test_a_loose_guarantee_does_not_flatten_the_chart():
    lines = [Line("", "ink", [(0, 0), (9, 2)]), Line("", "ink", [(0, 90), (9, 99)], dashed=True)]
    assert figures.fitting(lines, "").high < 3
    (figure,) = report(source="alternating", rounds=20, epsilon=0.01, learner=(RWM,)).figures
    assert figure.notes[0].endswith("the whole guarantee of Randomized Weighted Majority.")


def test_the_sweep_says_when_the_formula_fails():
    found = report(view="sweep", source="insider", experts=2, rounds=4)
    assert "undefined when OPT is 0" in found.figures[0].notes[1]


def test_fixed_share_meets_the_best_switching_sequence():
    found = report(source="shifting", rounds=100, learner=("fixed-share",), switches=2)
    best = game.best_switching(scripted_table("shifting", 100, form="market")[0], 2)
    assert f"at most 2 switches costs {best.cost:g}." in found.figures[1].sentence


def test_luck_is_what_each_seed_draws():
    found = report(view="luck", source="alternating", rounds=50, learner=(RWM,), seed=7, seeds=3)
    learner, (costs, _) = game.RandomizedWeightedMajority(0.1), scripted_table("alternating", 50)
    for seed, regret, _ in found.figures[0].rows[1:]:
        assert regret == game.simulate(learner, costs, seed=seed, draw=True).drawn_cost - 25


@pytest.mark.parametrize("scale", [1, 1e-6, 1e15])
def test_the_bars_of_luck_hold_every_run_in_any_units(scale):
    middles = bar_middles(np.array([-12.5, 0.5, 16]) * scale)
    assert middles / scale == pytest.approx(range(-12, 17, 2))


def test_a_sweep_says_when_epsilon_makes_no_difference():
    found = report(view="sweep", source="jammer", rounds=10, learner=("weighted-majority",))
    assert "no difference: each one tried ends with a regret of 5." in found.figures[0].sentence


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


def test_a_long_job_is_followed_and_cancelled_through_the_database(app, visitor):
    here = app.extensions["store"]
    assert visitor.get(f"/lab?{LONG.address}").status_code == 202
    with visitor.client.session_transaction() as session:
        player = session["player"]
    elsewhere = Store(reporting.location(here))
    for _ in range(1200):
        if (
            pending := reporting.outcome(
                elsewhere, LONG, Origin("", "", cells=10**6), player, again=True
            )
        ).share:
            break
        time.sleep(0.05)
    assert pending.doing == "AdaHedge"
    other_tab = LONG.model_copy(update={"seed": 1}).address
    assert visitor.get(f"/lab?{other_tab}&again=1").status_code == 202
    Visitor(app).post(f"/lab/cancel?{LONG.address}")
    with elsewhere.read() as db:
        assert lab_jobs.by_address(db, f"{LONG.address}#"), "only its own browser's Cancel stops it"
    stopped = visitor.post(f"/lab/cancel?{LONG.address}").location
    assert "was cancelled." in visitor.get(stopped).text
    with elsewhere.read() as db:
        assert not lab_jobs.running_for(db, player)
    elsewhere.close()
    assert len(numbers(visitor, "rounds=1000&experts=400")) == 1000


def test_a_job_that_nobody_asks_after_is_dropped(app, monkeypatch):
    write = app.extensions["store"].write
    job_id = write(lambda db: lab_jobs.begin(db, "an address", "a player", "two-phase"))
    assert write(lambda db: lab_jobs.record_news(db, job_id, share=0.5))
    monkeypatch.setattr(lab_jobs, "UNWANTED_AFTER", -1)
    assert not write(lambda db: lab_jobs.record_news(db, job_id, share=0.6))


def test_hopeless_work_is_given_up_early(monkeypatch):
    monkeypatch.setattr("webapp.lab.progress.time", clock := type("Clock", (), {}))
    clock.monotonic = lambda: 0
    progress = Meter(seconds=120).step("A learner", units=1000)
    clock.monotonic = lambda: 4
    progress(100)
    with pytest.raises(TooLong):
        progress(1)
