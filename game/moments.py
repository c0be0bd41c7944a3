"""The values of game.quantities at each moment of a game."""

import math
from collections.abc import Iterable

import numpy as np

from game.boards import board_of
from game.boards.abilities import WithQuantities
from game.learners import Learner, Voter
from game.quantities import Moment
from game.records import Round, Setup
from game.vocabulary import DOWN, Feedback, Vector, added


def moments_of(setup: Setup, rounds: Iterable[Round], planned: bool = False) -> list[Moment]:
    """The quantities at the start and after each round, with the set-up's algorithm replayed.

    T counts the rounds so far, or else all those that were `planned`.
    """
    board, n, rounds = board_of(setup), setup.experts, list(rounds)
    learner = board.learner
    memory, totals = learner.start(n), np.zeros(n)
    epsilon = getattr(learner, "epsilon", None)
    start = dict.fromkeys(("M", "C", "P", "OPT", "R", "A", "B", "runs", "missed", "round"), 0.0)
    start |= {"n": n, "d": n, "W": sum(setup.prior) or n, "K": n, "W_over_best": n}
    start |= {"W_best": min(setup.prior, default=1), "T": setup.rounds if planned else 0}
    if epsilon:
        start |= {"ε": epsilon, "s": epsilon / (1 - epsilon), "η": -math.log1p(-epsilon)}
    moments = [start]
    # Weights are in units of the best expert's, since in a long game the true ones underflow.
    weights, unit = learner.weights(memory), 1.0
    for played in rounds:
        last, costs = moments[-1], np.array(played.costs)
        wrong, call = float(weights @ costs) * unit, played.choice
        if isinstance(learner, Voter):
            call = learner.predict(memory, np.array(played.advice))
            cost = float(call != played.label)
        else:
            cost = float(weights @ costs / weights.sum())
        memory = learner.learn(memory, Feedback(costs, played.label))
        totals = added(totals, costs)
        weights, unit = learner.weights(memory), math.exp(learner.log_unit(memory))
        total, best = float(weights.sum()) * unit, float(totals.min())
        # Iterated Majority has already forgiven everyone, but its run ended with nobody trusted.
        run_ends = bool(costs.any() and not memory.any())
        one_round = {"mistake": float(cost == 1), "F": cost, "W_wrong": wrong}
        one_round |= dict.fromkeys(("W_old", "K_old"), last["W"])
        one_round |= dict.fromkeys(("W_new", "K_new"), 0.0 if run_ends else total)
        one_round["M_run"] = cost + (last["M_run"] if last.get("W_new") else 0)
        so_far = {
            **dict.fromkeys(("W", "K"), total),
            **dict.fromkeys(("M", "C"), last["C"] + cost),
            **dict(zip("AB", totals.tolist(), strict=False)),
            "P": last["P"] + played.paid,
            "OPT": best,
            "W_best": float(weights[totals == best].min()) * unit,
            "W_over_best": float(weights.sum()),
            "R": last["C"] + cost - best,
            "runs": last["runs"] + run_ends,
            "missed": last["missed"] + (cost == 1 and call == DOWN),
            "round": played.number,
            "T": max(last["T"], played.number),
        }
        moments.append(last | so_far | one_round)
    if not isinstance(board, WithQuantities):
        return moments
    return [usual | own for usual, own in zip(moments, board.quantities(rounds), strict=False)]


def true_weights(learner: Learner, memory: Vector) -> Vector:
    return learner.weights(memory) * math.exp(learner.log_unit(memory))
