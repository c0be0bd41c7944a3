"""The games for a whole room, against slow versions in exact fractions."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import RandomizedWeightedMajority, WeightedMajority
from game.adversaries.markets import PanelMarket
from game.boards import congestion
from game.boards.congestion import ROADS, DriverTotals, Road
from game.boards.panel import share_of_weight, vote_of
from game.seats import verdict_of
from tests.game import exact

epsilons = st.sampled_from(["0.5", "0.1", "0.25", "0.9", "0.999"])
roads = st.tuples(st.integers(0, 50), st.integers(0, 50)).map(lambda r: Road(r[0], r[0] + r[1]))
towns = st.lists(roads, min_size=2, max_size=4).map(tuple)


def attendance(choices):
    """Rounds of up to six people, in which anybody may be absent: late, asleep or removed."""
    return st.lists(st.dictionaries(st.integers(0, 5), choices), max_size=30)


@given(attendance(st.integers(0, 1)), epsilons, st.randoms(use_true_random=False))
def test_the_vote_is_exact_and_its_guarantee_holds_whoever_comes_and_goes(rounds, epsilon, luck):
    learner, keep = WeightedMajority(float(epsilon)), 1 - Fraction(epsilon)
    right, wrong_votes = {}, 0
    for played, calls in enumerate(rounds):
        mistakes = [played - right.setdefault(who, 0) for who in calls]
        vote = vote_of(learner, mistakes, list(calls.values()))
        weights = [keep**each for each in mistakes]
        assert vote.call == exact.vote(weights, calls.values())
        if calls:
            share = share_of_weight(learner, mistakes[0], mistakes[1:])
            assert share == pytest.approx(weights[0] / sum(weights))
        label = vote.call if luck.random() < 0.1 else 1 - vote.call
        wrong_votes += label != vote.call
        right |= {who: right[who] + 1 for who, call in calls.items() if call == label}
        for count in right.values():  # whoever is removed, the best of the rest is one of these
            opt, n = played + 1 - count, len(right)
            assert keep**opt <= n * ((1 + keep) / 2) ** wrong_votes
            assert wrong_votes <= learner.bound(n, opt, played + 1) + 1e-9


def test_a_tie_that_floats_would_break_goes_down():
    assert vote_of(WeightedMajority(0.1), [0] * 9 + [1] * 10, [0] * 9 + [1] * 10).call == 0
    assert vote_of(WeightedMajority(0.1), [0] * 9 + [1] * 10, [1] * 9 + [0] * 10).call == 0
    assert vote_of(WeightedMajority(0.5), [0, 0, 1200], [0, 1, 1]).call == 1


def test_sources_differ_but_a_head_count_of_them_says_nothing():
    market = PanelMarket("tips", seed=1)
    hits = np.array(
        [[market.tip(str(s), n) == market.outcome(n, 0) for n in range(60)] for s in range(200)]
    ).mean(axis=1)
    assert hits.min() < 0.2 and hits.max() > 0.8 and abs(hits.mean() - 0.5) < 0.05
    assert PanelMarket("coins", 1).tip("anybody", 1) is None


def test_chance_settles_only_ties():
    chance = np.random.default_rng(0)
    for split, verdicts in {(1, 3, 2): {1}, (2, 1, 2): {0, 2}, (0, 0, 0): {0, 1, 2}}.items():
        assert {verdict_of(split, chance) for _ in range(50)} == verdicts


def trip(town, day, who):
    """What one driver pays, from where everybody went."""
    road, share = town[day[who]], Fraction(list(day.values()).count(day[who]), len(day))
    return (road.empty + (road.full - road.empty) * share) / 100


@given(towns, st.data())
def test_regret_is_against_replaying_every_day_on_one_road(town, data):
    days, diaries = data.draw(attendance(st.integers(0, len(town) - 1))), {}
    for day in days:
        before = [diaries.get(who, DriverTotals()) for who in day]
        diaries |= zip(day, congestion.drive(town, before, list(day.values()))[1], strict=True)
    for who, diary in diaries.items():
        driven = [day for day in days if who in day]
        paid = sum(trip(town, day, who) for day in driven)
        best = min(sum(trip(town, d | {who: r}, who) for d in driven) for r in range(len(town)))
        assert (diary.days, diary.paid, diary.regret) == pytest.approx(
            (len(driven), paid, paid - best), abs=1e-8
        )


@given(towns, st.integers(1, 4))
def test_equilibria_are_the_days_on_which_nobody_would_switch(town, drivers):
    stable, choices = set(), range(len(town))
    for taken in product(choices, repeat=drivers):
        day, counts = dict(enumerate(taken)), tuple(map(taken.count, choices))
        content = all(
            trip(town, day, d) <= trip(town, day | {d: r}, d) for d in day for r in choices
        )
        assert congestion.is_equilibrium(town, counts) == content
        stable |= {counts} if content else set()
    assert congestion.equilibrium(town, drivers) in stable


@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_town_of_bots_settles_near_the_equilibrium(count):
    town, diaries, chance = ROADS[:count], [DriverTotals()] * 500, np.random.default_rng(0)
    days = []
    for _ in range(50):
        taken = congestion.roads_drawn(town, RandomizedWeightedMajority(), diaries, chance)
        counts, diaries = congestion.drive(town, diaries, taken)
        days.append(counts)
    assert np.mean(days[-10:], axis=0) == pytest.approx(congestion.equilibrium(town, 500), abs=15)
