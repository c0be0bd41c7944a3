"""Coins, doubling, zero-sum games, boosting and the duel, against slow exact second versions."""

import math
import random
from fractions import Fraction
from functools import reduce
from itertools import combinations, product

import numpy as np
import pytest

import game
from game.boards.coins import expected_regret
from game.boards.cuts import ANGLES, ISLAND, OFFSETS, PINWHEEL, boosting, turned
from game.boards.duel import Bout, DuelTurn
from game.boards.penalties import GOALS, is_goal, solution_of
from game.learners.adaboost import AdaBoost, vote_for
from game.levels import LEVELS
from game.records import Move
from game.referee import Referee
from game.simulation import table as tables
from game.trials import trial_games
from game.zero_sum import solved

CHANCE = np.random.default_rng(0)


@pytest.mark.parametrize(("experts", "rounds"), [(1, 3), (2, 1), (2, 5), (3, 4)])
def test_the_regret_against_coins_is_the_mean_over_every_outcome(experts, rounds):
    totals = [sum(each) for each in product((0, 1), repeat=rounds)]
    least = Fraction(sum(map(min, product(totals, repeat=experts))), len(totals) ** experts)
    assert expected_regret(experts, rounds) == pytest.approx(float(Fraction(rounds, 2) - least))


def test_whatever_a_learner_does_against_coins_it_averages_that_regret():
    for learner in (game.FollowTheLeader(), game.WeightedMajority()):
        games = (
            game.duel(learner, "coin-flips", rounds=12, experts=8, form="market", seed=s)
            for s in range(600)
        )
        assert np.mean([each.result.regret for each in games]) == pytest.approx(2.4273, abs=0.25)


@pytest.mark.parametrize("block", [30, 10**6])
@pytest.mark.parametrize("script", ["two-phase", "coin-flips", "steady"])
def test_doubling_is_a_fresh_tuned_learner_for_each_phase(monkeypatch, script, block):
    monkeypatch.setattr(tables, "BLOCK_CELLS", block)
    costs, _ = game.experiments.scripted_table(script, 200, 3)
    total = allowed = 0
    for length in (1, 2, 4, 8, 16, 32, 64, 128):
        s = math.sqrt(math.log(3) / length)
        fresh = game.RandomizedWeightedMajority(s / (1 + s))
        total += game.simulate(fresh, costs[length - 1 : 2 * length - 1]).learner_cost
        allowed += 2 * math.sqrt(length * math.log(3)) + math.log(3)
    result = game.simulate(game.Doubling(), costs)
    assert result.learner_cost == pytest.approx(total)
    assert result.regret <= result.bound - result.best_cost == pytest.approx(allowed)


def test_doubling_s_bound_is_what_the_chapter_says():
    for experts, rounds in product((2, 8, 1000), (1, 2, 3, 7, 8, 100, 1024, 10**6)):
        log, bound = math.log(experts), game.Doubling().bound(experts, 0, rounds)
        assert bound <= 7 * math.sqrt(rounds * log) + (math.log2(rounds) + 1) * log


def exact_value(table):
    """The best vertex of the row player's program, in fractions. It has three rows at most."""
    rows, columns = len(table), list(zip(*table, strict=True))
    walls = [[Fraction(i == j) for j in range(rows)] for i in range(rows)]
    walls += [[a - b for a, b in zip(*pair, strict=True)] for pair in combinations(columns, 2)]
    values = []
    for some in combinations(walls, rows - 1):
        if rows == 2:
            odds = [some[0][1], -some[0][0]]
        else:
            (a, b, c), (d, e, f) = some
            odds = [b * f - c * e, c * d - a * f, a * e - b * d]
        if sum(odds) and min(odds := [Fraction(each) / sum(odds) for each in odds]) >= 0:
            values.append(max(sum(map(Fraction.__mul__, odds, each)) for each in columns))
    return min(values)


@pytest.mark.parametrize("seed", range(25))
def test_two_learners_close_in_on_the_value_of_the_linear_program(seed):
    luck = random.Random(seed)
    rows, columns = luck.randint(2, 3), luck.randint(1, 4)
    table = [[Fraction(luck.randint(-9, 9)) for _ in range(columns)] for _ in range(rows)]
    value, cells = float(exact_value(table)), np.array(table, dtype=float)
    exact, play = solved(cells), game.equilibrium(cells, rounds=400)
    assert exact.value == pytest.approx(value, abs=1e-7)
    assert (exact.row @ cells).max() == pytest.approx((cells @ exact.column).min(), abs=1e-7)
    assert (play.lower, play.upper) == pytest.approx(
        ((cells @ play.column).min(), (play.row @ cells).max())
    )
    assert (play.lower_curve <= value + 1e-9).all() and (play.upper_curve >= value - 1e-9).all()
    paid = np.einsum("ti,ij,tj", play.row_odds, cells, play.column_odds)
    assert play.row_regret == pytest.approx(
        paid - (play.column_odds @ cells.T).sum(axis=0).min(), abs=1e-6
    )
    assert play.upper - play.lower == pytest.approx(
        (play.row_regret + play.column_regret) / 400, abs=1e-9
    )
    allowed = sum(math.sqrt(math.log(max(each, 2)) / 800) for each in cells.shape)
    assert play.upper - play.lower <= np.ptp(cells) * allowed + 1e-9


def test_the_real_penalties_have_the_published_equilibrium_which_the_odds_circle():
    value, dives, kicks = solution_of(GOALS)
    assert np.round([100 * value, 100 * kicks[1], 100 * dives[1]], 2).tolist() == [
        79.57,
        38.54,
        41.99,
    ]
    play = game.equilibrium(np.transpose(GOALS))
    assert abs(play.row - dives).max() < 0.005 and abs(play.column - kicks).max() < 0.005
    away = np.hypot(play.row_odds[:, 0] - dives[0], play.column_odds[:, 0] - kicks[0])
    assert away.min() > 0.1


@pytest.mark.parametrize("table", [[], [1, 2], [[1, 2], [3]], [[1, "a"]], [[1, math.nan]], [[[1]]]])
def test_a_bad_table_is_refused(table):
    with pytest.raises(game.Refusal):
        game.equilibrium(table)


def test_a_kick_s_chance_and_its_goals():
    setup = LEVELS["penalties"].setup
    played = [each for rounds in trial_games(setup, 100) for each in rounds]
    assert np.mean(list(map(is_goal, played))) == pytest.approx(
        np.mean([r.expected for r in played]), abs=0.03
    )
    assert played[0].expected == pytest.approx((0.6992 + 0.9291) / 2)


def test_the_three_cuts_of_the_textbook_example():
    learner, memory, votes = AdaBoost(), np.zeros(10), []
    for wrong in (range(3), range(3, 6), range(6, 9)):
        right = np.array([float(point not in wrong) for point in range(10)])
        votes.append(error := learner.odds(memory) @ (1 - right))
        memory = learner.learn(memory, game.Feedback(right))
        assert learner.odds(memory) @ right == pytest.approx(0.5) and error < 0.5
    assert votes == pytest.approx([3 / 10, 3 / 14, 3 / 22]) and memory.min() > 0
    assert [round(vote_for(each), 4) for each in votes] == [0.4236, 0.6496, 0.9229]


@pytest.mark.parametrize("points", [PINWHEEL, *(turned(ISLAND, 50 * step) for step in range(7))])
def test_no_cut_is_perfect_and_a_game_is_boosting_in_fractions(points):
    referee = Referee(boosting(points, 12))
    assert max(math.hypot(x, y) for x, y, _ in points) < 45
    position = referee.begin(CHANCE)
    best, _ = referee.play(position, referee.board.attack(position), CHANCE)
    assert best.detail.error > 0.2
    for rounds in trial_games(referee.setup, 4):
        weights, margins = [Fraction(1, len(points))] * len(points), [Fraction(1)] * len(points)
        position = referee.begin(CHANCE)
        for played in rounds:
            _, position = referee.play(position, referee.board.move_in(played), CHANCE)
            error = sum(w for w, right in zip(weights, played.costs, strict=True) if not right)
            assert played.detail.error == pytest.approx(float(error)) and error < 0.5
            weights = [
                w / 2 / (1 - error if r else error)
                for w, r in zip(weights, played.costs, strict=True)
            ]
            ratio = (1 - error) / error  # e to twice the vote
            margins = [
                m * ratio if r else m / ratio for m, r in zip(margins, played.costs, strict=True)
            ]
            assert position.paid == sum(each <= 1 for each in margins)
            assert position.over == (not position.paid or position.played == 12)


def test_the_best_cut_is_the_best_of_them_all():
    referee = Referee(boosting(ISLAND, 12))
    _, position = referee.play(referee.begin(CHANCE), Move(extra=(30, 10)), CHANCE)
    cut_by = referee.board.cut_by
    errors = (
        cut_by(position, Move(extra=each)).error for each in product(ANGLES[::4], OFFSETS[::2])
    )
    assert cut_by(position, referee.board.attack(position)).error <= min(errors) + 1e-12
    with pytest.raises(game.Refusal, match="as a coin would"):
        referee.play(position, Move(extra=(30, 10)), CHANCE)


def bout_of(mine, theirs, roads=3):
    half = len(mine) // 2
    turns = (DuelTurn(at < half, *each) for at, each in enumerate(zip(mine, theirs, strict=True)))
    return reduce(Bout.after, turns, Bout(roads))


def test_a_duel_s_algorithm_is_randomized_weighted_majority_on_the_same_traffic():
    luck = random.Random(0)
    for _ in range(20):
        bout = bout_of(*(luck.choices(range(3), k=12) for _ in range(2)))
        for side, jams in ((bout, bout.turns[:6]), (bout.flipped, bout.flipped.turns[6:])):
            costs = np.eye(3)[[turn.theirs for turn in jams]]
            expected = game.simulate(game.RandomizedWeightedMajority(), costs).learner_cost
            assert sum(side.robots_risks()) == pytest.approx(expected)


@pytest.mark.parametrize("roads", [2, 3])
def test_a_player_with_dice_is_foreseen_by_chance_alone_and_a_habit_more_often(roads):
    every = [
        bout_of(mine, (1, 0, 1, 1), roads).predictability()
        for mine in product(range(roads), repeat=4)
    ]
    assert np.mean(every) == pytest.approx(1 / roads)
    theirs = random.Random(0).choices(range(roads), k=12)
    for habit in ([0] * 12, [at % roads for at in range(12)], [0, *theirs[:-1]]):
        assert bout_of(habit, theirs, roads).predictability() > 1 / roads + 0.2


def test_the_robot_hunts_a_driver_who_never_changes_road_and_dodges_such_a_jammer():
    referee, leads = Referee(LEVELS["duel"].setup), []
    for _ in range(100):
        position = referee.begin(CHANCE)
        while not position.over:
            _, position = referee.play(position, Move(0), CHANCE)
        mine, theirs = referee.board.bout(position).jams
        leads.append(referee.board.score(position))
        assert leads[-1] == theirs - mine
    caught = sum(1 / (1 + 2 * 0.5**day) for day in range(6))
    catches = sum(0.5**day / (2 + 0.5**day) for day in range(6))
    assert np.mean(leads) == pytest.approx(catches - caught, abs=0.4)
