"""Rounds that really happened, dealt from a snapshot in place of a scripted opponent."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from game.adversaries import Scene, Script
from game.records import Bits, Deal, Numbers, Source
from game.vocabulary import DECIMALS


@dataclass(frozen=True)
class Snapshot:
    """Consecutive rows of real data or of a table."""

    origin: str  # the same for all snapshots cut from one table
    offset: int  # how many of its rows come before these
    labels: tuple[str, ...]  # dates, as a rule
    amounts: tuple[Numbers, ...]  # per row and expert, in the source's own units
    outcomes: Bits | None = None  # with these, an amount is 1 for a wrong call


@dataclass(frozen=True)
class Recording(Script):
    """One game's excerpt of a snapshot.

    >>> rows = Snapshot("trips", 0, ("Mon", "Tue"), ((50, 70), (60, 300)))
    >>> recording = Recording(Source("trips", "Trips", ("Bus", "Train"), span=120), rows, start=1)
    >>> recording.traffic(Scene(round=1, rounds=1, experts=2, seed=0)).costs
    (0.5, 1.0)
    """

    name = "recording"
    idea = ""  # it is up to nothing

    source: Source
    snapshot: Snapshot
    start: int

    def label(self, number: int) -> str:
        return self.snapshot.labels[self.start + number - 1]

    def traffic(self, scene: Scene) -> Deal:
        amounts, source = self.snapshot.amounts[self.start + scene.round - 1], self.source
        costs = (round(source.cost_of(each), DECIMALS) for each in amounts)
        return Deal(costs=tuple(costs), amounts=amounts)

    def market(self, scene: Scene) -> Deal:
        assert self.snapshot.outcomes
        row = self.start + scene.round - 1
        label = self.snapshot.outcomes[row]
        advice = tuple(label ^ int(wrong) for wrong in self.snapshot.amounts[row])
        return Deal(advice=advice, label=label)


def repeats(snapshot: Snapshot, rounds: int, dealt: Iterable[range]) -> list[int]:
    """For each place where that many rounds can start: how many of these rows they would repeat.

    The rows are counted from the start of the snapshot's origin.

    >>> repeats(Snapshot("t", 10, ("",) * 7, ()), rounds=2, dealt=[range(12, 14)])
    [0, 1, 2, 1, 0, 0]
    """
    seen = {row - snapshot.offset for rows in dealt for row in rows}
    so_far = [0, *accumulate(int(row in seen) for row in range(len(snapshot.labels)))]
    return [after - before for before, after in zip(so_far, so_far[rounds:], strict=False)]
