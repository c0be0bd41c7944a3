"""Opponents that study the learner. One call answers one game, or many played side by side."""

from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.adversaries.base import Scene, Script, bits
from game.records import Deal
from game.vocabulary import Vector

Flags = NDArray[np.bool_]

FADE = 0.75  # how much a habit counts for each round that it has aged
SEQUEL = 3.0  # the extra say of a round that came after one like the latest


class Study(NamedTuple):
    """What an opponent knows of the learner. A leading axis, if there is one, is games."""

    sided: Flags  # recent rounds × experts: those that the learner sided with
    # An algorithm can be worked out in advance, all but its draw. A person has neither of these.
    odds: Vector | None = None  # of following each expert
    chance_of_up: Callable[[Flags], ArrayLike] | None = None  # on hearing the given advice

    @classmethod
    def of(cls, scene: Scene) -> "Study":
        sided = np.zeros((len(scene.followed), scene.experts), dtype=bool)
        for row, experts in zip(sided, scene.followed, strict=True):
            row[list(experts)] = True
        return cls(sided)

    def habits(self) -> Vector:
        """How strongly the past suggests that the learner will side with each expert."""
        past = self.sided
        sequels = np.zeros(past.shape[:-1])
        sequels[..., 1:] = (past[..., :-1, :] == past[..., -1:, :]).all(axis=-1)
        say = FADE ** np.arange(past.shape[-2], 0, -1) * (1 + SEQUEL * sequels)
        habits: Vector = np.einsum("...r,...ri->...i", say, past)
        return habits


class Reactive(Script):
    """An opponent whose every round is an answer to the learner."""

    @abstractmethod
    def traffic_against(self, scene: Scene, study: Study) -> Vector:
        """Each road's cost, in each game."""

    @abstractmethod
    def market_against(self, scene: Scene, study: Study) -> tuple[Flags, Flags]:
        """Who says up, which is the same in all games, and whether each game goes up."""

    def traffic(self, scene: Scene) -> Deal:
        return Deal(costs=tuple(self.traffic_against(scene, Study.of(scene)).tolist()))

    def market(self, scene: Scene) -> Deal:
        says_up, goes_up = self.market_against(scene, Study.of(scene))
        return Deal(advice=bits(says_up), label=int(goes_up))
