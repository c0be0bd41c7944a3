"""Perfect play: par, a best move from any position, and the learners that cannot be beaten."""

from game.search.optimal import Minimax, OptimalDeterministic
from game.search.plans import TooHard
from game.solver.solutions import has_par, needs_search, par, score, solve

__all__ = [
    "Minimax",
    "OptimalDeterministic",
    "TooHard",
    "has_par",
    "needs_search",
    "par",
    "score",
    "solve",
]
