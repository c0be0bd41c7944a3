import numpy as np

from game.adversaries.alternating import Alternating
from game.adversaries.base import Scene
from game.vocabulary import Vector


class TwoPhase(Alternating):
    """Alternates for half the game, after which the first road and every other one stay jammed.

    The first half punishes a large ε and the second a small one, so the best lies in between,
    and falls like 1/√T.
    """

    name = "two-phase"
    title = "Two phases"
    idea = "The choices took turns to be bad for half the game. Then the same ones stayed bad."
    method = "The experts take turns to be bad for half the game. Then half of them stay bad."

    def traffic_table(self, scene: Scene, count: int) -> Vector:
        stuck = np.arange(scene.experts) % 2 == 0
        late = scene.numbers(count) > scene.rounds // 2
        return np.where(late, stuck, super().traffic_table(scene, count))
