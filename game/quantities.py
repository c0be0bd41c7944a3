"""The numbers that a proof speaks of, at each moment of a game."""

import math
from collections.abc import Iterable

import numpy as np

from game.learners import Learner, Voter, make_learner
from game.records import Round, Setup
from game.vocabulary import DOWN, Feedback, Vector, added

Moment = dict[str, float]

# No two symbols differ only in their case, so that a student may type either.
MEANINGS = {
    "n": "the number of experts",
    "d": "the number of switches",
    "T": "the number of rounds",
    "ε": "the share of its weight that an expert loses for a cost of 1",
    "s": "the ratio of ε to 1 − ε",
    "M": "the number of mistakes that the learner has made",
    "C": "the learner’s expected cost over all the rounds",
    "P": "what the learner’s random draws really cost it",
    "OPT": "the total of the best single expert",
    "R": "the learner’s expected regret",
    "A": "the number of mistakes that the first expert has made",
    "B": "the number of mistakes that the second expert has made",
    "W": "the total weight of all the experts",
    "K": "the number of switches that are still suspects",
    "runs": "the number of runs that have ended",
    "missed": "how often the learner guessed “off” for a lamp that was on",
    "round": "the number of the round, or 0 at the start",
    # From here on they describe one round, so the start of a game has none of them.
    "mistake": "1 if the learner was wrong in the round, and otherwise 0",
    "F": "the learner’s expected cost in one round",
    "W_old": "the total weight before a round",
    "W_new": "the total weight after that round",
    "W_wrong": "the sum, over the experts, of weight times cost in that round",
    "K_old": "the number of suspects before a round",
    "K_new": "the number of suspects after that round",
    "M_run": "the number of mistakes that the learner has made in one run",
}
OF_ONE_ROUND = frozenset(list(MEANINGS)[list(MEANINGS).index("mistake") :])


def epsilon_for(experts: int, rounds: float) -> float:
    """The ε that needs no hindsight: s/(1 + s), where s = √(ln n / T).

    >>> round(epsilon_for(experts=4, rounds=100), 4)
    0.1053
    """
    s = math.sqrt(math.log(experts) / rounds)
    return s / (1 + s)


def moments_of(setup: Setup, rounds: Iterable[Round], planned: bool = False) -> list[Moment]:
    """The start, and then the end of each round, with the set-up's algorithm replayed on them.

    T counts the rounds so far, or else all those that were `planned`.
    """
    learner, n = make_learner(setup.learner, setup.epsilon), setup.experts
    memory, totals, epsilon = learner.start(n), np.zeros(n), getattr(learner, "epsilon", None)
    start = dict.fromkeys(("M", "C", "P", "OPT", "R", "A", "B", "runs", "missed", "round"), 0.0)
    start |= {"n": n, "d": n, "W": n, "K": n, "T": setup.rounds * planned}
    moments = [start | ({"ε": epsilon, "s": epsilon / (1 - epsilon)} if epsilon else {})]
    for played in rounds:
        last, costs = moments[-1], np.array(played.costs)
        old = true_weights(learner, memory)
        wrong, call = float(old @ costs), played.choice
        if isinstance(learner, Voter):
            call = learner.predict(memory, np.array(played.advice))
            cost = float(call != played.label)
        else:
            cost = wrong / float(old.sum())
        memory, totals = learner.learn(memory, Feedback(costs, played.label)), added(totals, costs)
        total, best = float(true_weights(learner, memory).sum()), float(totals.min())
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
            "R": last["C"] + cost - best,
            "runs": last["runs"] + run_ends,
            "missed": last["missed"] + (cost == 1 and call == DOWN),
            "round": played.number,
            "T": max(last["T"], played.number),
        }
        moments.append(last | so_far | one_round)
    return moments


def true_weights(learner: Learner, memory: Vector) -> Vector:
    return learner.weights(memory) * math.exp(learner.log_unit(memory))
