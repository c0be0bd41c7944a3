"""Perfect play: par, a best move from any position, and the learners that cannot be beaten."""

from game.search.optimal import Minimax, OptimalDeterministic
from game.search.work import TooHard
from game.solver.solutions import PerfectPlay, has_par, needs_search, par, score, solve

__all__ = [
    "Minimax",
    "OptimalDeterministic",
    "PerfectPlay",
    "TooHard",
    "has_par",
    "needs_search",
    "par",
    "score",
    "solve",
]
