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


class Adaptive(Reactive):
    """Guesses the learner's next move from the earlier ones, and makes that move a bad one."""

    name = "adaptive"
    title = "Adaptive"
    idea = (
        "Your opponent studied your earlier moves and bet against your habits. "
        "It never saw the move you were about to make."
    )
    method = "It studies the learner’s earlier moves and bets against its habits."

    def traffic_against(self, scene: Scene, study: Study) -> Vector:
        costs, habits = scene.luck().uniform(0.05, 0.35, scene.experts), study.habits()
        strongest = habits.max(axis=-1, keepdims=True)
        np.divide(habits, strongest, out=habits, where=strongest > 0)
        return (costs + 0.65 * habits**2).round(2)

    def market_against(self, scene: Scene, study: Study) -> tuple[Flags, Flags]:
        luck = scene.luck()
        says_up, coin = luck.random(scene.experts) < 0.5, luck.integers(2) == 1
        leaning = leaning_of(study, says_up)
        return says_up, np.where(leaning, leaning < 0, coin)


def leaning_of(study: Study, says_up: Flags) -> Vector:
    """How far the learner's favourites lean: positive for up, and negative for down."""
    habits = study.habits()
    trust = np.maximum(habits - habits.mean(axis=-1, keepdims=True), 0) ** 2
    leaning: Vector = (trust * (2 * says_up - 1)).sum(axis=-1)
    return leaning


class Jammer(Reactive):
    """Knows the algorithm, though not its draw, and makes its likeliest move the wrong one.

    A deterministic learner pays in every round. A person has no odds to know, so their habits
    stand in for them.
    """

    name = "jammer"
    title = "Jammer"
    idea = "Your opponent worked out your likeliest move, and made sure that it was wrong."
    method = "It makes the learner’s likeliest move wrong, but cannot see its random choices."

    def traffic_against(self, scene: Scene, study: Study) -> Vector:
        odds = study.habits() if study.odds is None else study.odds
        return np.where(np.arange(scene.experts) == odds.argmax(axis=-1, keepdims=True), 1.0, 0.0)

    def market_against(self, scene: Scene, study: Study) -> tuple[Flags, Flags]:
        says_up = scene.luck().permutation(scene.experts) % 2 == 1  # as even a split as can be
        if study.chance_of_up:
            return says_up, np.asarray(study.chance_of_up(says_up)) <= 0.5
        return says_up, study.habits() @ (2 * says_up - 1) <= 0
