from game.adversaries.base import Scene
from game.adversaries.coin_flips import CoinFlips
from game.vocabulary import Vector


class Insider(CoinFlips):
    """One expert, chosen in secret, is perfect: the promise that Halving and Elimination need."""

    name = "insider"
    title = "Insider"
    idea = "One choice was secretly perfect. The others were decided by tossing coins."
    method = "One expert is secretly perfect, and the others toss coins."

    def risks(self, scene: Scene) -> Vector:
        risks = super().risks(scene)
        risks[scene.secrets().integers(scene.experts)] = 0
        return risks
