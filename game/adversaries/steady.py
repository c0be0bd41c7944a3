from functools import lru_cache

import numpy as np

from game.adversaries.base import Scene, Stochastic
from game.vocabulary import Vector


class Steady(Stochastic):
    """One expert, chosen in secret, is better on average in every round."""

    name = "steady"
    title = "Steady"
    idea = "One choice was secretly better on average all game. Everything else was chance."
    method = "One expert is better on average for the whole game. Everything else is chance."

    def risks(self, scene: Scene) -> Vector:
        return risks_of(scene.experts, scene.seed)


@lru_cache(maxsize=4096)  # every round of a game asks again
def risks_of(experts: int, seed: int) -> Vector:
    risks = np.append(0.25, np.linspace(0.45, 0.6, experts - 1))
    shuffled = Scene(1, 1, experts, seed).secrets().permutation(risks)
    shuffled.flags.writeable = False
    return shuffled
