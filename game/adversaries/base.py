"""What a scripted opponent may know, and what it must supply."""

from dataclasses import dataclass
from typing import ClassVar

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


class Script:
    """Supplies the part of each round that the player does not."""

    name: ClassVar[str]
    title: ClassVar[str]
    idea: ClassVar[str]  # what it was up to, told when the game ends
    method: ClassVar[str]  # what it does, told beside a chart

    def traffic(self, scene: Scene) -> Deal:
        """Each road's cost."""
        raise NotImplementedError(f"{self.name} sets no traffic")

    def market(self, scene: Scene) -> Deal:
        """The advice, and the label unless that is the player's to choose."""
        raise NotImplementedError(f"{self.name} moves no market")


def bits(flags: NDArray[np.bool_]) -> Bits:
    return tuple(flags.astype(int).tolist())
