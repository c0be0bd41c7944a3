"""One learner's way through a table, block by block."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from game.learners import Chooser, Learner
from game.simulation.eligibility import earns, ready_for, require_whole
from game.simulation.result import Result, tidy
from game.simulation.shortcuts import player_for, weighted_mean
from game.simulation.stepping import Plays, Stepper
from game.simulation.table import Block, CostTable, Progress
from game.vocabulary import Vector


class Run:
    """Keeps a learner's totals. With `draw`, it follows the odds once for each of the seeds."""

    def __init__(
        self,
        learner: Learner,
        table: CostTable,
        seeds: Sequence[int] = (0,),
        points: int = 1,
        draw: bool = False,
    ) -> None:
        require_whole("A seed", 0, *seeds)
        require_whole("A curve’s number of points", 1, points)
        self.learner, self.table = ready_for(table, learner), table
        self.player = player_for(self.learner, table.experts, seeds[0])
        points = min(points, table.rounds)
        self.checkpoints = np.arange(1, points + 1) * table.rounds // points
        self.curve, self.best_seen = np.empty((2, points))
        self.weights: Vector | None = np.empty((points, table.experts))
        self.chances = list(map(np.random.default_rng, seeds)) if draw else []
        self.expected, self.drawn = 0.0, np.zeros(len(self.chances))
        self.sums, self.blend = np.zeros(table.experts), list[Vector]()

    def add(self, block: Block, plays: Plays) -> None:
        expected, weights = plays
        kept = slice(*self.checkpoints.searchsorted((block.rows.start, block.rows.stop), "right"))
        rows = self.checkpoints[kept] - block.rows.start - 1
        self.curve[kept] = self.expected + expected.cumsum()[rows]
        self.best_seen[kept] = block.leads[rows + 1]
        self.best_expert = int(block.ticks[-1].argmin())
        self.expected += expected.sum()
        self.sums += block.costs.sum(axis=0)
        if weights is None or self.weights is None:
            self.weights = None
        else:
            weights.take(rows, axis=0, out=self.weights[kept], mode="clip")
        if weights is None or not isinstance(self.learner, Chooser):
            self.drawn += expected.sum()
            return
        if self.table.errors is not None:
            self.blend.append(weighted_mean(weights, self.table.errors[block.rows]))
        if self.chances:
            edges, rows = weights.cumsum(axis=1), np.arange(len(weights))
            draws = (landed(edges, chance.random(len(rows))) for chance in self.chances)
            self.drawn += [block.costs[rows, followed].sum() for followed in draws]

    def result(self, fixed_in_advance: bool = True) -> Result:
        low, best_curve = self.table.low, self.table.in_own_units(self.best_seen, self.checkpoints)
        best_curve[-1] = best_cost = tidy(self.sums[self.best_expert], low)
        self.curve[-1] = learner_cost = tidy(self.expected, low)
        bound, bounds = self.guarantee("bound")
        average, averages = self.guarantee("average_bound") if fixed_in_advance else (None, None)
        return Result(
            learner_cost=learner_cost,
            best_expert=self.best_expert,
            best_cost=best_cost,
            bound=bound,
            learner_curve=self.curve,
            best_curve=best_curve,
            bound_curve=bounds,
            checkpoints=self.checkpoints,
            raw_weights=self.weights,
            sums=self.sums,
            low=low,
            average_bound=average,
            average_bound_curve=averages,
            drawn_cost=tidy(self.drawn[0]) if self.chances else None,
            rescaled=self.table.rescaled,
            blend_errors=np.concatenate(self.blend) if self.blend else None,
        )

    def guarantee(self, name: str) -> tuple[float | None, Vector | None]:
        """What the learner's bound of this name allows at the end, and at each checkpoint."""
        if earns(self.learner, name):
            bound = getattr(self.learner, name)
            moments = zip(self.best_seen.tolist(), self.checkpoints.tolist(), strict=True)
            seen = [bound(self.table.experts, *moment) for moment in moments]
            if seen[-1] is not None:
                curve = self.table.in_own_units(np.array(seen, float), self.checkpoints)
                return float(curve[-1]), curve
        return None, None


def play_through(runs: list[Run], progress: Progress | None) -> list[Result]:
    """Play runs on the same table side by side, so that each block is prepared once."""
    work = len(runs) if isinstance(runs[0].player, Stepper) else 1
    for block in runs[0].table.blocks(progress, work):
        for run in runs:
            run.add(block, run.player.play(block))
    return [run.result() for run in runs]


def landed(edges: Vector, rolls: Vector) -> NDArray[np.intp]:
    """For each row of summed odds, the expert that the referee would draw with that row's roll."""
    experts: NDArray[np.intp] = (edges <= rolls[:, None] * edges[:, -1:]).sum(axis=1)
    return experts
