"""What ε does: a sweep over one table, and regret as the game gets longer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game.adversaries import Script
from game.experiments.duels import duel, scripted_table
from game.learners import Learner
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.quantities import epsilon_for
from game.simulation import Progress, Result
from game.simulation.result import excess
from game.simulation.run import Run, play_through
from game.simulation.table import CostTable
from game.vocabulary import Refusal, Vector

LOWEST, HIGHEST = 0.0001, 0.99  # the range in which a tuned ε is kept
# Evenly spaced on a log scale, but for the top, where it is 1 − ε that matters.
EPSILONS = tuple(float(f"{e:.3g}") for e in (*np.geomspace(0.001, 0.8, 57), 0.9, 0.95, HIGHEST))
HORIZONS = (10, 30, 100, 300, 1000, 3000, 10_000)


class Tuning(NamedTuple):
    epsilon: float
    note: str | None = None  # why it is not the formula's own value


def tuned_epsilon(experts: int, best: float) -> Tuning:
    """The ε at which OPT/(1 − ε) + (ln n)/ε is least: s/(1 + s), where s = √(ln n / OPT).

    It is for costs in [0, 1]. It needs hindsight, and tunes only the bound.

    >>> round(tuned_epsilon(experts=4, best=1.5).epsilon, 4)
    0.4901
    """
    if best <= 0:
        return Tuning(HIGHEST, f"The formula is undefined when OPT is 0, so ε is {HIGHEST}.")
    epsilon = epsilon_for(experts, best)
    kept = min(max(epsilon, LOWEST), HIGHEST)
    note = None if kept == epsilon else f"The formula gives {epsilon:.4g}, so ε is held at {kept}."
    return Tuning(kept, note)


@dataclass(frozen=True, eq=False)
class Sweep:
    """Expected costs in the table's own units, one for each ε."""

    epsilons: Vector
    learner_costs: Vector
    bounds: Vector  # NaN where there is none
    best_cost: float
    tuned: Tuning
    tuned_regret: float
    regrets: Vector
    allowed_regrets: Vector

    @classmethod
    def of(
        cls, epsilons: Iterable[float], results: list[Result], tuned: Tuning, at_tuned: Result
    ) -> "Sweep":
        facts = [(each.learner_cost, each.bound, each.best_cost) for each in results]
        costs, bounds, best = np.array(facts, float).T
        return cls(
            np.array(epsilons, float),
            costs,
            bounds,
            at_tuned.best_cost,
            tuned,
            at_tuned.regret,
            excess(costs, best),
            bounds - best,
        )

    @property
    def best_epsilon(self) -> float:
        """The ε that cost least, of those tried."""
        return float(self.epsilons[self.regrets.argmin()])


def sweep(
    costs: ArrayLike,
    epsilons: Iterable[float] = EPSILONS,
    *,
    kind: Callable[[float], Learner] = RandomizedWeightedMajority,
    outcomes: ArrayLike | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Play `kind(ε)` for each ε, in one pass over the table. `progress` gets the rounds done."""
    if not (epsilons := tuple(epsilons)):
        raise Refusal("Give at least one ε.")
    table = CostTable(costs, outcomes)
    tuned = tuned_epsilon(table.experts, max(float(block.leads[-1]) for block in table.blocks()))
    runs = [Run(kind(epsilon), table) for epsilon in (*epsilons, tuned.epsilon)]
    *results, at_tuned = play_through(runs, progress)
    return Sweep.of(epsilons, results, tuned, at_tuned)


def refined(found: Sweep, swept: Callable[[list[float]], Sweep]) -> Sweep:
    """A sweep of rising ε, with values added around the best until it is known to three digits.

    `swept` plays more values on the same table.
    """
    for digits in (2, 3):
        at = int(found.learner_costs.argmin())
        low, *_, high = found.epsilons[max(at - 1, 0) : at + 2]
        near = {float(f"{each:.{digits}g}") for each in np.linspace(low, high, 40)}
        if untried := [each for each in near - set(found.epsilons) if low < each < high]:
            more = vars(swept(untried))
            order = np.append(found.epsilons, untried).argsort()
            curves: dict[str, Any] = {
                name: np.append(each, more[name])[order]
                for name, each in vars(found).items()
                if isinstance(each, np.ndarray)
            }
            found = replace(found, **curves)
    return found


def scripted_sweep(adversary: str, rounds: int) -> Sweep:
    """The refined sweep of an adversary's two roads."""
    swept = partial(sweep, scripted_table(adversary, rounds)[0])
    return refined(swept(), swept)


class Horizon(NamedTuple):
    """Randomized Weighted Majority's final regret in a game of this length."""

    rounds: int
    fixed_regret: float
    tuned: Tuning
    tuned_regret: float
    tuned_regret_bound: float


def regret_by_horizon(
    adversary: Script | str = "two-phase",
    horizons: Iterable[int] = HORIZONS,
    *,
    epsilon: float = 0.5,
    experts: int = 2,
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Horizon]:
    """A fresh game for each length, with a fixed ε and then with ε tuned to that game's OPT.

    `progress` is called with the horizons done.
    """

    def played(epsilon: float, rounds: int) -> Result:
        learner = RandomizedWeightedMajority(epsilon)
        return duel(learner, adversary, rounds=rounds, experts=experts, seed=seed, points=1).result

    answers = []
    for rounds in horizons:
        fixed = played(epsilon, rounds)
        tuning = tuned_epsilon(experts, fixed.best_cost)
        tuned = played(tuning.epsilon, rounds)
        assert tuned.bound is not None
        room = tuned.bound - tuned.best_cost
        answers.append(Horizon(rounds, fixed.regret, tuning, tuned.regret, room))
        if progress:
            progress(len(answers))
    return answers
