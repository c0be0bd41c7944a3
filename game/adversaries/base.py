"""What a scripted opponent may know, and what it must supply."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.records import Bits, Deal, Numbers
from game.vocabulary import Vector

RECENT = 16  # how many rounds back a script can see


@dataclass(frozen=True)
class Scene:
    """All that a script knows when it prepares a round. The learner's coming move is not here."""

    round: int
    rounds: int
    experts: int
    seed: int
    followed: tuple[Bits, ...] = ()  # per recent round, the experts that the learner sided with
    labels: Bits = ()  # the recent ones
    totals: Numbers = ()  # each expert's so far, in a game that is played round by round

    def secrets(self) -> np.random.Generator:
        """A generator that gives the same numbers in every round of this game."""
        return np.random.default_rng([self.seed, 0])

    def luck(self) -> np.random.Generator:
        """A generator whose numbers belong to this round alone."""
        return np.random.default_rng([self.seed, self.round])

    def numbers(self, count: int) -> NDArray[np.int64]:
        """The numbers of `count` rounds from this one on, as a column."""
        return np.arange(self.round, self.round + count)[:, None]

    def noise(self, count: int, width: int) -> Vector:
        """A row of random numbers in [0, 1) for each round, the same whatever `count` is."""
        stream = np.random.PCG64([self.seed, 0, 1]).advance((self.round - 1) * width)
        return np.random.Generator(stream).random((count, width))


class MarketRounds(NamedTuple):
    """Rounds of a prediction game, in the form that `simulate` takes."""

    costs: Vector  # 1 for a wrong call
    outcomes: Vector


class Script(ABC):
    """Supplies the part of each round that the player does not."""

    name: ClassVar[str]
    title: ClassVar[str]
    idea: ClassVar[str]  # what it was up to, told when the game ends
    method: ClassVar[str]  # what it does, told beside a chart

    def traffic(self, scene: Scene) -> Deal:
        """Each road's cost."""
        raise NotImplementedError(f"{self.name} sets no traffic")

    @abstractmethod
    def market(self, scene: Scene) -> Deal:
        """The advice, and the label unless that is the player's to choose."""


class Oblivious(Script):
    """An opponent that pays the learner no attention, and so can deal many rounds at once."""

    @abstractmethod
    def traffic_table(self, scene: Scene, count: int) -> Vector:
        """The costs of `count` rounds from the scene's on."""

    def market_table(self, scene: Scene, count: int) -> MarketRounds:
        """The advice and outcomes of `count` rounds.

        By default a jammed road is a wrong advisor, and the first advisor always says down.
        """
        costs = self.traffic_table(scene, count)
        return MarketRounds(costs, outcomes=costs[:, 0])

    def traffic(self, scene: Scene) -> Deal:
        return Deal(costs=tuple(self.traffic_table(scene, 1)[0].tolist()))

    def market(self, scene: Scene) -> Deal:
        (wrong,), (label,) = self.market_table(scene, 1)
        return Deal(advice=bits(wrong != label), label=int(label))


class Stochastic(Oblivious):
    """An opponent that gives each expert a mean cost and leaves the rest to chance."""

    @abstractmethod
    def risks(self, scene: Scene) -> Vector:
        """Each road's usual traffic, or each advisor's chance of being wrong."""

    def risks_ahead(self, scene: Scene, count: int) -> Vector:
        """The risks in each of `count` rounds, or just one row if they never change."""
        return self.risks(scene)

    def traffic_table(self, scene: Scene, count: int) -> Vector:
        costs = self.risks_ahead(scene, count) + 0.7 * (scene.noise(count, scene.experts) - 0.5)
        return costs.clip(0, 1).round(2)

    def market_table(self, scene: Scene, count: int) -> MarketRounds:
        noise = scene.noise(count, scene.experts + 1)
        wrong, labels = noise[:, 1:] < self.risks_ahead(scene, count), noise[:, 0] < 0.5
        return MarketRounds(wrong.astype(float), labels.astype(float))


def bits(flags: NDArray[np.bool_]) -> Bits:
    return tuple(flags.astype(int).tolist())
