import numpy as np

from game.adversaries.base import Scene
from game.adversaries.reactive import Flags, Reactive, Study
from game.vocabulary import Vector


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
