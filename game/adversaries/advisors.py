"""Advisors who speak for themselves, for the levels in which the player sets only the label."""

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


ADVISORS: dict[str, Script] = {
    kind.name: kind() for kind in (OptimistAndPessimist, Townsfolk, PatternSpotters)
}
