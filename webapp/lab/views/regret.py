"""Regret against time, under the guarantees; and Fixed Share against a switching benchmark."""

from typing import NamedTuple

from numpy.typing import ArrayLike

from game import FixedShare, Learner, Refusal, Result, best_switching
from game.simulation import Progress
from game.vocabulary import Vector
from webapp.drawing.charts import Line
from webapp.drawing.numbers import counted
from webapp.lab import figures
from webapp.lab.figures import COLOURS, amount, from_zero, short
from webapp.lab.progress import Meter
from webapp.lab.sources import Source
from webapp.storage.lab_reports import Figure, Report, Score

MOST_GUARANTEES = 3  # that are drawn; more would crowd out the learners' own lines
MOST_STINTS = 6  # that are spelt out


class Run(NamedTuple):
    learner: Learner
    result: Result
    costs: Vector | None  # kept for Fixed Share only

    @property
    def allowed(self) -> Vector | None:
        """The most regret that the guarantee allows at each checkpoint."""
        result = self.result
        bounds = result.average_bound_curve if result.bound_curve is None else result.bound_curve
        return None if bounds is None else bounds - result.best_curve


def report(source: Source, meter: Meter) -> Report:
    def run(learner: Learner, progress: Progress) -> Run:
        result, costs = source.play(learner, progress)
        return Run(learner, result, costs if isinstance(learner, FixedShare) else None)

    found, learners = Report(excuses=meter.excuses), source.settings.learners()
    meter.steps += any(isinstance(learner, FixedShare) for learner in learners)
    if runs := meter.in_turn(learners, run, source.rounds):
        found.figures.append(regret_figure(source, runs))
        found.scores = scores(source, runs)
    for each in runs:
        if each.costs is not None:
            try:
                progress = meter.step("The best switching sequence", source.rounds)
                found.figures.append(switching_figure(source, each, progress))
            except Refusal as reason:
                found.excuses.append(str(reason))
    return found


def regret_figure(source: Source, runs: list[Run]) -> Figure:
    first = runs[0].result
    at = first.checkpoints
    lines = [Line("best expert", "best", [(0, 0), (source.rounds, 0)])]
    table: dict[str, ArrayLike] = {"round": at}
    if source.as_played is not None:
        table["as played: regret"] = behind = source.as_played[at - 1] - first.best_curve
        lines.append(Line("as played", "muted", from_zero(at, behind)))
    for run in runs:
        learner, colour = run.learner, COLOURS[run.learner.name]
        table[f"{learner.name}: cost"] = run.result.learner_curve
        table[f"{learner.name}: regret"] = run.result.regret_curve
        lines.append(Line(short(learner.title), colour, from_zero(at, run.result.regret_curve)))
        if (allowed := run.allowed) is not None:
            kind = "average guarantee" if learner.bound_on_average else "guarantee"
            table[f"{learner.name}: {kind} on regret"] = allowed
    bounded = [(run.learner, run.allowed) for run in runs if run.allowed is not None]
    shown = bounded if len(bounded) <= MOST_GUARANTEES else []
    lines += [
        Line("guarantee", COLOURS[learner.name], figures.points(at, allowed), dashed=True)
        for learner, allowed in shown
    ]
    up = figures.fitting(lines, "regret")
    notes = []
    if any(allowed[0] <= up.high for _, allowed in shown):
        notes.append("A dashed line is the most regret that a learner’s guarantee allows.")
    if bounded and not shown:
        notes.append("Tick fewer learners to see their guarantees drawn.")
    if loose := [learner.title for learner, allowed in shown if allowed.max() > up.high]:
        notes.append(f"Guarantees too loose to fit on the chart: {', '.join(loose)}.")
    if any(run.learner.randomized for run in runs):
        notes.append("A learner that draws is scored on its expected cost.")
    if source.costs is None:
        notes.append("This adversary reacts, so each learner meets costs of its own.")
    if first.rescaled:
        notes.append("Learners see (cost − min)/(max − min), taken over the whole table.")
    axes = figures.rounds_axis(source.rounds), up
    sentence = f"How far each learner trails the best expert so far. {verdict(runs)}"
    return figures.line_figure(
        "Regret against time", sentence, lines, axes, figures.columns(table), notes
    )


def verdict(runs: list[Run]) -> str:
    least = min(run.result.regret for run in runs)
    leaders = [run.learner.title for run in runs if amount(run.result.regret) == amount(least)]
    ends = f"{' and '.join(leaders)} {'end' if len(leaders) > 1 else 'ends'}"
    return f"{ends} {'lowest, ' if len(runs) > len(leaders) else ''}at {amount(least)}."


def scores(source: Source, runs: list[Run]) -> list[Score]:
    rows = [
        Score(
            run.learner.title,
            short(run.learner.title),
            COLOURS[run.learner.name],
            run.result.learner_cost,
            run.result.regret,
            None if run.allowed is None else float(run.allowed[-1]),
            run.learner.bound_on_average and run.allowed is not None,
        )
        for run in runs
    ]
    first = runs[0].result
    if source.as_played is not None:
        cost = float(source.as_played[-1])
        rows.append(Score("As played", "", "muted", cost, cost - first.best_cost))
    if source.costs is not None:
        name = f"{source.experts[first.best_expert]} (the best)"
        rows.append(Score(name, "", "best", first.best_cost, 0))
    return sorted(rows, key=lambda score: score.regret)


def switching_figure(source: Source, run: Run, progress: Progress) -> Figure:
    learner, result, costs = run
    assert isinstance(learner, FixedShare)
    assert costs is not None
    switches, at = source.settings.switches, result.checkpoints
    best = best_switching(costs, switches, learner, progress=progress)
    assert best.bound is not None
    curve = best.curve[at - 1]
    lines = [
        Line("best sequence", "ink", [(0, 0), (source.rounds, 0)]),
        Line("best expert", "best", from_zero(at, result.best_curve - curve)),
        Line(
            short(learner.title), COLOURS[learner.name], from_zero(at, result.learner_curve - curve)
        ),
    ]
    sentence = (
        f"The best sequence of experts with at most {counted(switches, 'switch')} costs "
        f"{amount(best.cost)}. Fixed Share’s regret against it is "
        f"{amount(result.learner_cost - best.cost)}, and its guarantee allows "
        f"{amount(best.bound - best.cost)}."
    )
    stints = [
        f"{source.experts[stint.expert]} from round {stint.first:,}"
        for stint in best.stints[:MOST_STINTS]
    ]
    more = ", and so on" if len(best.stints) > MOST_STINTS else ""
    table: dict[str, ArrayLike] = {
        "round": at,
        "best sequence: cost": curve,
        "best expert: cost": result.best_curve,
        "fixed-share: cost": result.learner_curve,
    }
    return figures.line_figure(
        "A harder benchmark: switching experts",
        sentence,
        lines,
        (
            figures.rounds_axis(source.rounds),
            figures.fitting(lines, "cost above the best sequence"),
        ),
        figures.columns(table),
        [f"That sequence follows {', then '.join(stints)}{more}."],
    )
