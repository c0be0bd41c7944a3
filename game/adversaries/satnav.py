from game.adversaries.base import Scene, Script
from game.records import Deal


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

    def market(self, scene: Scene) -> Deal:
        raise NotImplementedError("a satnav moves no market")
