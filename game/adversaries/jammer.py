import numpy as np

from game.adversaries.base import Scene
from game.adversaries.reactive import Flags, Reactive, Study
from game.vocabulary import Vector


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
