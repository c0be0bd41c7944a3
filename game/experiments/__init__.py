"""Questions that take more than one run to answer. Every answer can be pickled."""

from game.experiments.duels import FORMS, DuelResult, Form, Match, duel, scripted_table, tournament
from game.experiments.luck import Spread, spread, spread_against
from game.experiments.tuning import Horizon, Sweep, Tuning, regret_by_horizon, sweep, tuned_epsilon

__all__ = [
    "FORMS",
    "DuelResult",
    "Form",
    "Horizon",
    "Match",
    "Spread",
    "Sweep",
    "Tuning",
    "duel",
    "regret_by_horizon",
    "scripted_table",
    "spread",
    "spread_against",
    "sweep",
    "tournament",
    "tuned_epsilon",
]
