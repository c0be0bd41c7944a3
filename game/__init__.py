"""The mathematics of Regret Arena: learners, opponents and the referee. No web, files or clock."""

from game.competition import Adversary
from game.experiments import duel, regret_by_horizon, spread, sweep, tournament
from game.learners import Chooser, Learner, Voter, make_learner
from game.learners.adahedge import AdaHedge
from game.learners.changed_majority import ChangedMajority
from game.learners.doubling import Doubling
from game.learners.elimination import Elimination
from game.learners.exp3 import Exp3
from game.learners.fixed_share import FixedShare
from game.learners.follow_the_leader import FollowTheLeader
from game.learners.halving import Halving
from game.learners.iterated_majority import IteratedMajority
from game.learners.randomized_weighted_majority import Hedge, RandomizedWeightedMajority
from game.learners.weighted_majority import WeightedMajority
from game.learners.winnow import Winnow
from game.simulation import Result, simulate
from game.solver.refuting import refute
from game.switching import best_switching
from game.vocabulary import Feedback, Refusal
from game.zero_sum import equilibrium

__all__ = [
    "AdaHedge",
    "Adversary",
    "ChangedMajority",
    "Chooser",
    "Doubling",
    "Elimination",
    "Exp3",
    "Feedback",
    "FixedShare",
    "FollowTheLeader",
    "Halving",
    "Hedge",
    "IteratedMajority",
    "Learner",
    "RandomizedWeightedMajority",
    "Refusal",
    "Result",
    "Voter",
    "WeightedMajority",
    "Winnow",
    "best_switching",
    "duel",
    "equilibrium",
    "make_learner",
    "refute",
    "regret_by_horizon",
    "simulate",
    "spread",
    "sweep",
    "tournament",
]
