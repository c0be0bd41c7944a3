"""Which tables a learner can play, and whether its guarantee is its own.

Each game gets a copy of its players, since a user's may remember things in `self`.
"""

import inspect
from collections.abc import MutableMapping, MutableSequence, MutableSet
from copy import deepcopy
from typing import TypeVar

import numpy as np

from game.learners import Chooser, Learner, Voter
from game.learners.elimination import Elimination
from game.learners.halving import Halving
from game.learners.winnow import Winnow
from game.simulation.table import CostTable
from game.vocabulary import DOWN, UP, Refusal

CONTAINERS = MutableSequence, MutableMapping, MutableSet, np.ndarray
Player = TypeVar("Player")


def own_copy(player: Player) -> Player:
    """A copy that shares nothing with the original, not even a list in the class's body."""
    try:
        copy = deepcopy(player)
        for name, value in inspect.getmembers(type(player)):
            if isinstance(value, CONTAINERS) and not name.startswith("__"):
                vars(copy).setdefault(name, deepcopy(value))
    except TypeError as error:
        raise Refusal(
            f"Each game gets a copy of {type(player).__name__}, but something in it cannot be "
            f"copied ({error}). Make that outside the class, or once the game has begun."
        ) from None
    return copy


RULE = ("start", "learn", "weights", "odds", "margin", "predict")


def ready_for(table: CostTable, learner: Learner) -> Learner:
    """A copy of the learner for one game on this table. One that cannot play it is refused."""
    require_learner(learner)
    require_advice(learner, table.labels is not None)
    if type(learner) is Halving and table.costs.any(axis=0).all():
        raise Refusal("Halving needs an expert who is never wrong, and here there is none.")
    if type(learner) in (Elimination, Winnow):
        kept = ~table.costs[table.labels == DOWN].any(axis=0)
        if (misfits := (table.labels == UP) & table.costs[:, kept].all(axis=1)).any():
            raise Refusal(
                f"{learner.title} needs some OR of the experts’ calls to fit every outcome, and "
                f"none does: round {misfits.argmax() + 1:,} went up, but no expert called it "
                "without also calling a false up."
            )
    return own_copy(learner).for_horizon(table.rounds)


def require_learner(learner: object) -> None:
    if isinstance(learner, type):
        raise Refusal(f"Give a learner and not its class: {learner.__name__}().")
    if not isinstance(learner, Chooser | Voter):
        raise Refusal(f"A learner is a game.Chooser or a game.Voter, and {learner!r} is neither.")


def require_whole(what: str, least: int, *numbers: object) -> None:
    if not all(isinstance(each, int | np.integer) and each >= least for each in numbers):
        raise Refusal(f"{what} is a whole number, {least} or more.")


def require_advice(learner: Learner, has_advice: bool) -> None:
    if isinstance(learner, Voter) and not has_advice:
        raise Refusal(f"{learner.title} votes on up/down advice, so it cannot play plain costs.")


def inherits(learner: Learner, kind: type[Learner], *methods: str) -> bool:
    """Whether the learner has these methods just as `kind` has them."""
    return all(
        method not in vars(learner)
        and getattr(type(learner), method, None) is getattr(kind, method, None)
        for method in methods
    )


def earns(learner: Learner, bound: str) -> bool:
    """Whether this bound holds for the learner. A subclass that changes the rule loses it."""
    author = next(kind for kind in type(learner).__mro__ if bound in vars(kind))
    return inherits(learner, author, *RULE)
