"""What a forecaster wants to know of a table's result, for the page and the command alike."""

from game import Learner, Result
from game.experiments.hindsight import final_lead, squash_of
from game.simulation.result import excess, tidy
from webapp.drawing.numbers import Writer, in_units, shown_sum
from webapp.drawing.words import clipped
from webapp.spreadsheets.table_rounds import Table

RANKED = 10  # experts

Played = dict[Learner, Result]


def shown_gap(cost: float, other: float, write: Writer = in_units) -> float:
    """The difference to write beside two totals. Float noise between them counts as none."""
    return shown_sum([cost, -other], write) if excess(cost, other) else 0


def about_result(table: Table, played: Played) -> list[str]:
    """Sentences on who won and, for forecasts, on how the blend did."""
    learner, result = min(played.items(), key=lambda each: each[1].learner_cost)
    best, lead = result.best_expert, final_lead(table.costs, result.best_expert)
    ties = sum(result.expert_costs == result.best_cost) > 1
    won = f"{table.experts[best]} was {'one of the best experts' if ties else 'the best expert'}"
    won += f", with a cost of {in_units(result.best_cost)}, and was never behind"
    if lead.taken_from is not None:
        when = round_name(table, lead.since - 1)
        won += f" after catching up with {table.experts[lead.taken_from]} in {when}"
    if result.regret < 0:
        won += f". {learner.title} did better still, because it could change experts"
    blends = {
        each.title: run.blend_cost for each, run in played.items() if run.blend_cost is not None
    }
    if not blends or table.errors is None:
        return [f"{won}."]
    title, cost = min(blends.items(), key=lambda each: each[1])
    gap, plain = shown_gap(cost, result.best_cost), tidy(abs(table.errors.mean(axis=1)).sum())
    verdict = f"is {in_units(gap)} more than" if gap else "equals"
    verdict = (
        f"beats every expert, by {in_units(-gap)} or more"
        if gap < 0
        else f"{verdict} the best expert’s"
    )
    how = "better" if excess(plain, cost) < 0 else "no better"
    return [
        f"{won}.",
        f"The blend averages the forecasts with the weights of {title}, and has a total error of "
        f"{in_units(cost)}. That {verdict}. A plain average does {how} than the blend, with "
        f"{in_units(plain)}.",
    ]


def about_scale(table: Table, learners: list[Learner]) -> list[str]:
    """A warning if a fixed ε learns too little here. AdaHedge should then be played as well."""
    epsilons = [each.epsilon for each in learners if hasattr(each, "epsilon")]
    if not epsilons or not (squash := squash_of(table.costs, max(epsilons))):
        return []
    ordinary = f"between {in_units(squash.low)} and {in_units(squash.high)}"
    cause = f"Every cost lies {ordinary}, on a scale that runs from 0 to 1."
    if squash.wildest:
        row, expert = squash.wildest
        cause = (
            f"An extreme cost stretches the scale: {table.experts[expert]} has "
            f"{in_units(table.costs[row, expert])} in {round_name(table, row)}, while ordinary "
            f"costs lie {ordinary}. Check that round."
        )
    return [
        f"{cause} A fixed ε learns almost nothing from such small differences, so compare it with "
        "AdaHedge, which sets its own learning rate."
    ]


def accuracies(table: Table, played: Played) -> dict[str, list[float]]:
    """The total error, MAE and RMSE of each blend, the best few experts and the plain average."""
    if table.errors is None:
        return {}
    best = next(iter(played.values())).expert_costs.argsort(kind="stable")[:RANKED]
    errors = {
        f"Blend of {learner.title}": result.blend_errors for learner, result in played.items()
    }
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
