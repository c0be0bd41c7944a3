"""What a forecaster wants to know of a table's result, for the page and the command alike."""

from collections.abc import Sequence

import numpy as np

from game import AdaHedge, Learner, Result
from game.experiments.hindsight import final_lead, squash_of
from game.simulation.result import excess, tidy
from webapp.drawing.numbers import Writer, in_units, shown_sum
from webapp.drawing.words import clipped
from webapp.storage.table_rounds import Table

RANKED = 10  # experts

Played = Sequence[tuple[Learner, Result]]


def shown_gap(cost: float, other: float, write: Writer = in_units) -> float:
    """The difference to write beside two totals. Float noise between them counts as none."""
    return shown_sum([cost, -other], write) if excess(cost, other) else 0


def shown_regret(result: Result, write: Writer = in_units) -> float:
    return shown_gap(result.learner_cost, result.best_cost, write)


def about_result(table: Table, played: Played, write: Writer = in_units) -> list[str]:
    """Sentences on who won and, for forecasts, on how the blend did."""
    return list(filter(None, [who_won(table, played, write), about_blend(table, played, write)]))


def who_won(table: Table, played: Played, write: Writer = in_units) -> str:
    learner, result = min(played, key=lambda each: each[1].learner_cost)
    best, lead = result.best_expert, final_lead(table.costs, result.best_expert)
    how = "was never behind"
    if lead.taken_from is not None:
        when = round_name(table, lead.since - 1)
        how = f"was never behind after catching up with {table.experts[lead.taken_from]} in {when}"
    ties = np.count_nonzero(result.expert_costs == result.best_cost) > 1
    rank = "one of the best experts" if ties else "the best expert"
    won = f"{table.experts[best]} was {rank}, with a cost of {write(result.best_cost)}, and {how}."
    who = f"{learner.title}, the best of these learners," if len(played) > 1 else learner.title
    cost = f"{'expected to pay' if learner.randomized else 'paid'} {write(result.learner_cost)}"
    regret = shown_regret(result, write)
    why = "which is just the same"
    if result.regret > 0:
        why = f"so its regret is {write(regret)}"
    elif result.regret < 0:
        why = f"which is {write(-regret)} less, because it could change experts"
    return f"{won} {who} {cost}, {why}."


def about_blend(table: Table, played: Played, write: Writer = in_units) -> str | None:
    blends = [
        (result.blend_cost, each, result)
        for each, result in played
        if result.blend_cost is not None
    ]
    if not blends or table.errors is None:
        return None
    cost, learner, result = min(blends, key=lambda each: each[0])
    gap = shown_gap(cost, result.best_cost, write)
    verdict = f"is {write(gap)} more than the best expert’s" if gap else "equals the best expert’s"
    if gap < 0:
        verdict = f"beats every expert, by {write(-gap)} or more"
    plain = tidy(abs(table.errors.mean(axis=1)).sum())
    how = (
        "does better than the blend" if excess(plain, cost) < 0 else "does no better than the blend"
    )
    return (
        f"The blend averages the forecasts with the weights of {learner.title}, and has a total "
        f"error of {write(cost)}. That {verdict}. A plain average {how}, with {write(plain)}."
    )


def about_scale(table: Table, learners: Sequence[Learner], write: Writer = in_units) -> str | None:
    """A warning if a fixed ε learns too little here. AdaHedge should then be played as well."""
    epsilons = [each.epsilon for each in learners if hasattr(each, "epsilon")]
    if not epsilons or not (squash := squash_of(table.costs, max(epsilons))):
        return None
    ordinary = f"between {write(squash.low)} and {write(squash.high)}"
    cause = f"Every cost lies {ordinary}, on a scale that runs from 0 to 1."
    if squash.wildest:
        row, expert = squash.wildest
        cause = (
            f"An extreme cost stretches the scale: {table.experts[expert]} has "
            f"{write(table.costs[row, expert])} in {round_name(table, row)}, while ordinary "
            f"costs lie {ordinary}. Check that round in your file."
        )
    return (
        f"{cause} A fixed ε learns almost nothing from such small differences, so compare it with "
        f"{AdaHedge.title}, which sets its own learning rate."
    )


def accuracies(table: Table, played: Played) -> dict[str, list[float]]:
    """The total error, MAE and RMSE of each blend, the best few experts and the plain average."""
    if table.errors is None:
        return {}
    best = played[0][1].expert_costs.argsort(kind="stable")[:RANKED]
    errors = {f"Blend of {learner.title}": result.blend_errors for learner, result in played}
    errors |= {table.experts[expert]: table.errors[:, expert] for expert in best}
    errors["Plain average of all"] = table.errors.mean(axis=1)
    return {
        name: [tidy(abs(each).sum()), abs(each).mean(), (each**2).mean() ** 0.5]
        for name, each in errors.items()
        if each is not None
    }


def round_name(table: Table, row: int) -> str:
    label, number = clipped(table.labels[row], 40), str(row + 1)
    return f"round {row + 1:,}" + ("" if label in ("", number) else f" ({label})")
