"""What is stored of each student's entries."""

import numpy as np
from pydantic import BaseModel

from game.competition import (
    CompetitionEntry,
    MeanRegret,
    Rules,
)

Table = list[list[float]]


class Underway(BaseModel):
    """A `CompetitionEntry`, as it is stored."""

    seed: int
    played: int
    totals: Table
    paid: list[float]
    costs: Table
    memories: list[Table]

    @classmethod
    def of(cls, entry: CompetitionEntry) -> "Underway":
        arrays = {name: getattr(entry, name).tolist() for name in ("totals", "paid", "costs")}
        memories = [each.tolist() for each in entry.memories]
        return cls.model_construct(
            seed=entry.seed, played=entry.played, memories=memories, **arrays
        )

    def entry(self, rules: Rules) -> CompetitionEntry:
        totals, paid, costs, *memories = map(
            np.array, (self.totals, self.paid, self.costs, *self.memories)
        )
        return CompetitionEntry(rules, self.seed, totals, paid, costs, memories, self.played)


class Entrant(BaseModel):
    begun: int = 0  # one that was abandoned counts too, or a bad start could be thrown away
    scores: dict[int, MeanRegret] = {}  # by the entry's number
    underway: Underway | None = None

    @property
    def latest(self) -> MeanRegret | None:
        """The score that is ranked. The best would reward entering again until luck comes."""
        return self.scores[max(self.scores)] if self.scores else None
