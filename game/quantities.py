"""The numbers that a proof speaks of."""

import math

Moment = dict[str, float]

# No two symbols differ only in their case, so that a student may type either.
MEANINGS = {
    "n": "the number of {experts}",
    "d": "the number of switches",
    "T": "the number of rounds",
    "ε": "the share of its weight that an expert loses for a cost of 1",
    "η": "the learning rate, for which a cost of 1 multiplies a weight by exp(−η)",
    "s": "the ratio of ε to 1 − ε",
    "M": "the number of mistakes that the learner has made",
    "C": "the learner’s expected cost over all the rounds",
    "P": "what the learner’s random draws really cost it",
    "OPT": "the total of the best single expert",
    "R": "the learner’s expected regret",
    "A": "the number of mistakes that the first expert has made",
    "B": "the number of mistakes that the second expert has made",
    "W": "the total weight of all the {experts}",
    "W_best": "the weight of the best expert, or of the lightest if several are best",
    "K": "the number of switches that are still suspects",  # W, as stored puzzles may write it
    "runs": "the number of runs that have ended",
    "missed": "how often the learner guessed “off” for a lamp that was on",
    "alarms": "how often the learner guessed “on” for a lamp that was off",
    "wired": "the number of switches that are wired",
    "phases": "the number of phases that have begun",
    "L": "the planned length of the latest phase",
    "roots": "the sum of the square roots of the phases’ planned lengths",
    "OPT_sum": "the sum, over the phases, of the best expert’s total in that phase",
    "R_sum": "the sum, over the phases, of the regret in that phase",
    "R_phase": "the regret in the latest phase, against the best expert of that phase",
    "R_kicker": "the kicker’s regret: the most goals that one side would have scored, less C",
    "lower": "the chance of a goal if the kicker mixes as she has so far, against the best dive",
    "upper": "the chance of a goal against the keeper’s average odds, with the best kick",
    "maximin": "the best chance of a goal for a kicker who announces her odds first",
    "minimax": "the least chance of a goal for a keeper who announces his odds first",
    "wrong": "the number of points that the vote gets wrong",
    "product": "the product, over the cuts, of 2√(error·(1 − error))",
    "round": "the number of the round, or 0 at the start",
    # From here on they describe one round, so the start of a game has none of them.
    "mistake": "1 if the learner was wrong in the round, and otherwise 0",
    "F": "the learner’s expected cost in one round",
    "W_old": "the total weight before a round",
    "W_new": "the total weight after that round",
    "W_wrong": "the sum, over the {experts}, of weight times cost in that round",
    "K_old": "the number of suspects before a round",
    "K_new": "the number of suspects after that round",
    "lamp": "1 if the lamp was on in the round, and otherwise 0",
    "error": "the share of the weight that a cut gets wrong",
    "α": "the size of a cut’s vote",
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
