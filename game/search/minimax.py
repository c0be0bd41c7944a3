"""The least regret that any learner can promise over a known number of rounds, and its odds.

The value is convex in the totals, so costs between 0 and 1 never beat clear and jammed roads.
"""

from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from game.records import Bits, Numbers
from game.search.gaps import JAM, Gaps, by_road, gaps_of, jam_by_road, jams
from game.search.plans import Plan, best_jam
from game.search.work import LIMIT, TooHard, Work

PROGRAM_STEPS = 4000  # setting up one linear program
ROW_STEPS = 30  # and each of its rows
OPTIONS = {
    "output_flag": False,
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
}

Replies = list[tuple[Bits, float]]  # per jam, the regret to come apart from this round's cost


class Equilibrium(NamedTuple):
    odds: Numbers
    plan: Plan


def equilibrium(totals: Numbers, left: int, work: Work) -> Equilibrium:
    gaps = gaps_of(totals)
    odds, replies = two_roads(gaps, left, work) if len(gaps) == 2 else many_roads(gaps, left, work)
    gains = [(jam_by_road(jam, totals), sum(compress(odds, jam)) + rest) for jam, rest in replies]
    return Equilibrium(by_road(odds, totals), best_jam(gains))


@lru_cache(maxsize=1024)
def remembered(totals: Numbers, left: int, limit: int = LIMIT) -> Equilibrium:
    return equilibrium(totals, left, Work(limit))


def two_roads(gaps: Gaps, left: int, work: Work) -> tuple[Numbers, Replies]:
    """Solve two roads. A coin is a perfect adversary there, so the gap is a random walk.

    Regret grows by half of what the walk adds to the gap. The odds make both jams equally good.
    """
    work.spend(50 + 2 * left)  # for its memory more than its time
    gap: float = gaps[1] / JAM
    steps = left - 1
    heads = np.arange(steps + 1)
    log_ways = np.append(0, np.log((steps - heads[:-1]) / heads[1:]).cumsum())
    chances = np.exp(log_ways - log_ways.max())

    def rest(new_gap: float) -> float:
        final_gap: float = np.average(abs(new_gap + 2 * heads - steps), weights=chances).item()
        return (final_gap - gap - 1) / 2

    leader_jammed, other_jammed = rest(gap - 1), rest(gap + 1)
    on_leader = min(1.0, (1 + other_jammed - leader_jammed) / 2)
    return (on_leader, 1 - on_leader), [((1, 0), leader_jammed), ((0, 1), other_jammed)]


def many_roads(start: Gaps, left: int, work: Work) -> tuple[Numbers, Replies]:
    """Solve any number of roads by backward induction, with a linear program for each position."""
    layers: list[dict[Gaps, list[tuple[Bits, float, Gaps]]]] = []
    reached = [start]
    for still in reversed(range(left)):
        work.spend(PROGRAM_STEPS)
        layer = {}
        for gaps in reached:
            moves = list(jams(gaps, work))
            work.spend(len(moves) * (ROW_STEPS + len(gaps)))
            # A road too far behind to catch up is as good as any other such road.
            layer[gaps] = [
                (jam, rise, tuple(min(gap, still * JAM) for gap in after))
                for jam, rise, after in moves
            ]
        layers.append(layer)
        reached = sorted({after for moves in layer.values() for _, _, after in moves})

    values = dict.fromkeys(reached, 0.0)
    for layer in reversed(layers):
        replies = {
            gaps: [(jam, values[after] - rise) for jam, rise, after in moves]
            for gaps, moves in layer.items()
        }
        odds = safest_odds(replies)
        values = {
            gaps: max(sum(compress(odds[gaps], jam)) + rest for jam, rest in replies[gaps])
            for gaps in layer
        }
    return odds[start], replies[start]


def safest_odds(replies: dict[Gaps, Replies]) -> dict[Gaps, Numbers]:
    """For each position, the odds whose worst reply is least bad. Level roads get equal odds.

    The programs are independent, and solving them as one saves most of the solver's overhead.
    """
    import highspy  # two roads never need it

    program = highspy.Highs()  # type: ignore[no-untyped-call]
    objective: list[float] = []
    for name, value in OPTIONS.items():
        program.setOptionValue(name, value)
    for gaps, options in replies.items():
        # The unknowns: the odds on a road at each gap, then the position's value.
        members = np.equal.outer(gaps, np.unique(gaps)).astype(float)
        jammed = np.array([jam for jam, _ in options]) @ members
        # No reply gains more than the value, and the odds add up to 1.
        rows = np.block([[jammed, -np.ones((len(options), 1))], [members.sum(axis=0), 0]])
        lows, highs = [-np.inf] * len(options) + [1], [-rest for _, rest in options] + [1]
        height, width = rows.shape
        columns = np.tile(len(objective) + np.arange(width), height)
        program.addVars(width, np.zeros(width), np.full(width, np.inf))
        program.addRows(
            height, lows, highs, rows.size, width * np.arange(height), columns, rows.ravel()
        )
        objective += [0] * (width - 1) + [1]
    program.changeColsCost(len(objective), np.arange(len(objective)), objective)
    program.run()
    if program.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise TooHard("This game is too delicate to solve exactly.")
    unknowns, odds = iter(np.clip(program.getSolution().col_value, 0, None).tolist()), {}
    for gaps in replies:
        shares = {gap: next(unknowns) for gap in sorted(set(gaps))}
        next(unknowns)
        whole = sum(shares[gap] for gap in gaps)
        odds[gaps] = tuple(shares[gap] / whole for gap in gaps)
    return odds
