"""Entries are alike in difficulty, and their margins of error are honest."""

import numpy as np
import pytest

import game
from game.competition import (
    GAMES,
    CompetitionEntry,
    MeanRegret,
    Rules,
    as_player,
    baselines,
    built_in_players,
    merit,
    played_by,
    targets,
)

SHORT = Rules(rounds=20)


@pytest.mark.parametrize(
    ("rules", "name"), [(SHORT, "AdaHedge"), (Rules("adversary", 3, 20), "Jam the likeliest road")]
)
def test_about_95_of_100_margins_hold_the_true_mean(rules, name):
    scores = [
        played_by(built_in_players(rules, GAMES)[name], rules, seed) for seed in range(1, 121)
    ]
    regrets, margins = np.transpose(scores)
    assert len(set(regrets)) == len(regrets)
    assert 0.9 <= np.mean(abs(regrets - regrets.mean()) <= margins) < 1
    assert regrets.mean() == pytest.approx(baselines(rules)[name].regret, abs=margins.mean())


def test_a_game_s_regret_is_that_of_a_simulation_of_its_own_costs():
    entry, player, costs = CompetitionEntry.begun(SHORT, 7), as_player(game.FixedShare(), SHORT), []
    while not entry.is_over:
        entry = entry.after(player(entry.costs if costs else None, None))
        costs.append(entry.costs)
    alone = [game.simulate(game.FixedShare(), each).regret for each in np.swapaxes(costs, 0, 1)]
    assert entry.score().regret == pytest.approx(np.mean(alone))
    assert entry.score() == pytest.approx(
        played_by(built_in_players(SHORT, GAMES)["Fixed Share"], SHORT, 7)
    )
    assert np.bincount(entry.secrets()[0]).tolist() == [15] * 4


def test_an_adversary_has_an_object_for_each_game_and_meets_real_learners():
    class Stubborn(game.Adversary):
        def __init__(self):
            self.seen = []

        def costs(self, odds):
            self.seen.append(odds)
            assert len(self.seen) <= 20 and odds.sum() == pytest.approx(1)
            return np.arange(len(odds)) > 0

    rules = Rules("adversary", rounds=20)
    theirs = built_in_players(rules, GAMES)["Jam all but the first road"]
    assert played_by(as_player(Stubborn, rules), rules, 3) == pytest.approx(
        played_by(theirs, rules, 3)
    )


@pytest.mark.parametrize(
    "move",
    [
        None,
        [[1, 0, 0, 0]],
        [[0.5] * 4] * GAMES,
        [[2, -1, 0, 0]] * GAMES,
        [[np.nan] * 4] * GAMES,
        [[1], [1, 0]],
    ],
)
def test_bad_odds_are_refused(move):
    with pytest.raises(game.Refusal):
        CompetitionEntry.begun(SHORT, 0).after(move)


@pytest.mark.parametrize("seat", ["learner", "adversary"])
def test_a_place_above_all_the_built_in_entries_is_at_least_above_most(seat):
    rules, bunched = Rules(seat), [MeanRegret(2 + step / 100, 0.1) for step in range(6)]
    best = min(merit(each, rules) for each in bunched)
    most, everyone = (merit(each, rules) for each in targets(bunched, rules).values())
    assert everyone < most == pytest.approx(best)


def test_a_copy_of_the_best_built_in_entry_does_not_beat_them_all_by_entering_often():
    needed = targets(baselines(SHORT).values(), SHORT)
    for seed in range(1, 21):
        score = played_by(built_in_players(SHORT, GAMES)["AdaHedge"], SHORT, seed)
        assert needed["all"].regret < score.regret < needed["most"].regret


class Wary(game.Chooser):
    """It notices a jam that follows it, and then puts the larger part of its odds on a decoy."""

    def start(self, experts):
        return np.zeros(experts + 2)

    def weights(self, memory):
        totals, (rounds, followed) = memory[:-2], memory[-2:]
        if followed == rounds > 2:
            return 1 + 1e-6 * (np.arange(len(totals)) == rounds % len(totals))
        return 0.2 ** (totals - totals.min())

    def learn(self, memory, feedback):
        jammed = np.flatnonzero(feedback.costs >= 0.5)
        followed = jammed.tolist() == [self.weights(memory).argmax()]
        totals = memory[:-2] + feedback.costs
        return np.array(
            [*np.minimum(totals, totals.min() + 4), *(memory[-2:] + np.array([1, followed]))]
        )


class Patient(game.Adversary):
    """It keeps one road clear, which is the one that the learner trusts least at first."""

    clear = None

    def costs(self, odds):
        self.clear = odds.argmin() if self.clear is None else self.clear
        return np.arange(len(odds)) != self.clear


@pytest.mark.parametrize(("entrant", "rules"), [(Wary(), Rules()), (Patient, Rules("adversary"))])
def test_all_the_built_in_entries_can_be_beaten(entrant, rules):
    score = played_by(as_player(entrant, rules), rules, 1)
    assert merit(score, rules) < merit(targets(baselines(rules).values(), rules)["all"], rules)
