"""Scripts that serve only a level, and cannot fill a table for the lab."""

from game.adversaries.base import Scene, Script, bits
from game.adversaries.patterns import PATTERNS
from game.records import Deal
from game.vocabulary import DOWN, UP


class OptimistAndPessimist(Script):
    name = "optimist-and-pessimist"
    seedless = True
    idea = "The two experts always disagreed, so one of them was right at least half the time."

    def market(self, scene: Scene) -> Deal:
        return Deal(advice=(UP, DOWN))


class Townsfolk(Script):
    name = "townsfolk"
    idea = "Each advisor tended to favour one answer, and none knew what you would do."

    def market(self, scene: Scene) -> Deal:
        leanings = scene.secrets().uniform(0.25, 0.75, scene.experts)
        luck = scene.luck()
        advice = luck.random(scene.experts) < leanings
        if advice.all() or not advice.any():  # a unanimous round would leave nothing to decide
            advice[luck.integers(scene.experts)] ^= True
        return Deal(advice=bits(advice))


class PatternSpotters(Script):
    name = "pattern-spotters"
    seedless = True
    idea = "Each expert bet on one habit, and saw only the taps that you had already made."

    def market(self, scene: Scene) -> Deal:
        return Deal(advice=tuple(pattern.guess(scene.labels) for pattern in PATTERNS))


class Satnav(Script):
    """Every other driver is sent down the road that has been best so far, which jams it.

    It never looks at the learner, yet Follow the Leader sits in every jam.

    >>> Satnav().traffic(Scene(3, 10, 3, seed=0, totals=(0.9, 0.4, 0.7))).costs[1] >= 0.8
    True
    """

    name = "satnav"
    idea = (
        "Every satnav in town chose the road that had been best so far, and that jammed it. "
        "Follow the Leader sat in every jam, but a learner that draws its road missed most of them."
    )

    def traffic(self, scene: Scene) -> Deal:
        luck = scene.luck()
        costs = luck.uniform(0.1, 0.4, scene.experts)
        costs[scene.totals.index(min(scene.totals))] = luck.uniform(0.8, 1)
        return Deal(costs=tuple(costs.round(2).tolist()))
