"""Opponents that pay the learner no attention, and so can deal many rounds at once."""

from abc import abstractmethod
from functools import lru_cache

import numpy as np

from game.adversaries.base import Scene, Script, bits
from game.records import Deal
from game.vocabulary import Vector

BLOCK = 32  # rounds


class Oblivious(Script):
    @abstractmethod
    def traffic_table(self, scene: Scene, count: int) -> Vector:
        """The costs of `count` rounds from the scene's on."""

    def market_table(self, scene: Scene, count: int) -> tuple[Vector, Vector]:
        """The costs and outcomes of `count` rounds of advice, as `simulate` takes them.

        By default a jammed road is a wrong advisor, and the first advisor always says down.
        """
        costs = self.traffic_table(scene, count)
        return costs, costs[:, 0]

    def traffic(self, scene: Scene) -> Deal:
        row = (scene.round - 1) % BLOCK
        costs = traffic_block(self, scene.round - row, scene.rounds, scene.experts, scene.seed)
        return Deal(costs=tuple(costs[row].tolist()))

    def market(self, scene: Scene) -> Deal:
        (wrong,), (label,) = self.market_table(scene, 1)
        return Deal(advice=bits(wrong != label), label=int(label))


@lru_cache(2048)
def traffic_block(script: Oblivious, first: int, rounds: int, experts: int, seed: int) -> Vector:
    """The costs of several rounds, which are dealt as quickly as those of one."""
    return script.traffic_table(Scene(first, rounds, experts, seed), BLOCK)


class Stochastic(Oblivious):
    """An opponent that gives each expert a mean cost and leaves the rest to chance."""

    @abstractmethod
    def risks(self, scene: Scene, count: int) -> Vector:
        """Each road's usual traffic, or each advisor's chance of being wrong.

        It has a row for each of `count` rounds, unless it never changes.
        """

    def traffic_table(self, scene: Scene, count: int) -> Vector:
        costs = self.risks(scene, count) + 0.7 * (scene.noise(count, scene.experts) - 0.5)
        return costs.clip(0, 1).round(2)

    def market_table(self, scene: Scene, count: int) -> tuple[Vector, Vector]:
        noise = scene.noise(count, scene.experts + 1)
        wrong, labels = noise[:, 1:] < self.risks(scene, count), noise[:, 0] < 0.5
        return wrong.astype(float), labels.astype(float)


class Steady(Stochastic):
    """One expert, chosen in secret, is better on average in every round."""

    name = "steady"
    title = "Steady"
    idea = "One choice was secretly better on average all game. Everything else was chance."
    method = "One expert is better on average for the whole game. Everything else is chance."

    def risks(self, scene: Scene, count: int) -> Vector:
        return scene.secrets().permutation([0.25, *np.linspace(0.45, 0.6, scene.experts - 1)])


class Shifting(Steady):
    """Steady, until halfway the best expert and the worst change places."""

    name = "shifting"
    title = "Shifting"
    idea = "Halfway through, the choice that was best on average swapped places with the worst."
    method = "Halfway through, the best expert and the worst change places."

    def risks(self, scene: Scene, count: int) -> Vector:
        early = super().risks(scene, count)
        late, best, worst = early.copy(), early.argmin(), early.argmax()
        late[[best, worst]] = early[[worst, best]]
        return np.where(scene.numbers(count) > scene.rounds // 2, late, early)


class CoinFlips(Stochastic):
    """Every cost is a fair coin.

    Any learner pays T/2 on average, while the luckiest expert pays about √(T ln n / 2) less. So
    no learner can promise regret that grows more slowly than √T.
    """

    name = "coin-flips"
    title = "Coin flips"
    idea = "Everything was decided by tossing coins. Whoever did best was only lucky."
    method = "Every cost is the toss of a coin, so the best expert is only the luckiest."

    def risks(self, scene: Scene, count: int) -> Vector:
        return np.full(scene.experts, 0.5)

    def traffic_table(self, scene: Scene, count: int) -> Vector:
        return self.market_table(scene, count)[0]


class Insider(CoinFlips):
    """One expert, chosen in secret, is perfect: the promise that Halving and Elimination need."""

    name = "insider"
    title = "Insider"
    idea = "One choice was secretly perfect. The others were decided by tossing coins."
    method = "One expert is secretly perfect, and the others toss coins."

    def risks(self, scene: Scene, count: int) -> Vector:
        risks = super().risks(scene, count)
        risks[scene.secrets().integers(scene.experts)] = 0
        return risks


class Alternating(Oblivious):
    """Jams every other road, and then the rest, turn about.

    Whoever has just done well is about to do badly, so the smaller ε is, the better. As advisors
    they are pessimists and optimists, and Weighted Majority is wrong in every round.

    >>> Alternating().traffic_table(Scene(round=1, rounds=3, experts=2, seed=0), 3).tolist()
    [[1.0, 0.0], [0.0, 1.0], [1.0, 0.0]]
    """

    name = "alternating"
    title = "Alternating"
    idea = "The choices took turns to be bad, so whatever had just worked was about to fail."
    method = "The experts take turns to be bad, so whatever has just worked is about to fail."

    def traffic_table(self, scene: Scene, count: int) -> Vector:
        return ((scene.numbers(count) + np.arange(scene.experts)) % 2).astype(float)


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
