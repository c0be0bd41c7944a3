"""The letters of a guarantee, explained."""

import re
from functools import lru_cache

from game.records import Setup
from webapp.boards import presenter_for
from webapp.drawing.numbers import counted


@lru_cache(maxsize=256)
def symbols_in(setup: Setup) -> str:
    """What each letter of the learner's guarantee stands for in this game."""
    presenter = presenter_for(setup)
    plan = f"total of the best plan with up to m = {counted(setup.switches, 'switch')}"
    best = plan if setup.switches else f"best {presenter.noun}’s total"
    experts = f"{setup.experts} {presenter.experts_title.lower()}"
    meanings = {
        "M": "M counts its mistakes.",
        "OPT": f"OPT is the {best}.",
        "n": f"There are n = {experts}.",
        "d": f"There are d = {experts}.",
        "K": f"K = {setup.budget} is the budget, and C(M, k) is M choose k.",
        "T": "T counts the rounds.",
        "2r": f"Of those, r = {setup.relevant} {'is' if setup.relevant == 1 else 'are'} wired.",
        "ε": "ε is the share of its weight that an expert loses for a cost of 1.",
    }
    used = re.findall(r"\w+", presenter.learner.guarantee)
    return " ".join(meaning for symbol, meaning in meanings.items() if symbol in used)
