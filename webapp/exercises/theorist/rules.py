"""The rules that a student can be given: the dials of Weighted Majority, and other learners."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from game import ChangedMajority, Learner, WeightedMajority
from game.boards import board_of
from game.boards.level import RWM, WM
from game.levels import LEVELS
from game.records import Setup

USUAL = LEVELS[WM].setup
FORM = "Try a·OPT + b·log₂ n. If I win with OPT = 0, raise b. Otherwise raise a."
BY_WEIGHT = "Prove it: the total weight falls at each mistake, but includes the best advisor’s."


class Dial(NamedTuple):
    label: str
    stops: dict[str, Any]  # the usual one first. Slugs name them by place, so add at the end
    dealt: tuple[Any, ...] = ()  # for a student's own rule, which Practice must not reach


DIALS = {  # by their fields in a Setup
    "epsilon": Dial(
        "If wrong, keep",
        {"1/2": 1 / 2, "1/3": 2 / 3, "2/3": 1 / 3, "1/4": 3 / 4, "3/4": 1 / 4},
        (0.3, 0.35, 0.4, 0.45, 0.55, 0.6, 0.65, 0.7, 0.8),
    ),
    "threshold": Dial(
        "Up needs over",
        {"1/2": 1 / 2, "2/3": 2 / 3, "3/4": 3 / 4, "1/3": 1 / 3, "1/4": 1 / 4},
        (0.3, 1 / 3, 0.4, 0.6, 2 / 3, 0.7),
    ),
    "prior": Dial(
        "Starting weights",
        {"all 1": (), "4, 2, 1": (4, 2, 1), "3, 1, 1": (3, 1, 1)},
        tuple(combinations(range(8, 0, -1), 4)),
    ),
    "floor": Dial(
        "Spare those below",
        {"nobody": 0.0, "1/4 of the average": 1 / 4, "the average": 1.0},
        (0.1, 0.125, 0.2, 0.25),
    ),
    "updates": Dial(
        "Weights change",
        {"every round": "always", "on a mistake": "mistakes", "on a missed up": "misses"},
    ),
}


def turned(**dials: Any) -> Setup:
    """Weighted Majority's game, with these dials turned."""
    return replace(USUAL, experts=len(dials.get("prior", ())) or USUAL.experts, **dials)


def at_stops(places: str) -> Setup | None:
    """The rule that has each dial at the stop with that digit, if there is one."""
    stops = [dict(zip("0123456789", dial.stops.values(), strict=False)) for dial in DIALS.values()]
    try:
        values = [own[digit] for own, digit in zip(stops, places, strict=True)]
    except (KeyError, ValueError):
        return None
    return turned(**dict(zip(DIALS, values, strict=True)))


class Rule(NamedTuple):
    title: str
    setup: Setup
    proved: str = ""  # the lecture's bound, for a learner that has no dials
    hints: tuple[str, ...] = (FORM, BY_WEIGHT)  # for a conjecture, after the first
    is_dealt: bool = False  # to one student


NAMED = {
    WM: Rule("Weighted Majority", USUAL),
    "penalty": Rule("A harsher penalty", turned(epsilon=2 / 3)),
    "threshold": Rule("A higher threshold", turned(threshold=2 / 3)),
    "prior": Rule("Unequal weights", turned(prior=(8, 4, 2, 1))),
    "floor": Rule("A floor", turned(floor=1 / 4)),
    "mistakes": Rule("Updates on mistakes", turned(updates="mistakes")),
    "misses": Rule("Updates on misses", turned(updates="misses")),
    "halving": Rule("Halving", replace(USUAL, learner="halving"), "M ≤ log₂ n", ()),
    "iterated-majority": Rule(
        "Iterated Majority",
        replace(USUAL, learner="iterated-majority"),
        "M ≤ (⌊log₂ n⌋ + 1)·OPT + ⌊log₂ n⌋",
        ("Each mistake of the best advisor can cost a whole new run of Halving.",),
    ),
    "randomized": Rule(
        "Randomized", replace(USUAL, learner=RWM), "C ≤ OPT/(1 − ε) + (ln n)/ε", (FORM,)
    ),
}


@lru_cache(maxsize=1024)
def learner_of(setup: Setup) -> Learner:
    return board_of(setup).learner


def rule_in_words(setup: Setup) -> str:
    """The learner's whole rule, with its numbers in bold."""
    learner = learner_of(setup)
    if isinstance(learner, WeightedMajority):
        learner = ChangedMajority(**vars(learner))  # whose words give the penalty
    words = f"The robot runs {learner.title}{', with ε = 1/2' * learner.randomized}. {learner.idea}"
    return re.sub(r"\d[\d/]*", r"**\g<0>**", words)
