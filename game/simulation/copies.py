"""Copies a learner or an adversary for each game, since a user's may remember things in `self`."""

import inspect
from collections.abc import MutableMapping, MutableSequence, MutableSet
from copy import deepcopy
from typing import TypeVar

import numpy as np

from game.vocabulary import Refusal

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
