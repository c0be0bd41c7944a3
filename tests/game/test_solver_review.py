from dataclasses import replace

import numpy as np
import pytest

from game.levels import LEVELS
from game.records import Move, Setup
from game.referee import Referee
from game.solver import TooHard, solve
from game.solver.luck import review_luck
from game.solver.review import review, stars

RWM = "randomized-weighted-majority"


def game(setup, player, seed=0):
    """The rounds, and the position before each and after the last. A move of None gives up."""
    referee, chance = Referee(setup, seed), np.random.default_rng(seed)
    rounds, positions = [], [referee.begin(chance)]
    while not positions[-1].over and (move := player(positions[-1])):
        latest, after = referee.play(positions[-1], move, chance, rounds)
        rounds.append(latest)
        positions.append(after)
    return rounds, positions


def opening(setup, *moves):
    """A player who makes these moves and then plays perfectly."""
    return lambda now: moves[now.played] if now.played < len(moves) else solve(setup, now).move


def test_a_slip_is_found_with_its_price_and_a_better_move():
    setup = Setup("advice", "halving", 8, 99, budget=0)
    greedy = Move(advice=(0, 0, 0, 0, 0, 0, 1, 1), label=1)
    rounds, positions = game(setup, opening(setup, greedy))
    judged = review(setup, rounds, positions)
    (slip,) = judged.slips
    assert (judged.par, positions[-1].cost, slip.number, slip.given_away) == (3, 2, 1, 1)
    assert slip.better.advice.count(0) == 4
    assert judged.verdicts[1].better is None


def test_lighting_the_lamp_gives_a_switch_away():
    setup = Setup("switches", "elimination", 2, 9)
    moves = [Move(advice=(1, 1), label=1), Move(advice=(1, 0), label=0)]
    judged = review(setup, *game(setup, lambda now: moves[now.played]))
    assert [verdict.given_away for verdict in judged.verdicts] == [1, 0]


def test_partial_costs_can_gain_on_par_and_the_parts_add_up():
    setup = Setup("traffic", RWM, 2, 20, epsilon=0.75)
    gains = []
    for cost in (0.3, 0.5, 0.8):
        rounds, positions = game(setup, opening(setup, Move(costs=(cost, 0))))
        judged = review(setup, rounds, positions)
        net = sum(verdict.gained - verdict.given_away for verdict in judged.verdicts)
        assert positions[-1].regret == pytest.approx(judged.par + net)
        gains.append(judged.verdicts[0].gained)
    assert max(gains) > 0.01


def test_an_abandoned_game_is_not_blamed_on_its_last_move():
    setup = Setup("advice", "halving", 8, 99, budget=0)
    judged = review(setup, *game(setup, lambda now: None if now.played else solve(setup).move))
    assert (judged.verdicts[-1].after, judged.slips) == (3, [])


def test_a_review_has_limits(monkeypatch):
    setup = LEVELS["market-maker"].setup
    assert review(setup, *game(setup, lambda now: Move(label=1))) is None
    setup = Setup("traffic", RWM, 2, 20)
    monkeypatch.setattr("game.solver.review.LIMIT", 1000)
    with pytest.raises(TooHard, match="too long"):
        review(setup, *game(setup, opening(setup)))


def test_stars_forgive_rounding():
    assert stars(0.3, par=0.1 + 0.2) == 3
    assert stars(0.299, par=0.3) == stars(0.4, par=0.3, hinted=True) == 2
    assert stars(-1, par=2) == 0


def luck_of(slug, player, seed=0):
    setup = replace(LEVELS[slug].setup, rivals=())
    rounds, positions = game(setup, player, seed)
    split = review_luck(setup, seed, rounds, positions)
    assert split.luck + split.predictable + split.choices == pytest.approx(positions[-1].regret)
    return split


@pytest.mark.parametrize(
    ("slug", "loyal", "dice"),
    [
        ("commute-adaptive", lambda now: Move(choice=0), Move(odds=(0.25,) * 4)),
        ("market-adaptive", lambda now: Move(choice=now.deal.advice[0]), Move(odds=(0.5, 0.5))),
    ],
)
def test_a_habit_is_predictable_and_dice_are_not(slug, loyal, dice):
    habit, rolled = luck_of(slug, loyal), luck_of(slug, lambda now: dice)
    assert habit.predictable > 6
    assert habit.guesses.hits > habit.guesses.by_chance + 6
    assert rolled.predictable == pytest.approx(0, abs=1e-9)
    assert rolled.guesses.hits == pytest.approx(rolled.guesses.by_chance)


def test_where_the_watching_market_had_a_guess_the_guess_decided_the_round():
    setup, dice = LEVELS["market-adaptive"].setup, np.random.default_rng(5)
    rounds, positions = game(setup, lambda now: Move(choice=int(dice.integers(2))))
    before = review_luck(setup, 0, rounds[:1], positions).guesses
    for played in range(2, len(rounds) + 1):
        after = review_luck(setup, 0, rounds[:played], positions).guesses
        assert after.hits - before.hits == (after.made - before.made) * rounds[played - 1].paid
        before = after
    assert before.made > 10


def test_on_the_best_road_all_regret_is_luck():
    splits = [luck_of("commute", lambda now, road=road: Move(choice=road)) for road in range(4)]
    assert sorted(split.choices for split in splits) == pytest.approx([0, 2, 2.75, 3.5])
    assert all(split.predictable == 0 and split.guesses is None for split in splits)


@pytest.mark.parametrize("slug", ["market", "market-shifting"])
def test_luck_washes_out_of_a_long_game_and_bad_choices_do_not(slug):
    setup = replace(LEVELS[slug].setup, rounds=600, rivals=())
    for advisor in range(2):
        rounds, positions = game(setup, lambda now, a=advisor: Move(choice=1 - now.deal.advice[a]))
        split = review_luck(setup, 0, rounds, positions)
        assert abs(split.luck) < 40 and split.choices > 20


def test_the_forecast_follows_the_roadworks():
    splits = [luck_of("commute-shifting", lambda now, r=road: Move(choice=r)) for road in range(4)]
    assert sorted(split.choices for split in splits) == pytest.approx([0, 0, 0.5, 2])


@pytest.mark.filterwarnings("error")
def test_a_perfect_advisor_leaves_nothing_to_luck():
    setup = Setup("market", RWM, 4, 12, script="insider")
    assert review_luck(setup, 0, *game(setup, lambda now: Move(choice=1))).luck == 0


def test_an_adversary_has_no_luck_to_review():
    setup = LEVELS["halving"].setup
    assert review_luck(setup, 0, *game(setup, opening(setup))) is None
