"""Numbers that are shown as a sum or a difference add up as they are written."""

import random
import re
from decimal import Decimal

import numpy as np
import pytest

import game
from game.levels import LEVELS
from tests.furnishing import play_on, player_of
from tests.support import shown, words
from webapp.boards.units import ON_THE_ROAD
from webapp.drawing.numbers import amount, in_units, shown_sum
from webapp.lab.commands.table_run import summary
from webapp.lab.findings import shown_gap
from webapp.play import actions
from webapp.spreadsheets.table_rounds import Table
from webapp.storage.games import Game

NUMBER = r"(−?-?[\d,]*\d(?:\.\d+)?)"


def read(text):
    return Decimal(text.replace(",", "").replace("−", "-"))


@pytest.mark.parametrize("write", [amount, ON_THE_ROAD.write])
def test_any_terms_add_up_as_written_and_stay_near_their_true_sum(write):
    luck, last_place = random.Random(1), 0.01 if write is amount else 1
    for _ in range(3000):
        size, places = 10 ** luck.randrange(6), luck.choice((0, 1, 3, 9))
        terms = [round(luck.uniform(-size, size), places) for _ in range(luck.randint(1, 6))]
        total = shown_sum(terms, write)
        assert read(write(total)) == sum(read(write(each)) for each in terms), terms
        assert abs(total - sum(terms)) <= 0.501 * last_place * len(terms)


def test_a_small_difference_of_large_totals_keeps_its_digits():
    assert in_units(shown_sum([254_458.26, -254_457.9], in_units)) == "0.36"


def finished(app, visitor, slug, seed):
    setup = LEVELS[slug].customised(rounds=7)
    new = Game(player_of(visitor), slug, setup, entrant=str(seed), seed=seed)
    return app.extensions["store"].write(lambda db: play_on(db, actions.begin(db, new)))


@pytest.mark.parametrize("slug", ["commute", "commute-adaptive", "market"])
def test_the_parts_of_a_regret_add_up_to_the_games_own(app, visitor, slug):
    for seed in range(12):
        played = finished(app, visitor, slug, seed)
        page = visitor.get(f"/replays/{played.replay}/review").text
        parts = [read(shown(page, name)) for name in ("luck", "predictable", "choices")]
        own = shown(visitor.get(f"/games/{played.id}").text, "regret")
        assert sum(parts) == read(shown(page, "regret")) == read(own)


def test_a_games_scoreboard_ending_and_challenger_all_subtract(visitor):
    luck = random.Random(2)
    for _ in range(12):
        costs = [round(luck.random(), 3) for _ in range(3)]
        page = visitor.move(visitor.start("traffic-randomized", rounds=1), 1, cost=costs).text
        cost, best, regret = (shown(page, name) for name in ("cost", "best", "regret"))
        assert read(cost) - read(best) == read(regret)
        assert f"forced a regret of {regret}" in words(page)
        other = visitor.get(re.search(r'href="(/replays/[\w-]+/against)"', page)[1]).text
        rows = re.findall(rf'{NUMBER} *</td> *<td class="figure"> *{NUMBER} *</td> *</tr>', other)
        assert [read(total) - read(gap) for total, gap in rows] == [read(best)] * 2


def test_the_lab_and_the_run_command_subtract():
    luck, learner = random.Random(3), game.RandomizedWeightedMajority()
    for _ in range(40):
        costs = np.array([[luck.uniform(0, 10), luck.uniform(10, 20)] for _ in range(5)])
        table = Table(("A", "B"), tuple("12345"), "costs", costs)
        result = game.simulate(learner, costs)
        printed = "\n".join(summary(table, learner, result))
        cost, best, regret = map(read, re.findall(rf"(?:cost|expert|Regret)  +{NUMBER}", printed))
        assert cost - best == regret
        learner_cost, best_cost = result.learner_cost, result.best_cost
        gap = in_units(shown_gap(learner_cost, best_cost))
        assert read(in_units(learner_cost)) - read(in_units(best_cost)) == read(gap)
